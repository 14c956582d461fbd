"""Run Clause's tests on a finished build. tools/test sets up, builds and then starts this."""
import argparse
import json
import os
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from conformance import Case, complaint, find_cases, run_clause

ROOT = Path(__file__).resolve().parent.parent
README_EXAMPLE = "sudoku"
UNIT_TIMEOUT_SECONDS = 900
RANDOM_PROGRAM_COUNT = 200

# Every conformance case runs in each of these modes.
MODES = {
    "default": "",
    "baseline": "--tier baseline",
    "optimised": "--tier optimised",
    "stress": "--stress",
    "speculation": "--hot-after 2 --optimise-in-foreground --verify",
}
# Cases that take too long with a collection at every safepoint. At most six.
TOO_LONG_FOR_STRESS: set[str] = set()

# For each test that ran, what was wrong, or None if it passed.
Problems = list[str | None]


@dataclass
class Job:
    name: str
    run: Callable[[], Problems]
    needs_otp_29: bool = True


def run_unit_tests(program: Path) -> Problems:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report.json"
        try:
            done = subprocess.run([program, f"--gtest_output=json:{report}"], cwd=scratch, text=True,
                                  errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, timeout=UNIT_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            return ["timed out"]
        suites = json.loads(report.read_text(errors="replace"))["testsuites"] if report.exists() else []
    problems: Problems = [
        f"{suite['name']}.{test['name']}: {test['failures'][0]['failure']}" if "failures" in test else None
        for suite in suites for test in suite["testsuite"]
        if "failures" in test or test["result"] == "COMPLETED"]
    # A crash leaves no report, and a sanitizer may object after the last test.
    if not problems or (done.returncode != 0 and not any(problems)):
        problems.append(f"exit status {done.returncode} after:\n{done.stdout[-2000:]}")
    return problems


def unit_jobs(clause: Path) -> Iterator[Job]:
    for program in sorted(clause.parent.glob("*_tests")):
        yield Job(program.name, partial(run_unit_tests, program), needs_otp_29=False)


def run_case(case: Case, clause: Path, options: str) -> Problems:
    return [complaint(case, run_clause(case, clause, options))]


def conformance_jobs(mode: str, clause: Path) -> Iterator[Job]:
    for case in find_cases(ROOT / "tests" / "conformance"):
        if mode != "stress" or case.source.stem not in TOO_LONG_FOR_STRESS:
            yield Job(os.path.relpath(case.source, ROOT), partial(run_case, case, clause, MODES[mode]))


def run_cold_then_warm(case: Case, clause: Path, options: str) -> Problems:
    with tempfile.TemporaryDirectory() as cache:
        for state in ("cold", "warm"):
            if problem := complaint(case, run_clause(case, clause, options, cache=cache)):
                return [f"on a {state} cache: {problem}"]
    return [None]


def cached_jobs(clause: Path) -> Iterator[Job]:
    """The second run of `speculation` starts in the speculative code that the first one left."""
    for case in find_cases(ROOT / "tests" / "conformance"):
        for mode in ("default", "speculation"):
            yield Job(f"{os.path.relpath(case.source, ROOT)} ({mode})",
                      partial(run_cold_then_warm, case, clause, MODES[mode]))


def example_jobs(clause: Path) -> Iterator[Job]:
    """Each example must print what OTP does: escript examples/NAME.erl > tests/examples/NAME.out"""
    for source in sorted((ROOT / "examples").glob("*.erl")):
        case = Case(source, ROOT / "tests" / "examples" / f"{source.stem}.out")
        yield Job(source.name, partial(run_case, case, clause, ""), source.stem != README_EXAMPLE)


def run_command(command: list[str]) -> Problems:
    done = subprocess.run(command, text=True, stdin=subprocess.DEVNULL, capture_output=True,
                          timeout=UNIT_TIMEOUT_SECONDS)
    return [f"exit status {done.returncode} after:\n{done.stdout}{done.stderr}" if done.returncode else None]


def random_jobs(clause: Path) -> Iterator[Job]:
    """Compares with the build's OTP too, unless that is only its sources."""
    command = [f"{ROOT}/tools/random-programs", f"--count={RANDOM_PROGRAM_COUNT}", f"--clause={clause}"]
    otp_bin = clause.parent.parent / "lib" / "clause" / "otp" / "bin"
    if (otp_bin / "erlc").is_file():
        command.append(f"--otp={otp_bin}")
    yield Job("tools/random-programs", partial(run_command, command))


def run_python_test(test: unittest.TestCase) -> Problems:
    result = unittest.TestResult()
    test.run(result)
    return ["\n".join(trace for _, trace in result.errors + result.failures) or None]


def python_jobs(suite: unittest.TestSuite) -> Iterator[Job]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from python_jobs(test)
        else:
            yield Job(test.id(), partial(run_python_test, test))


def script_jobs(folder: str, clause: Path) -> Iterator[Job]:
    os.environ["CLAUSE_JIT"] = str(clause)
    return python_jobs(unittest.TestLoader().discover(str(ROOT / "tests" / folder), "*_test.py"))


def benchmark_jobs(clause: Path) -> Iterator[Job]:
    """Each benchmark must get through one iteration. No figure is judged."""
    for program in sorted(clause.parent.glob("*_benchmarks")):
        yield Job(program.name, partial(run_command, [str(program), "--benchmark_min_time=0"]),
                  needs_otp_29=False)


SUITES: dict[str, Callable[[Path], Iterator[Job]]] = {
    "unit": unit_jobs,
    "examples": example_jobs,
    "cli": partial(script_jobs, "cli"),
    "install": partial(script_jobs, "host"),
    "benchmarks": benchmark_jobs,
    "random": random_jobs,
    "cached": cached_jobs,
    **{mode: partial(conformance_jobs, mode) for mode in MODES},
}


def run_suite(suite: str, jobs: list[Job], old_otp: bool) -> Problems:
    """Runs the jobs on all processors, and prints each failure and each test that it skips."""
    if not jobs:
        print(f"FAIL {suite}: it has no tests")
        return ["no tests"]
    if old_otp:
        skipped = [job.name for job in jobs if job.needs_otp_29]
        jobs = [job for job in jobs if not job.needs_otp_29]
        if skipped:
            names = ", ".join(skipped) if jobs else f"all {len(skipped)} tests"
            print(f"{suite}: skipped for want of OTP 29: {names}")
    results: Problems = []
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for job, future in [(job, pool.submit(job.run)) for job in jobs]:
            problems = future.result()
            for problem in filter(None, problems):
                print(f"FAIL {suite}: {job.name}: {problem}", flush=True)
            results += problems
    if results:
        print(f"{suite}: {results.count(None)} of {len(results)}", flush=True)
    return results


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/test", usage="%(prog)s [--preset NAME] [SUITE ...]",
                                     description="Set up, build with a CMake preset, and run the tests.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", default=list(SUITES),
                        help=f"{', '.join(SUITES)}; the last {len(MODES)} are the conformance cases' modes")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--old-otp", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if unknown := [suite for suite in args.suites if suite not in SUITES]:
        parser.error(f"no such suite: {', '.join(unknown)}")

    clause = args.build.resolve() / "bin" / "clause-jit"
    results: Problems = []
    for suite in args.suites:
        # One each, or a mode would run the code that an earlier one left.
        with tempfile.TemporaryDirectory() as cache:
            os.environ["CLAUSE_CACHE_DIR"] = cache
            results += run_suite(suite, list(SUITES[suite](clause)), args.old_otp)
    passed = results.count(None)
    print(f"{passed} passed, {len(results) - passed} failed")
    return 0 if passed == len(results) else 1


if __name__ == "__main__":
    sys.exit(main())
