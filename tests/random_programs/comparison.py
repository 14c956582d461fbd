"""Compares each mode with the baseline tier on a batch of seeds, and shrinks what differs."""
import shlex
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from .modes import BASELINE, Mode, Output, RunFailed, Runner
from .program import Program, generate, module_text

MODULE = "random_programs"
SECONDS_TO_SHRINK = 30


@dataclass(frozen=True)
class Mismatch:
    mode: Mode
    seed: int
    results: str
    programs: list[Program]  # the module that showed it
    is_crash: bool = False


def compare(runner: Runner, programs: list[Program], modes: list[Mode]) -> list[Mismatch]:
    """Every mode's module has each of its programs at the same lines, so that stack traces agree."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / f"{MODULE}.erl"

        def run(mode: Mode, chosen: list[Program]) -> Output:
            source.write_text(module_text(MODULE, programs, chosen), encoding="utf-8")
            return runner.run(mode, source, len(chosen))

        try:
            expected = run(BASELINE, programs)
        except RunFailed as failure:
            return find_crashes(runner, programs, BASELINE, str(failure))
        mismatches = []
        for mode in modes:
            chosen = [program for program in programs if mode.takes(program.seed)]
            try:
                actual = run(mode, chosen) if chosen else {}
            except RunFailed as failure:
                mismatches += find_crashes(runner, chosen, mode, str(failure))
                continue
            mismatches += [Mismatch(mode, seed, results, chosen) for seed, lines in actual.items()
                           if (results := mode.difference(expected[seed], lines))]
        return mismatches


def compare_in(runner: Runner, programs: list[Program], mode: Mode) -> list[Mismatch]:
    return compare(runner, programs, [] if mode == BASELINE else [mode])


def find_crashes(runner: Runner, programs: list[Program], mode: Mode, failure: str) -> list[Mismatch]:
    """Halves the batch until one program is to blame, or no half crashes."""
    middle = len(programs) // 2
    halves = (programs[:middle], programs[middle:]) if middle else ()
    found = [mismatch for half in halves for mismatch in compare_in(runner, half, mode)]
    if not any(mismatch.is_crash for mismatch in found):
        found.append(Mismatch(mode, programs[0].seed, failure, programs, is_crash=True))
    return found


def shrink(runner: Runner, mismatch: Mismatch, is_thorough: bool) -> Mismatch:
    """Prunes each part that the mismatch does not need. One that needs its whole batch stays as it is."""
    def retry(program: Program) -> Mismatch | None:
        return next((found for found in compare_in(runner, [program], mismatch.mode)
                     if (found.mode, found.is_crash) == (mismatch.mode, mismatch.is_crash)), None)

    runner = replace(runner, costs={})
    deadline = time.monotonic() + SECONDS_TO_SHRINK
    smallest = retry(generate(mismatch.seed))
    if smallest is None:
        return mismatch
    pruned: set[int] = set()
    for part in range(smallest.programs[0].part_count):
        if not is_thorough or time.monotonic() > deadline:
            break
        candidate = generate(mismatch.seed, pruned | {part})
        if candidate.text != smallest.programs[0].text and (found := retry(candidate)):
            smallest = found
            pruned.add(part)
    return smallest


def save(runner: Runner, mismatch: Mismatch, folder: Path) -> str:
    """Writes the program as a file of its own, and returns the report."""
    name = f"seed_{mismatch.seed}"
    source = folder / mismatch.mode.name / f"{name}.erl"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(module_text(name, mismatch.programs, mismatch.programs), encoding="utf-8")
    company = f", only among {len(mismatch.programs)} programs" if len(mismatch.programs) > 1 else ""
    command = " && ".join(map(shlex.join, runner.commands(mismatch.mode, source)))
    return f"seed {mismatch.seed}, {mismatch.mode.name}{company}:\n{mismatch.results}\n  run: {command}"
