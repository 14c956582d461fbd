"""Conformance cases: finding them, running them on Clause or on Erlang/OTP, and judging the outcome.

A case is NAME.erl with its expected standard output in NAME.out. A case of several files is a
folder NAME/ that holds NAME.erl, NAME.out and the rest. Each runs main/1 in a new empty working
folder. Comment lines at the top of NAME.erl may say:

    %% exit: 3                  expected exit status (default 0)
    %% args: a "b c"            program arguments
    %% stdin: FILE              standard input, a file beside the case (default: empty)
    %% stderr: REGEX            must match standard error; may repeat
    %% options: --schedulers 1  options for clause-jit
    %% timeout: 60              seconds (default 30)
    %% oracle: none             Clause's own contract: OTP differs, so it is not asked
    %% oracle: source           OTP runs the source with escript (headers, no -module line)
    %% oracle: rejects          a compile error: OTP's erlc must refuse it as well
"""
import os
import re
import shlex
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

DIRECTIVE = re.compile(r"^%% (exit|args|stdin|stderr|options|timeout|oracle): *(.*?)\s*$", re.M)
SCHEDULERS = re.compile(r"--schedulers[ =](\d+)")


class Case:
    def __init__(self, source: Path, expected: Path | None = None) -> None:
        self.source = source.resolve()
        self.expected = expected or self.source.with_suffix(".out")
        head = source.read_bytes()[:2000].decode("utf-8", "replace")
        self.directives: list[tuple[str, str]] = DIRECTIVE.findall(head)

    def all(self, key: str) -> list[str]:
        return [value for name, value in self.directives if name == key]

    def get(self, key: str, default: str = "") -> str:
        return next(iter(self.all(key)), default)

    @property
    def is_folder(self) -> bool:
        return self.source.parent.name == self.source.stem


@dataclass
class Outcome:
    status: int | None  # None: timed out
    stdout: bytes
    stderr: str


def find_cases(path: Path) -> list[Case]:
    """The case in a file, or those under a folder."""
    if not path.is_dir():
        return [Case(path)]
    return [Case(source) for source in sorted(path.rglob("*.erl")) if source.with_suffix(".out").exists()]


def execute(command: list[str], case: Case, env: dict[str, str]) -> Outcome:
    stdin = case.get("stdin")
    data = (case.source.parent / stdin).read_bytes() if stdin else b""
    with tempfile.TemporaryDirectory() as cwd, subprocess.Popen(
            command + shlex.split(case.get("args")), cwd=cwd, start_new_session=True,
            env={**os.environ, "LC_ALL": "C.UTF-8", **env},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            out, err = child.communicate(data, timeout=float(case.get("timeout", "30")))
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            return Outcome(None, b"", "")
    return Outcome(child.returncode, out, err.decode("utf-8", "replace"))


def compile_case(case: Case, otp_bin: Path, ebin: str) -> Outcome | None:
    """Compiles the case into ebin with OTP's erlc. Returns an outcome only if erlc refuses it."""
    # The case's own module goes last, after any parse transform that it uses.
    others = sorted(set(case.source.parent.glob("*.erl")) - {case.source}) if case.is_folder else []
    erlc = subprocess.run([otp_bin / "erlc", "-pa", ebin, "-o", ebin, *others, case.source],
                          capture_output=True, text=True, errors="replace")
    return Outcome(127, b"", erlc.stdout + erlc.stderr) if erlc.returncode != 0 else None


def run_clause(case: Case, clause: Path, options: str, erlc_bin: Path | None = None,
               cache: str | None = None) -> Outcome:
    own = case.get("options")
    if SCHEDULERS.search(own):
        options = SCHEDULERS.sub("", options)
    command = [str(clause), *shlex.split(options), *shlex.split(own)]
    env = {"CLAUSE_CACHE_DIR": cache} if cache else {}
    if not erlc_bin:
        return execute([*command, str(case.source)], case, env)
    with tempfile.TemporaryDirectory() as ebin:
        beam = f"{ebin}/{case.source.stem}.beam"
        return compile_case(case, erlc_bin, ebin) or execute([*command, beam], case, env)


def run_otp(case: Case, otp_bin: Path, options: str) -> Outcome:
    workers = SCHEDULERS.search(f"{case.get('options')} {options}")
    flags = f"+S {workers[1]}:{workers[1]}" if workers else ""
    escript = str(otp_bin / "escript")
    if case.get("oracle") == "source":
        return execute([escript, str(case.source)], case, {"ERL_FLAGS": flags})
    with tempfile.TemporaryDirectory() as ebin:
        if refusal := compile_case(case, otp_bin, ebin):
            return refusal
        if case.get("oracle") == "rejects":
            return Outcome(0, b"", "erlc accepted it")
        beam = f"{ebin}/{case.source.stem}.beam"
        return execute([escript, beam], case, {"ERL_FLAGS": f"{flags} -pa {ebin}"})


def complaint(case: Case, outcome: Outcome) -> str | None:
    """What is wrong with an outcome, if anything."""
    if outcome.status is None:
        return "timed out"
    if outcome.status != int(case.get("exit", "0")):
        return f"exit status {outcome.status}: {outcome.stderr.strip()[:300]}"
    if not case.expected.exists():
        return f"{case.expected} is missing: record it from OTP"
    expected = case.expected.read_bytes()
    if outcome.stdout != expected:
        pairs = zip(expected.split(b"\n") + [b"<end>"], outcome.stdout.split(b"\n") + [b"<end>"])
        line, (want, got) = next((n, p) for n, p in enumerate(pairs, 1) if p[0] != p[1])
        return f"line {line}: expected {want[:200]!r}, got {got[:200]!r}"
    for pattern in case.all("stderr"):
        if not re.search(pattern, outcome.stderr, re.M):
            return f"stderr does not match {pattern!r}: {outcome.stderr.strip()[:300]}"
    return None
