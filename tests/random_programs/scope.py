"""The variables that an expression may use.

Invariant: inside a loop, every list, bitstring and map in scope is short. Only an outermost loop can
then take thousands of turns, which bounds a program's time and data.
"""
from dataclasses import dataclass, field

from .vocabulary import GROWING_KINDS


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str
    may_be_long: bool = False


@dataclass
class Scope:
    variables: list[Variable] = field(default_factory=list)
    is_outermost: bool = False

    def add(self, name: str, kind: str) -> None:
        self.variables.append(Variable(name, kind, self.is_outermost and kind in GROWING_KINDS))

    def names(self, kind: str) -> list[str]:
        return [variable.name for variable in self.variables if variable.kind == kind]

    def branch(self) -> "Scope":
        return Scope(list(self.variables), self.is_outermost)

    def inner(self) -> "Scope":
        """For the body of a loop or of another function."""
        return Scope([variable for variable in self.variables if not variable.may_be_long])
