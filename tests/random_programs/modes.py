"""The ways to run a module of programs, and where their outputs differ."""
import os
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

SECONDS_TO_START = 60
SECONDS_FOR_A_PROGRAM = 1
STACKS_MARK = "@ "
OTP_FLAGS = "+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none"  # idle schedulers must not spin
SPECULATION = ("--optimise-in-foreground", "--verify", "--hot-after")

Output = dict[int, list[str]]  # the lines of each seed


@dataclass(frozen=True)
class Mode:
    name: str
    options: tuple[str, ...] | None  # None for OTP
    one_in: int = 1  # it runs the seeds that leave `remainder`
    remainder: int = 0
    is_short: bool = False

    def takes(self, seed: int) -> bool:
        return seed % self.one_in == self.remainder

    def comparable(self, lines: list[str]) -> list[str]:
        if self.options is None:  # OTP's compiler leaves out some frames
            return [line.partition(STACKS_MARK)[0] for line in lines]
        return [line for line in lines if not (self.is_short and line.split()[1] == "long")]

    def difference(self, expected: list[str], actual: list[str]) -> str | None:
        for want, got in zip_longest(self.comparable(expected), self.comparable(actual), fillvalue="nothing"):
            if want != got:
                return f"  {BASELINE.name}: {want}\n  {self.name}: {got}"
        return None


BASELINE = Mode("baseline", ("--tier", "baseline"))
OTP = Mode("OTP", None)
# A program's first 14 calls are tame.
CLAUSE_MODES = [
    Mode("speculative", (*SPECULATION, "12")),
    Mode("profile-free", ("--tier", "optimised", "--verify"), one_in=20, remainder=1),
    Mode("stress", (*SPECULATION, "12", "--stress"), one_in=20, remainder=2, is_short=True),
    Mode("early", (*SPECULATION, "2"), one_in=40, remainder=3),
    Mode("late", (*SPECULATION, "24"), one_in=40, remainder=4),
]


def seconds_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


class RunFailed(Exception):
    """A run crashed, hung or did not compile."""


@dataclass
class Cost:
    program_count: int = 0
    seconds: float = 0

    def add(self, other: "Cost") -> None:
        self.program_count += other.program_count
        self.seconds += other.seconds


@dataclass
class Runner:
    clause: Path
    otp_bin: Path | None
    costs: dict[str, Cost] = field(default_factory=dict)  # for each mode

    def commands(self, mode: Mode, source: Path) -> list[list[str]]:
        if mode.options is not None:
            return [[str(self.clause), "--no-cache", "--schedulers", "1", *mode.options, str(source),
                     *["short"] * mode.is_short]]
        assert self.otp_bin
        # erlc's type analysis can run for minutes on a body recursion that ends in a large constant.
        return [[str(self.otp_bin / "erlc"), "-W0", "+no_type_opt", "-o", str(source.parent), str(source)],
                [str(self.otp_bin / "escript"), str(source.with_suffix(".beam"))]]

    def run(self, mode: Mode, source: Path, program_count: int) -> Output:
        started = seconds_of_children()
        for command in self.commands(mode, source):
            try:
                done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                                      stdin=subprocess.DEVNULL, cwd=source.parent,
                                      env={**os.environ, "ERL_FLAGS": OTP_FLAGS},
                                      timeout=SECONDS_TO_START + SECONDS_FOR_A_PROGRAM * program_count)
            except subprocess.TimeoutExpired:
                raise RunFailed(f"  {mode.name}: timed out") from None
            if done.returncode != 0:
                raise RunFailed(f"  {mode.name}: exit status {done.returncode}: "
                                f"{(done.stderr or done.stdout)[-1000:]}")
        self.costs.setdefault(mode.name, Cost()).add(Cost(program_count, seconds_of_children() - started))
        output: Output = defaultdict(list)
        for line in done.stdout.splitlines():
            seed = line[1:].partition(" ")[0]
            if not seed.isdigit():
                raise RunFailed(f"  {mode.name}: printed {line[:300]}")
            output[int(seed)].append(line)
        if len(output) != program_count:
            raise RunFailed(f"  {mode.name}: ran {len(output)} of {program_count} programs")
        return output
