"""What the tests of the code cache share."""
import os
import re
import shutil
import struct
import subprocess
from dataclasses import dataclass

from harness import CLAUSE, CommandTest

# With these, what is hot is certain to be optimised before the program ends.
FOREGROUND = ("--optimise-in-foreground", "--hot-after", "10")


@dataclass
class Report:
    """What a run with --stats printed. Each pair counts what was cached and what was compiled."""
    output: str
    modules: tuple
    baseline: tuple
    optimised: tuple
    compiled: set

    def __init__(self, done):
        self.output = done.stdout
        self.modules, self.baseline, self.optimised = (
            (int(cached), int(compiled))
            for cached, compiled in re.findall(r"^[a-z ]+?(\d+) +[\d.]+ ms +(\d+) ", done.stderr, re.M))
        self.compiled = set(re.findall(r"^compiled (\S+):", done.stderr, re.M))


def records(entry):
    """The id, offset and size of each record, as jit/cache/archive.h lays them out."""
    data = entry.read_bytes()
    return [struct.unpack_from("<QII", data, 8 + 24 * row) for row in range(*struct.unpack_from("<Q", data))]


def flip(file, offset, bit):
    with file.open("r+b") as stream:
        byte = os.pread(stream.fileno(), 1, offset)[0]
        os.pwrite(stream.fileno(), bytes([byte ^ 1 << bit]), offset)


class CacheTest(CommandTest):
    """Each test has a cache of its own."""

    def setUp(self):
        super().setUp()
        self.use_cache(self.folder / "cache")

    def use_cache(self, folder):
        self.cache = folder
        self.environment["CLAUSE_CACHE_DIR"] = str(folder)

    def entries(self):
        return sorted(self.cache.glob("*.clause"))

    def snapshot(self):
        return {file.name: (file.stat().st_ino, file.read_bytes()) for file in self.cache.iterdir()}

    def report(self, *arguments, **settings):
        return Report(self.clause("--stats", *arguments, **settings))

    def assert_cached(self, expected, *arguments, **settings):
        report = self.report(*arguments, **settings)
        self.assertEqual((report.output, report.compiled), (expected, set()))
        return report

    def assert_caches(self, expected, *arguments, **settings):
        """It prints this, and does so again with nothing compiled."""
        self.assert_prints(expected, *arguments, **settings)
        self.assert_cached(expected, *arguments, **settings)

    def edit(self, name, old, new):
        """Leaves the file's size, dates and inode as they were."""
        file = self.folder / name
        before, text = file.stat(), file.read_text()
        self.assertTrue(old in text and len(old) == len(new))
        file.write_text(text.replace(old, new))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def hot_program(self):
        """Prints 1000, from a loop that inlines a function of another module."""
        self.module("step.erl", "next(N) -> N + 1.", export="next/1")
        return self.printer("app.erl", "loop(1000, 0)", "loop(0, Sum) -> Sum;",
                            "loop(N, Sum) -> loop(N - 1, step:next(Sum)).")

    def start(self, *arguments, program=CLAUSE):
        child = subprocess.Popen([program, *arguments], cwd=self.folder, env=self.environment, text=True,
                                 stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.enterContext(child)
        self.addCleanup(child.kill)
        return child

    def limited(self, limit, *arguments, status=0):
        return self.clause("-c", f'ulimit {limit} && exec "$0" "$@"', CLAUSE, *arguments, program="bash",
                           status=status)

    def install(self):
        """A copy of Clause, with no precompiled library."""
        library = self.folder / "prefix/lib/clause"
        library.mkdir(parents=True)
        for name in ("otp", "erlib"):
            (library / name).symlink_to(CLAUSE.parents[1] / "lib/clause" / name)
        program = self.folder / "prefix/bin/clause-jit"
        program.parent.mkdir()
        # By another process: while any thread here has it open for writing, it cannot be run.
        subprocess.run([shutil.which("cp"), CLAUSE, program], check=True)
        return program
