"""What the command-line tests share. CLAUSE_JIT names the program under test; tools/test sets it."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLAUSE = Path(os.environ.get("CLAUSE_JIT", ROOT / "build" / "bin" / "clause-jit"))
# However the tests are started, they leave the user's cache alone.
SHARED_CACHE = tempfile.TemporaryDirectory(prefix="clause cache ")
os.environ["CLAUSE_CACHE_DIR"] = SHARED_CACHE.name
os.environ.pop("CLAUSE_CACHE_LIMIT", None)


class CommandTest(unittest.TestCase):
    """Each test has a working folder of its own, with a space in its name."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="clause test ")))
        self.environment = {**os.environ, "LC_ALL": "C.UTF-8"}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def module(self, name, *lines, export="main/1"):
        """Writes a module whose given lines start at line 3."""
        head = [f"-module({Path(name).stem}).", f"-export([{export}])."]
        return self.write(name, "\n".join([*head, *lines, ""]))

    def printer(self, name, expression, *lines):
        """Writes a module whose main/1 prints an expression, which may use Args."""
        return self.module(name, *lines, f'main(Args) -> _ = Args, io:format("~0p~n", [{expression}]).')

    def clause(self, *arguments, status=0, program=CLAUSE, timeout=60):
        done = subprocess.run([program, *arguments], cwd=self.folder, stdin=subprocess.DEVNULL,
                              env=self.environment,
                              capture_output=True, encoding="utf-8", errors="replace", timeout=timeout)
        self.assertEqual(done.returncode, status, done.stderr[-2000:])
        return done

    def assert_prints(self, expected, *arguments, **settings):
        done = self.clause(*arguments, **settings)
        self.assertEqual((done.stdout, done.stderr), (expected, ""))

    def complaint(self, *arguments, status):
        """The standard error of a run that must print nothing on standard output."""
        done = self.clause(*arguments, status=status)
        self.assertEqual(done.stdout, "")
        return done.stderr
