"""Random expressions of a given kind: operators, branches, exceptions and side effects.

Erlang leaves the order of operands open, so all but the last that computes anything are bound first.
A part can be pruned by its number without changing any other part, which is how a program is shrunk.
"""
import random
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Set

from .scope import Scope
from .vocabulary import CONSTANTS, EFFECTS, FORMS, GUARDS, KINDS, LITERALS, PATTERNS, RAISES, RARE_GUARDS

HOLE = re.compile(r"\$([a-z]+)")

Value = Callable[[Scope], str]  # makes the result of one branch


class Expressions(ABC):
    def __init__(self, seed: int, pruned: Set[int]) -> None:
        self.random = random.Random(seed)
        self.pruned = pruned
        self.part_count = 0
        self.variable_count = 0
        self.definitions: list[str] = []

    @abstractmethod
    def construct(self, kind: str, scope: Scope) -> str | None:
        """An expression that needs a function of its own, if the program has room for one."""

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def prunable(self, simplest: str, make: Callable[[], str]) -> str:
        number, definition_count = self.part_count, len(self.definitions)
        self.part_count += 1
        text = make()
        if number not in self.pruned:
            return text
        del self.definitions[definition_count:]
        return simplest

    def fresh(self) -> str:
        self.variable_count += 1
        return f"V{self.variable_count}"

    def bind(self, kind: str, scope: Scope) -> str:
        name = self.fresh()
        scope.add(name, kind)
        return name

    def kind_at_hand(self, scope: Scope) -> str:
        return self.random.choice(scope.variables).kind if scope.variables else "int"

    def pick(self, forms: list[str], scope: Scope) -> str:
        """Prefers a form with variables for its holes, since constants would be folded away."""
        for _ in range(10):
            form = self.random.choice(forms)
            if all(hole not in LITERALS or scope.names(hole) for hole in HOLE.findall(form)):
                break
        return form

    def fill(self, form: str, operand: Callable[[str], str]) -> str:
        return HOLE.sub(lambda hole: self.random.choice(CONSTANTS[hole[1]]) if hole[1] in CONSTANTS
                        else operand(hole[1]), form)

    def leaf(self, kind: str, scope: Scope) -> str:
        kind = self.kind_at_hand(scope) if kind == "any" else kind
        names = scope.names(kind)
        if names and self.chance(0.9):
            return self.random.choice(names + names[-2:])
        return f"({self.random.choice(LITERALS[kind])})"

    def of_leaves(self, forms: list[str], scope: Scope) -> str:
        return self.fill(self.pick(forms, scope), lambda kind: self.leaf(kind, scope))

    def guard(self, scope: Scope) -> str:
        return self.of_leaves(GUARDS, scope)

    def rare_guard(self, scope: Scope) -> str:
        return self.of_leaves(RARE_GUARDS, scope)

    def effect(self, scope: Scope) -> str:
        return self.prunable("ok", lambda: self.of_leaves(EFFECTS, scope))

    def pattern(self, forms: list[str], scope: Scope) -> str:
        known = self.random.choice(scope.names("int") or ["4"])
        return self.fill(self.random.choice(forms), lambda kind: self.bind(kind, scope)).replace("@", known)

    def apply(self, form: str, scope: Scope, depth: int) -> str:
        """Fills a form. Only one that is a single operation has an operand nested in it."""
        bindings: list[tuple[str, str]] = []

        def operand(kind: str) -> str:
            if depth <= 0 or (self.chance(0.45) and (kind == "any" or scope.names(kind))):
                return self.leaf(kind, scope)
            bindings.append((self.fresh(), self.expression(kind, scope, depth)))
            return bindings[-1][0]

        text = self.fill(form, operand)
        if bindings and len(re.findall(r"[$@]", form)) <= 2 and "(" not in form:
            name, value = bindings.pop()
            text = re.sub(rf"\b{name}\b", lambda _: value, text)
        if not bindings:
            return f"({text})"
        return "(begin " + "".join(f"{name} = {value},\n    " for name, value in bindings) + f"{text} end)"

    def expression(self, kind: str, scope: Scope, depth: int) -> str:
        kind = self.kind_at_hand(scope) if kind == "any" else kind
        if depth <= 0:
            return self.leaf(kind, scope)

        def make() -> str:
            if self.chance(0.15) and (construct := self.construct(kind, scope)):
                return construct
            if self.chance(0.2):
                return self.control(scope, lambda inner: self.expression(kind, inner, depth - 1))
            forms = [form.replace("$$", f"${kind}") for form in FORMS[kind]]
            return self.apply(self.pick(forms, scope), scope, depth - 1)

        return self.prunable(f"({LITERALS[kind][0]})", make)

    def control(self, scope: Scope, value: Value) -> str:
        """Branches, handlers or effects around what `value` makes."""
        shapes: list[Callable[[Scope, Value], str]] = [
            self.match, self.match, self.choose, self.choose, self.join, self.handle, self.raise_rarely,
            self.with_effect]
        return f"({self.random.choice(shapes)(scope.branch(), value)})"

    def match(self, scope: Scope, value: Value) -> str:
        kind, inner = self.kind_at_hand(scope), scope.branch()
        subject = self.expression(kind, scope, self.random.randint(0, 1))
        head = self.pattern(PATTERNS[kind], inner)
        guard = f" when {self.guard(inner)}" if self.chance(0.3) else ""
        otherwise = f";\n    _ -> {value(scope)}" if self.chance(0.95) else ""
        return f"case {subject} of\n    {head}{guard} -> {value(inner)}{otherwise} end"

    def choose(self, scope: Scope, value: Value) -> str:
        if self.chance(0.6):
            return f"if {self.guard(scope)} -> {value(scope)};\n    true -> {value(scope)} end"
        test = self.expression("bool", scope, 1)
        if self.chance(0.5):
            test += f" {self.random.choice(['andalso', 'orelse'])} {self.expression('bool', scope, 1)}"
        return f"case {test} of\n    true -> {value(scope)};\n    false -> {value(scope)} end"

    def join(self, scope: Scope, value: Value) -> str:
        """A branch on what an earlier branch chose."""
        inner = scope.branch()
        tagged = f"if {self.guard(scope)} -> {{ok, {self.expression('int', scope, 1)}}}; true -> none end"
        head = self.bind("int", inner)
        return f"case {tagged} of\n    {{ok, {head}}} -> {value(inner)};\n    none -> {value(scope)} end"

    def raise_rarely(self, scope: Scope, value: Value) -> str:
        return self.raise_if(self.rare_guard(scope), scope, value)

    def raise_if(self, guard: str, scope: Scope, value: Value) -> str:
        return f"if {guard} -> {self.of_leaves(RAISES, scope)};\n    true -> {value(scope)} end"

    def with_effect(self, scope: Scope, value: Value) -> str:
        if self.chance(0.15):
            inner = scope.branch()
            return f"receive {self.bind('int', inner)} -> {value(inner)}\n    after 0 -> {value(scope)} end"
        if self.chance(0.5):
            return f"begin {self.effect(scope)},\n    {value(scope)} end"
        result = self.fresh()
        return f"begin {result} = {value(scope)},\n    {self.effect(scope)}, {result} end"

    def handle(self, scope: Scope, value: Value, body: str | None = None) -> str:
        if body is None:
            body = self.raise_if(self.of_leaves(GUARDS + RARE_GUARDS, scope), scope, value)
        reason, stack, result = self.fresh(), self.fresh(), self.fresh()
        match self.random.randrange(7):
            case 0:
                return f"try {body}\n    after {self.effect(scope)} end"
            case 1:
                scope.add(reason, "int")
                return (f"try {body}\n    catch throw:{reason} when is_integer({reason}) -> "
                        f"{value(scope)} end")
            case 2:
                return (f"try {body}\n    catch error:badarith -> {value(scope)} "
                        f"after {self.effect(scope)} end")
            case 3:
                return (f"try {body}\n    catch _:{reason}:{stack} -> note({reason}), note_stack({stack}), "
                        f"{value(scope)} end")
            case 4:
                return (f"try {body}\n    catch {result}:{reason}:{stack} -> {self.effect(scope)}, "
                        f"erlang:raise({result}, {reason}, {stack}) end")
            case 5:
                return (f"case catch {{value, {body}}} of\n    {{value, {result}}} -> {result};\n"
                        f"    _ -> {value(scope)} end")
        return (f"try {body} of\n    {result} -> {self.effect(scope)}, {result}\n"
                f"    catch _:_ -> {value(scope)} end")

    def any_kind(self) -> str:
        return self.random.choice(KINDS)
