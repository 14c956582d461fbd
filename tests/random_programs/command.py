"""Runs seeded random Erlang programs in Clause's tiers and on OTP, and compares them with baseline."""
import argparse
import os
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from .comparison import MODULE, Mismatch, compare, save, shrink
from .modes import CLAUSE_MODES, OTP, Cost, Mode, Runner
from .program import generate, module_text

CLAUSE = Path(__file__).resolve().parents[2] / "build" / "bin" / "clause-jit"
BATCH_SIZE = 1000
MISMATCHES_TO_SHRINK = 5


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="of the first program (1)")
    parser.add_argument("--count", type=int, default=1000, metavar="N", help="programs, a seed each (1000)")
    parser.add_argument("--otp", type=Path, metavar="BIN", help="compare with the OTP in this bin folder too")
    parser.add_argument("--clause", type=Path, default=CLAUSE, metavar="PATH")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), metavar="N")
    parser.add_argument("--all-modes", action="store_true", help="run every program in every mode")
    parser.add_argument("--print", action="store_true", help="write the programs as a module; run nothing")
    args = parser.parse_args()
    if args.seed < 0 or args.count < 1 or args.jobs < 1:
        parser.error("--seed must be at least 0, and --count and --jobs at least 1")
    needed = [args.clause, *([args.otp / "erlc", args.otp / "escript"] if args.otp else [])]
    if missing := [str(path) for path in needed if not path.is_file() and not args.print]:
        parser.error(f"not found: {', '.join(missing)}")
    return args


def run_batch(runner: Runner, modes: list[Mode], seeds: range) -> tuple[list[Mismatch], dict[str, Cost]]:
    runner = replace(runner, costs={})
    return compare(runner, [generate(seed) for seed in seeds], modes), runner.costs


def main() -> int:
    args = parse_arguments()
    seeds = range(args.seed, args.seed + args.count)
    if args.print:
        programs = [generate(seed) for seed in seeds]
        print(module_text(MODULE, programs, programs), end="")
        return 0

    runner = Runner(args.clause.resolve(), args.otp and args.otp.resolve())
    modes = [replace(mode, one_in=1, remainder=0) if args.all_modes else mode for mode in CLAUSE_MODES]
    modes += [OTP] if args.otp else []
    batches = [seeds[start:start + BATCH_SIZE] for start in range(0, len(seeds), BATCH_SIZE)]
    totals: dict[str, Cost] = defaultdict(Cost)
    mismatch_count, folder = 0, None
    with ProcessPoolExecutor(args.jobs) as pool:
        for mismatches, costs in pool.map(partial(run_batch, runner, modes), batches):
            for name, cost in costs.items():
                totals[name].add(cost)
            for mismatch in mismatches:
                mismatch_count += 1
                folder = folder or Path(tempfile.mkdtemp(prefix="random-programs-"))
                smallest = shrink(runner, mismatch, is_thorough=mismatch_count <= MISMATCHES_TO_SHRINK)
                print(save(runner, smallest, folder), flush=True)
    for name, cost in totals.items():
        milliseconds = 1000 * cost.seconds / cost.program_count
        print(f"{name}: {cost.program_count} programs, {milliseconds:.1f} ms of CPU time each")
    print(f"seeds {seeds[0]} to {seeds[-1]}: {mismatch_count} mismatches")
    return int(mismatch_count > 0)
