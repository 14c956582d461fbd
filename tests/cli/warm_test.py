"""clause-jit warm."""
import contextlib
import functools
import os
import pty
import re
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

from cache_harness import FOREGROUND, CacheTest, flip
from harness import CLAUSE, ROOT

STARTUP_PROGRAMS = ROOT / "perf" / "startup_programs"
SUMMARY = re.compile(r"Compiled (\d+) modules? \(\d+ functions?\) in [\d.]+ s; \d+ already warm\.\n")
# Unless the library was compiled ahead, warming includes much of it.
TIMEOUT_SECONDS = 1800
SEEDING = threading.Lock()


@functools.cache
def seed():
    """A cache that holds what every program needs, so that it is compiled once for all tests."""
    folder = tempfile.TemporaryDirectory(prefix="clause test ")
    source = Path(folder.name, "empty.erl")
    source.write_text("-module(empty).\n")
    subprocess.run([CLAUSE, "warm", source], env={**os.environ, "CLAUSE_CACHE_DIR": f"{folder.name}/cache"},
                   check=True, capture_output=True, timeout=TIMEOUT_SECONDS)
    return folder


class WarmTest(CacheTest):
    def setUp(self):
        super().setUp()
        with SEEDING:
            shutil.copytree(Path(seed().name, "cache"), self.cache)

    def warm(self, *arguments, status=0):
        """The number of modules that it compiled."""
        done = self.clause("warm", *arguments, status=status, timeout=TIMEOUT_SECONDS)
        self.assertEqual(done.stderr == "", status == 0, done.stderr)
        self.errors = done.stderr
        return int(SUMMARY.match(done.stdout)[1])

    def test_a_warmed_program_runs_optimised_and_compiles_nothing(self):
        self.assertEqual(self.warm(self.hot_program()), 2)
        for options in ((), FOREGROUND):
            self.assertGreater(self.assert_cached("1000\n", *options, "app.erl").optimised[0], 0)

    def test_it_runs_nothing(self):
        self.warm(self.module("app.erl", "-on_load(load/0).", "load() -> halt(8).", "main(_) -> halt(9)."))

    def test_a_second_warm_does_nothing(self):
        self.warm(self.hot_program())
        before = self.snapshot()
        self.assertEqual(self.warm("."), 0)
        self.assertEqual(self.snapshot(), before)

    def test_a_second_warm_repairs_damage(self):
        seeded = self.entries()
        self.warm(self.hot_program())
        for entry in set(self.entries()) - set(seeded):
            flip(entry, entry.stat().st_size // 2, 0)
        self.assertEqual(self.warm("app.erl"), 2)
        self.assert_cached("1000\n", "app.erl")

    def test_a_gen_server(self):
        source = STARTUP_PROGRAMS / "counter.erl"
        self.warm(source)
        self.assert_cached("count: 5050\n", source)

    def test_library_code_that_is_not_compiled_ahead_is_included(self):
        self.warm(self.printer("app.erl", "xmerl_ucs:is_ascii(65)"))
        self.assert_cached("true\n", "app.erl")

    def test_escripts(self):
        self.write("tool", '#!/usr/bin/env escript\nmain(Args) -> io:format("~p~n", [Args]).\n')
        self.write("bare.erl", 'main(_) -> io:format("bare~n").\n')
        self.warm("tool", "bare.erl")
        self.assert_cached('["x"]\n', "tool", "x")
        self.assert_cached("bare\n", "bare.erl")

    def test_options_of_the_source(self):
        self.write("include/v.hrl", "-define(V, {?W, other:value()}).\n")
        self.module("deps/other.erl", "value() -> 2.", export="value/0")
        self.printer("app.erl", "?V", '-include("v.hrl").')
        options = ["-I", "include", "-DW=1", "--path", "deps", "app.erl"]
        self.assertEqual(self.warm(*options), 2)
        self.assert_cached("{1,2}\n", *options)

    def test_read_only_after_a_move(self):
        self.write("old/v.hrl", "-define(V, 7).\n")
        self.module("old/other.erl", '-include("v.hrl").', "value() -> ?V.", export="value/0")
        self.printer("old/app.erl", "other:value()")
        self.warm(self.folder / "old")
        (self.folder / "old").rename(self.folder / "new")
        self.use_cache(self.cache.rename(self.folder / "moved"))
        for file in [*self.entries(), self.cache]:
            file.chmod(0o555)
        before = self.snapshot()
        self.assert_cached("7\n", "new/app.erl")
        self.assertEqual(self.snapshot(), before)

    def test_one_edit_in_a_hundred_modules(self):
        for number in range(1, 100):
            rest = f"m{number + 1}:sum()" if number < 99 else "0"
            self.module(f"src/m{number}.erl", f"sum() -> 1 + {rest}.", export="sum/0")
        self.printer("src/app.erl", "m1:sum()")
        self.assertEqual(self.warm("src"), 100)
        self.assert_cached("99\n", "src/app.erl")
        self.edit("src/m50.erl", "1 +", "2 +")
        report = self.report("src/app.erl")
        self.assertEqual((report.output, report.compiled), ("100\n", {"m50"}))
        self.assertEqual(self.warm("src"), 1)
        self.assert_cached("100\n", "src/app.erl")

    def test_warmed_code_outlives_a_module_that_an_earlier_run_inlined(self):
        self.module("step.erl", "next(N) -> N + 1.", export="next/1")
        self.printer("app.erl", "again(step:next(0))", "again(N) when N > 9 -> N;",
                     "again(N) -> again(step:next(N)).")
        self.assert_prints("10\n", "--tier", "optimised", "app.erl")
        self.warm("app.erl")
        self.edit("step.erl", "+ 1", "+ 4")
        self.assertEqual(self.warm("app.erl"), 1)
        report = self.report("--tier", "optimised", "app.erl")
        self.assertEqual((report.output, report.compiled & {"app", "step"}), ("12\n", set()))

    def test_code_from_earlier_runs_is_kept(self):
        self.assert_prints("1000\n", *FOREGROUND, self.hot_program())
        before = self.snapshot()
        self.warm("app.erl")
        self.assertLessEqual(before.keys(), self.snapshot().keys())
        self.assert_cached("1000\n", "app.erl")

    def test_an_error_does_not_stop_the_rest(self):
        self.module("src/bad.erl", "main(_) -> Unbound.")
        self.printer("src/good.erl", "1")
        self.assertEqual(self.warm("src", status=1), 1)
        self.assertRegex(self.errors, r"^src/bad.erl:3:12: .*Unbound(.*\n)+clause-jit: 1 file has errors\n$")
        self.assert_cached("1\n", "src/good.erl")

    def test_paths_that_give_nothing(self):
        (self.folder / "empty").mkdir()
        for path, cause in (("missing.erl", "No such file"), ("empty", "no .erl files")):
            self.warm(path, status=1)
            self.assertRegex(self.errors, f"{path}.*{cause}")
        self.assertIn("PATH", self.complaint("warm", status=2))

    def test_a_library_module_that_is_left_out_has_its_cause(self):
        program = self.install()
        erlib = self.folder / "prefix/lib/clause/erlib"
        erlib.unlink()
        for name in ("clause_main", "clause_stdio"):
            self.module(erlib / f"{name}.erl", export="")
        self.module(erlib / "broken.erl", "main(_) -> Unbound.")
        done = self.clause("warm", self.module("app.erl", "main(A) -> broken:main(A)."), program=program)
        self.assertRegex(done.stdout, r"\nLeft out broken: .*Unbound")

    def test_a_cache_that_cannot_take_it(self):
        self.printer("app.erl", "1")
        self.assertIn("cannot write to", self.limited("-f 0", "warm", "app.erl", status=1).stderr)
        self.assertIn("does not fit", self.clause("warm", "--cache-limit", "1", "app.erl", status=1).stderr)
        self.use_cache(self.folder / "app.erl")
        self.assertIn("not a folder", self.complaint("warm", "app.erl", status=1))

    def test_the_progress_bar_on_a_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([CLAUSE, "warm", self.hot_program()], cwd=self.folder, env=self.environment,
                              stdout=theirs, stderr=theirs) as child:
            os.close(theirs)
            shown = b""
            with contextlib.suppress(OSError):  # how a terminal reports its end
                while more := os.read(ours, 4096):
                    shown += more
        self.assertEqual(child.returncode, 0)
        self.assertRegex(shown.decode(), r"\r\[#{30}\] (\d+) of \1 functions\r\x1b\[KCompiled 2 modules")
