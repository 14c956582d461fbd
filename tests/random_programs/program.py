"""A seed's program, and the module that runs many programs."""
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

from .loops import TURNS, Loops
from .scope import Scope
from .vocabulary import LITERALS

HARNESS = Path(__file__).with_name("harness.hrl").read_text(encoding="utf-8")
# The calls on unusual arguments. The larger number fails enough guards to have a function optimised again.
WILD_CALL_COUNTS = [16] * 9 + [90]


@dataclass(frozen=True)
class Program:
    seed: int
    text: str
    row: str  # what the harness needs to call it
    part_count: int


def generate(seed: int, pruned: Set[int] = frozenset()) -> Program:
    maker = Loops(seed, pruned)
    kinds = ["int", *(maker.any_kind() for _ in range(maker.random.randint(1, 2)))]
    scope = Scope()
    scope.add(TURNS, "int")
    parameters = [TURNS, *(maker.bind(kind, scope) for kind in kinds)]
    scope.is_outermost = True

    def statement(kind: str) -> str:
        value = maker.construct(kind, scope) or maker.expression(kind, scope, 2)
        if maker.chance(0.2):
            return maker.handle(scope.branch(), lambda handler: maker.leaf(kind, handler), value)
        return value

    lines: list[str] = []
    results: list[str] = []
    while not lines or maker.functions_left or (len(lines) == 1 and maker.chance(0.5)):
        kind = maker.kind_at_hand(scope) if maker.chance(0.4) else maker.any_kind()
        value = maker.prunable(LITERALS[kind][0], lambda: statement(kind))
        results.append(maker.bind(kind, scope))
        lines.append(f"  {results[-1]} = {value},\n")
    entry = f"{maker.name}({', '.join(parameters)}) ->\n{''.join(lines)}  {{{', '.join(results)}}}.\n"
    row = f"{{{seed}, {maker.name}, [{', '.join(kinds)}], {maker.random.choice(WILD_CALL_COUNTS)}}}"
    return Program(seed, "".join([entry, *maker.definitions]), row, maker.part_count)


def module_text(name: str, programs: list[Program], chosen: list[Program]) -> str:
    """A module that runs the chosen programs. The others leave their lines blank."""
    seeds = {program.seed for program in chosen}
    texts = [program.text if program.seed in seeds else "\n" * program.text.count("\n")
             for program in programs]
    table = ",\n   ".join(program.row for program in chosen)
    return "\n".join([f"-module({name}).", HARNESS, *texts, f"programs() ->\n  [{table}].\n"])
