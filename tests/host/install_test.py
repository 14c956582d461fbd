"""What `cmake --install` gives, as a host uses it. CLAUSE_JIT names the build; tools/test sets it."""
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLAUSE_JIT", ROOT / "build" / "bin" / "clause-jit")).parents[1]

CART_OUTPUT = """\
bread      250
pears      300
total      550
refused: {bad_count,<<"pears">>}
await_payment: the function would have waited
first has paid
second has paid
"""

LOADER = """
import ctypes, sys
runtime = ctypes.c_void_p()
clause = ctypes.CDLL(sys.argv[1])
print(clause.CLAUSE_create_runtime_v1(None, ctypes.byref(runtime)))
"""


def setting(name):
    return re.search(f"^{name}:\\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[1]


class InstallTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="clause test ")))
        self.output("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        # An installation may be moved.
        self.prefix = (self.folder / "first").rename(self.folder / "prefix")
        self.library = self.prefix / "lib" / "libclause.so"

    def output(self, *command):
        done = subprocess.run(command, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True,
                              env={**os.environ, "CLAUSE_CACHE_DIR": str(self.folder / "cache")},
                              text=True, timeout=120)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_the_example_builds_and_runs(self):
        example = ROOT / "examples" / "host"
        sanitizers = [f"-fsanitize={names}" for names in [setting("CLAUSE_SANITIZE")] if names]
        self.output("clang-22", "-std=c99", "-Wall", "-Wextra", "-Wpedantic", *sanitizers, example / "cart.c",
                    "-o", "cart", f"-I{self.prefix}/include", f"-L{self.prefix}/lib",
                    f"-Wl,-rpath,{self.prefix}/lib", "-lclause")
        self.assertEqual(self.output("./cart", example / "cart.erl"), CART_OUTPUT)

    def test_clause_jit_finds_its_library(self):
        program = self.prefix / "bin" / "clause-jit"
        self.assertEqual(self.output(program, "-e", "lists:seq(1, 3)"), "[1,2,3]\n")

    def test_the_library_exports_the_header_and_the_abi_record_has_it_all(self):
        def names(text):
            return set(re.findall(r"\bCLAUSE_\w+_v\d+\b", text))

        declared = names((self.prefix / "include" / "clause.h").read_text())
        exported = self.output("nm", "--dynamic", "--defined-only", "--just-symbols", self.library).split()
        self.assertEqual(set(exported), declared)
        self.assertEqual(declared - names((ROOT / "tests" / "rt" / "abi_test.cpp").read_text()), set())

    # A sanitized library needs a sanitized program.
    if not setting("CLAUSE_SANITIZE"):
        def test_the_library_can_be_opened_at_run_time(self):
            self.assertEqual(self.output(sys.executable, "-c", LOADER, self.library), "0\n")
