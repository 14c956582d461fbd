"""The code cache is used, is never stale, and does no harm. warm_test.py has `clause-jit warm`."""
import os
import random
import re
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

from cache_harness import FOREGROUND, CacheTest, flip, records
from harness import CLAUSE, ROOT

# As enum Record in jit/engine/module_entry.h. A program's history has ids that are hashes.
MODULE_RECORDS = {"manifest": 0, "interface": 1, "literals": 3, "layout": 4, "baseline": 5, "optimised": 6,
                  "graph": 7}
WAIT = 'wait() -> io:format("ready~n"), io:get_line("").'


class UseTest(CacheTest):
    def test_a_second_run_compiles_nothing_and_writes_nothing(self):
        first = self.report(self.printer("app.erl", "{hello, 1}"))
        self.assertIn("app", first.compiled)
        before = self.snapshot()
        second = self.assert_cached("{hello,1}\n", "app.erl")
        self.assertEqual((second.modules[0], second.baseline[0]), (sum(first.modules), sum(first.baseline)))
        self.assertEqual(self.snapshot(), before)

    def test_expressions_and_escripts_are_cached(self):
        self.assert_caches("3\n", "-e", "1 + 2")
        self.assert_caches("4\n", "-e", "1 + 3")
        for name in ("one", "two"):
            self.write(name, '#!/usr/bin/env escript\nmain(_) -> io:format("~p~n", [?MODULE]).\n')
            self.assert_caches(f"{name}\n", name)

    def test_a_run_pays_only_for_the_functions_that_it_uses(self):
        self.printer("app.erl", "case Args of [] -> a(); _ -> b() end", "a() -> 1.", "b() -> 2.")
        self.assert_caches("1\n", "app.erl")
        report = self.report("app.erl", "x")
        self.assertEqual((report.output, report.modules[1], report.baseline[1]), ("2\n", 0, 1))
        self.assert_cached("1\n", "app.erl")
        self.assert_cached("2\n", "app.erl", "x")

    def test_what_was_hot_starts_optimised(self):
        self.assertGreater(self.report(*FOREGROUND, self.hot_program()).optimised[1], 0)
        report = self.assert_cached("1000\n", "--hot-after", "1000000", "app.erl")
        self.assertGreater(report.optimised[0], 0)

    def test_what_a_run_left_unfinished_is_optimised_in_the_next(self):
        self.module("app.erl", "main(_) -> loop(1000), halt().", "loop(0) -> ok;", "loop(N) -> loop(N - 1).")
        self.assert_prints("", "app.erl")
        self.assertGreater(sum(self.report("--hot-after", "1000000", "app.erl").optimised), 0)

    def test_code_is_kept_however_the_program_ends(self):
        for ending, status in (("halt(3)", 3), ("error(boom)", 127)):
            self.module("app.erl", f"main(_) -> {ending}.")
            self.clause("app.erl", status=status)
            self.assertNotIn("app", self.report("app.erl", status=status).compiled)
        child = self.start(self.module("app.erl", WAIT, "main(_) -> wait()."))
        child.stdout.readline()
        child.terminate()
        self.assertEqual(child.wait(), -signal.SIGTERM)
        self.assertNotIn("app", self.report("app.erl").compiled)

    def test_no_cache_neither_reads_nor_writes(self):
        self.assert_prints("1\n", "--no-cache", self.printer("app.erl", "1"))
        self.assertFalse(self.cache.exists())
        self.assert_caches("1\n", "app.erl")
        before = self.snapshot()
        self.assertIn("app", self.report("--no-cache", "app.erl").compiled)
        self.assertEqual(self.snapshot(), before)

    def test_lowering_is_deterministic(self):
        sources = sorted((ROOT / "examples").glob("*.erl"))
        calls = [f"{name}:module_info(md5)" for name in
                 ("gen_server", "erl_scan", "json", "maps", *(source.stem for source in sources))]
        program, caches = self.install(), []
        # The other order gives each module other addresses and another atom table.
        for order in (calls, calls[::-1]):
            self.use_cache(self.folder / f"cache{len(caches)}")
            self.clause("--path", ROOT / "examples", "-e", ", ".join(order), program=program)
            # A manifest starts with the key.
            caches.append({entry.name: entry.read_bytes()[records(entry)[0][1]:][:16]
                           for entry in self.entries() if records(entry)[0][0] == 0})
        shared = caches[0].keys() & caches[1].keys()
        self.assertGreaterEqual(len(shared), len(calls))
        self.assertEqual([name for name in shared if caches[0][name] != caches[1][name]], [])


class StaleTest(CacheTest):
    def test_a_source(self):
        self.assert_caches("11\n", self.printer("app.erl", "11"))
        self.edit("app.erl", "11", "22")
        self.assert_caches("22\n", "app.erl")

    def test_a_source_that_no_longer_compiles(self):
        self.assert_caches("11\n", self.printer("app.erl", "11"))
        self.edit("app.erl", "11", "XX")
        self.assertIn("app.erl:3:", self.complaint("app.erl", status=127))

    def test_a_header_of_a_header(self):
        self.write("outer.hrl", '-include("inner.hrl").\n')
        self.write("inner.hrl", "-define(V, 11).\n")
        self.assert_caches("11\n", self.printer("app.erl", "?V", '-include("outer.hrl").'))
        self.edit("inner.hrl", "11", "22")
        self.assert_caches("22\n", "app.erl")
        (self.folder / "inner.hrl").unlink()
        self.assertIn("inner.hrl", self.complaint("app.erl", status=127))

    def test_a_header_that_appears_earlier_on_the_path(self):
        self.printer("src/app.erl", "?V", '-include("v.hrl").')
        for value, folder in enumerate(["late", "early", ".", "src"]):
            self.write(f"{folder}/v.hrl", f"-define(V, {value}).\n")
            self.assert_caches(f"{value}\n", "-I", "early", "-I", "late", "src/app.erl")

    def test_the_include_path(self):
        self.printer("app.erl", "?V", '-include("v.hrl").')
        self.printer("by_variable.erl", "?V", '-include("$HEADERS/v.hrl").')
        for folder in "aba":
            self.write(f"{folder}/v.hrl", f"-define(V, {folder}).\n")
            self.assert_caches(f"{folder}\n", "-I", folder, "app.erl")
            self.environment["HEADERS"] = folder
            self.assert_caches(f"{folder}\n", "by_variable.erl")

    def test_a_macro(self):
        self.printer("app.erl", "?V", "-ifndef(V).", "-define(V, none).", "-endif.")
        for options, value in (([], "none"), (["-DV=1"], 1), (["-DV=2"], 2), (["-DV"], "true"), ([], "none")):
            self.assert_caches(f"{value}\n", *options, "app.erl")

    def test_an_inlined_module(self):
        self.hot_program()
        for options in (FOREGROUND, ("--tier", "optimised")):
            self.assert_prints("1000\n", *options, "app.erl")
            report = self.report(*options, "app.erl")
            self.assertEqual((report.output, report.compiled & {"app", "step"}), ("1000\n", set()))
            self.assertGreater(report.optimised[0], 0)
            self.edit("step.erl", "+ 1", "+ 2")
            self.assert_prints("2000\n", *options, "app.erl")
            self.assert_prints("2000\n", "app.erl")
            self.edit("step.erl", "+ 2", "+ 1")

    def test_an_inlined_module_that_is_hidden_or_gone(self):
        (self.folder / "first").mkdir()
        self.assert_caches("1000\n", *FOREGROUND, "--path", "first", self.hot_program())
        self.module("first/step.erl", "next(N) -> N + 3.", export="next/1")
        self.assert_caches("3000\n", *FOREGROUND, "--path", "first", "app.erl")
        for name in ("first/step.erl", "step.erl"):
            (self.folder / name).unlink()
        self.assertIn("undef", self.complaint("--path", "first", "app.erl", status=127))

    def test_the_search_path(self):
        self.printer("app.erl", "which:name()")
        for folder in "ab":
            self.module(f"{folder}/which.erl", f"name() -> {folder}.", export="name/0")
        for first, second in ("ab", "ba", "ab"):
            self.assert_caches(f"{first}\n", "--path", first, "--path", second, "app.erl")

    def test_files_and_traces_after_a_move(self):
        self.printer("old/named.erl", "?FILE")
        self.write("old/fail.hrl", "fail() -> error(boom).\n")
        self.printer("old/traced.erl",
                     "try fail() catch _:_:S -> [F || {traced, _, _, L} <- S, {file, F} <- L] end",
                     '-include("fail.hrl").')
        self.assert_caches('"old/named.erl"\n', "old/named.erl")
        self.assert_caches('["old/fail.hrl","old/traced.erl"]\n', "old/traced.erl")
        (self.folder / "old").rename(self.folder / "new")
        self.assert_caches('"new/named.erl"\n', "new/named.erl")
        self.assert_cached('["new/fail.hrl","new/traced.erl"]\n', "new/traced.erl")

    # Without AVX2, there is nothing to turn off.
    if " avx2 " in Path("/proc/cpuinfo").read_text():
        def test_another_processor(self):
            self.assert_caches("1000\n", *FOREGROUND, self.hot_program())
            self.environment["GLIBC_TUNABLES"] = "glibc.cpu.hwcaps=-AVX2"
            # All other code is for any x86-64-v2.
            report = self.assert_cached("1000\n", "--hot-after", "1000000", "app.erl")
            self.assertEqual(report.optimised[0], 0)

    def test_another_build(self):
        program = self.install()
        self.assert_caches("1000\n", *FOREGROUND, self.hot_program(), program=program)
        # The other build is this one with another identity.
        source = (CLAUSE.parents[1] / "jit/build_identity.cpp").read_text()
        identity = bytes.fromhex("".join(re.findall(r"0x(..),", source)))
        patch = ("import sys, pathlib; file = pathlib.Path(sys.argv[1]); "
                 "file.write_bytes(file.read_bytes().replace(bytes.fromhex(sys.argv[2]), bytes(8)))")
        subprocess.run([sys.executable, "-c", patch, program, identity[:8].hex()], check=True)
        report = self.report(*FOREGROUND, "app.erl", program=program)
        self.assertEqual((report.output, report.modules[0], report.baseline[0], report.optimised[0]),
                         ("1000\n", 0, 0, 0))

    def test_the_identity_of_a_build_covers_its_sources_and_settings(self):
        def identity(salt):
            self.clause("-DLIST=list", "-DOUTPUT=out.cpp", f"-DSALT={salt}", "-P",
                        ROOT / "cmake/build_identity.cmake", program="cmake")
            return (self.folder / "out.cpp").read_text()

        self.write("list", f"{self.folder / self.write('a.cpp', 'int a;')}\n")
        first = identity("Release")
        self.assertEqual(identity("Release"), first)
        self.assertNotEqual(identity("Debug"), first)
        self.edit("a.cpp", "a", "b")
        self.assertNotEqual(identity("Release"), first)


class DamageTest(CacheTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(5)
        self.hot_program()

    def assert_survives(self, damage):
        """The damage is noticed, and repaired."""
        self.assert_prints("1000\n", *FOREGROUND, "app.erl")
        damage()
        report = self.report(*FOREGROUND, "app.erl")
        self.assertEqual(report.output, "1000\n")
        self.assertIn("app", report.compiled)
        self.assertNotIn("app", self.report(*FOREGROUND, "app.erl").compiled)

    def flip_records(self, entries, is_wanted):
        chosen = [(entry, offset + self.random.randrange(size)) for entry in entries
                  for number, offset, size in records(entry) if size and is_wanted(number)]
        self.assertTrue(chosen)
        for entry, offset in chosen:
            flip(entry, offset, self.random.randrange(8))

    def test_truncated_and_emptied_entries(self):
        for shorten in (lambda size: size - 1, self.random.randrange, lambda _: 7, lambda _: 0):
            self.assert_survives(
                lambda: [os.truncate(entry, shorten(entry.stat().st_size)) for entry in self.entries()])

    def test_entries_of_zeros_or_noise(self):
        for fill in (bytes, self.random.randbytes):
            self.assert_survives(
                lambda: [entry.write_bytes(fill(entry.stat().st_size)) for entry in self.entries()])

    def test_swapped_entries(self):
        def rotate():
            contents = [entry.read_bytes() for entry in self.entries()]
            for entry, content in zip(self.entries(), contents[1:] + contents[:1]):
                entry.write_bytes(content)

        self.assert_survives(rotate)

    def test_a_flipped_bit_in_each_kind_of_record(self):
        for kind in MODULE_RECORDS.values():
            self.assert_prints("1000\n", "--tier", "optimised", "app.erl")
            self.assert_survives(
                lambda: self.flip_records(self.entries(), lambda number: number >> 56 == kind))

    def test_a_flipped_bit_in_a_programs_history(self):
        self.assert_prints("1000\n", *FOREGROUND, "app.erl")
        [history] = [entry for entry in self.entries() if records(entry)[0][0] != 0]
        for _ in range(3):
            self.assert_survives(lambda: self.flip_records([history], lambda _: True))

    def test_a_flipped_bit_in_the_index(self):
        for choose in (lambda _: 0, *[lambda entry: self.random.randrange(records(entry)[0][1])] * 4):
            self.assert_survives(
                lambda: [flip(entry, choose(entry), self.random.randrange(8)) for entry in self.entries()])

    def test_a_flipped_bit_in_the_librarys_precompiled_code(self):
        program, installed = self.install(), self.folder / "prefix/lib/clause/cache"
        for tier in ("baseline", "optimised"):
            self.assert_prints("1000\n", "--tier", tier, "app.erl", program=program)
        for name, kind in MODULE_RECORDS.items():
            shutil.copytree(self.cache, installed, dirs_exist_ok=True)
            self.flip_records(list(installed.iterdir()), lambda number: number >> 56 == kind)
            options = ["--tier", "optimised"] if name == "optimised" else FOREGROUND
            self.assert_prints("1000\n", "--no-cache", *options, "app.erl", program=program)

    def test_a_pipe_or_a_folder_in_an_entrys_place(self):
        self.assert_prints("1000\n", "app.erl")
        for position, entry in enumerate(self.entries()):
            entry.unlink()
            (os.mkfifo, os.mkdir)[position % 2](entry)
        self.assert_prints("1000\n", "app.erl")


class WhileRunningTest(CacheTest):
    """The program has loaded a module, and calls more of it after the change."""

    def assert_unaffected_by(self, change):
        self.module("late.erl", "first() -> ok.", f'second() -> length("{"x" * 9000}") + third().',
                    "third() -> 11.", export="first/0, second/0")
        self.printer("app.erl", "begin late:first(), wait() =:= eof orelse late:second() end", WAIT)
        self.assert_prints("ready\ntrue\n", "app.erl")
        child = self.start("app.erl")
        self.assertEqual(child.stdout.readline(), "ready\n")
        change()
        self.assertEqual((child.communicate("go\n"), child.returncode), (("9011\n", ""), 0))

    def test_an_edited_source(self):
        self.assert_unaffected_by(lambda: self.edit("late.erl", "11", "22"))
        self.assert_caches("9022\n", "--path", ".", "-e", "late:second()")

    def test_a_deleted_source_and_cache(self):
        self.assert_unaffected_by(lambda: ((self.folder / "late.erl").unlink(), shutil.rmtree(self.cache)))

    def test_an_edited_source_and_emptied_entries(self):
        self.assert_unaffected_by(
            lambda: (self.edit("late.erl", "11", "22"), [os.truncate(entry, 0) for entry in self.entries()]))

    def test_a_module_loads_when_no_descriptor_is_left(self):
        self.write("late.hrl", "-define(V, 11).\n")
        self.module("late.erl", '-include("late.hrl").', "value() -> ?V.", export="value/0")
        self.printer("app.erl", "begin free(fill([]), Args), late:value() end",
                     "free([File | _], [_]) -> file:close(File); free(_, []) -> ok.",
                     'fill(Open) -> case file:open("app.erl", [read, raw]) of',
                     "  {ok, File} -> fill([File | Open]); {error, emfile} -> Open end.")
        for spare in ([], [], ["one"]):
            done = self.limited("-n 40", "app.erl", *spare)
            self.assertEqual((done.stdout, done.stderr), ("11\n", ""))


class SurroundingsTest(CacheTest):
    def setUp(self):
        super().setUp()
        self.hot_program()

    def test_a_full_disk(self):
        for blocks in (0, 1):
            done = self.limited(f"-f {blocks}", *FOREGROUND, "app.erl")
            self.assertEqual((done.stdout, done.stderr), ("1000\n", ""))
            self.assertEqual(sorted(self.cache.iterdir()), self.entries())
        self.assert_caches("1000\n", *FOREGROUND, "app.erl")

    def test_where_the_cache_is(self):
        home = self.folder / "home"
        home.mkdir()
        del self.environment["CLAUSE_CACHE_DIR"]
        for caches, expected in (("relative", home / ".cache/clause"), (home / "a/b", home / "a/b/clause")):
            self.environment.update(HOME=str(home), XDG_CACHE_HOME=str(caches))
            self.assert_caches("1\n", "-e", "1")
            self.assertTrue(list(expected.glob("*.clause")))

    def test_a_missing_or_unwritable_home(self):
        for name in ("CLAUSE_CACHE_DIR", "XDG_CACHE_HOME", "HOME"):
            self.environment.pop(name, None)
        self.assert_prints("1000\n", "app.erl")
        self.assertIn("no home folder", self.clause("cache", "info").stdout)
        # Permissions would not stop root, but a file in the place of a folder does.
        self.write("blocked/.cache", "")
        self.write("read-only/file", "")
        (self.folder / "read-only").chmod(0o500)
        for home in ("missing", "app.erl", "blocked", "read-only"):
            self.environment["HOME"] = str(self.folder / home)
            self.assert_prints("1000\n", "app.erl")
        self.assertFalse((self.folder / "missing").exists())

    def test_a_kill_during_writes(self):
        self.module("many.erl", 'main(_) -> [(list_to_atom("m" ++ integer_to_list(N))):module_info(md5)',
                    '  || N <- lists:seq(1, 100)], io:format("done~n").')
        for number in range(1, 101):
            self.module(f"m{number}.erl", export="")
        for written in (1, 10, 40):
            self.use_cache(self.folder / f"cache{written}")
            child = self.start("many.erl")
            while child.poll() is None and len(list(self.cache.glob("*"))) < written:
                pass
            child.kill()
            child.wait()
            self.assert_caches("done\n", "--tier", "baseline", "many.erl")
            self.clause("cache", "clear")
            self.assertEqual(os.listdir(self.cache), [])

    def test_twenty_runs_at_once(self):
        for child in [self.start(*FOREGROUND, "app.erl") for _ in range(20)]:
            self.assertEqual((child.communicate(), child.returncode), (("1000\n", ""), 0))
        self.assertEqual(sorted(self.cache.iterdir()), self.entries())
        self.assertEqual(self.report("app.erl").modules[1], 0)


class PrivacyTest(CacheTest):
    def setUp(self):
        super().setUp()
        self.printer("app.erl", "1")

    def test_modes(self):
        self.clause("-c", 'umask 0 && exec "$0" app.erl', CLAUSE, program="bash")
        self.assertEqual(stat.S_IMODE(self.cache.stat().st_mode), 0o700)
        self.assertEqual({stat.S_IMODE(entry.stat().st_mode) for entry in self.entries()}, {0o600})

    def assert_folder_unused(self, cause):
        before = self.snapshot()
        self.assertIn("app", self.report("app.erl").compiled)
        self.assertIn(cause, self.clause("cache", "info").stdout)
        self.assertIn(cause, self.complaint("warm", "app.erl", status=1))
        self.assertEqual(self.snapshot(), before)

    def test_a_folder_that_others_can_write_to(self):
        self.assert_caches("1\n", "app.erl")
        for mode in (0o720, 0o702, 0o1777):
            self.cache.chmod(mode)
            self.assert_folder_unused("others can write to it")
        self.cache.chmod(0o755)
        self.assert_cached("1\n", "app.erl")

    def test_an_entry_that_others_can_write_to(self):
        self.assert_caches("1\n", "app.erl")
        for mode in (0o620, 0o602):
            for entry in self.entries():
                entry.chmod(mode)
            self.assertIn("app", self.report("app.erl").compiled)

    # Only root can give a file away.
    if os.geteuid() == 0:
        def test_a_folder_of_another_user(self):
            self.assert_caches("1\n", "app.erl")
            os.chown(self.cache, 12345, -1)
            self.assert_folder_unused("it belongs to another user")


class UpkeepTest(CacheTest):
    def test_info(self):
        self.assertIn("holds:   0 entries", self.clause("cache", "info").stdout)
        self.assertFalse(self.cache.exists())
        self.assert_prints("1\n", self.printer("app.erl", "1"))
        self.environment["CLAUSE_CACHE_LIMIT"] = "3M"
        self.assertRegex(self.clause("cache", "info").stdout,
                         f"folder:  {re.escape(str(self.cache))}\nholds:   {len(self.entries())} entr.*\n"
                         "limit:   3.0 MiB\n")

    def test_clear_removes_only_what_clause_wrote(self):
        self.assert_prints("Removed 0 entries, 0 KiB.\n", "cache", "clear")
        self.assert_prints("1\n", self.printer("app.erl", "1"))
        digits = "0123456789abcdef" * 2
        self.write(f"cache/{digits}.clause.0123abcd", "a write that was cut short")
        foreign = ["notes.txt", "my.clause", f"{digits}.clause.bak", f"{digits}.txt", f"sub/{digits}.clause"]
        for name in foreign:
            self.write(f"cache/{name}", "mine")
        (self.cache / f"{digits}.clause").symlink_to(self.folder / "app.erl")
        self.clause("cache", "clear")
        left = {str(file.relative_to(self.cache)) for file in self.cache.rglob("*")}
        self.assertEqual(left, {*foreign, "sub", f"{digits}.clause"})
        self.assertIn("app", self.report("app.erl").compiled)

    def test_what_was_used_longest_ago_is_evicted(self):
        def program(name):
            return self.module(f"{name}.erl", f'main(_) -> put(text, <<"{name * 20000}">>).')

        def size():
            return sum(entry.stat().st_size for entry in self.entries())

        for name in "ab":
            self.assert_prints("", program(name))
        for entry in self.entries():
            os.utime(entry, (0, 0))
        self.assert_cached("", "a.erl")
        notes = self.folder / self.write("cache/notes.txt", "mine")
        os.utime(notes, (0, 0))
        limit = size() + 1000
        self.assert_prints("", "--cache-limit", str(limit), program("c"))
        self.assertLessEqual(size(), limit)
        self.assertTrue(notes.exists())
        self.assertEqual([self.report(f"{name}.erl").compiled for name in "acb"], [set(), set(), {"b"}])

    def test_a_limit_that_nothing_fits_in(self):
        self.assert_prints("1\n", "--cache-limit", "1", "-e", "1")
        self.assertEqual(self.entries(), [])
        self.assertIn("--cache-limit", self.complaint("--cache-limit", "much", "-e", "1", status=2))
