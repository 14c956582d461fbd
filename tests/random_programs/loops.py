"""What an optimiser transforms: loops, recursion, comprehensions, funs and small callees."""
from collections.abc import Set
from dataclasses import dataclass

from .expressions import Expressions
from .scope import Scope
from .vocabulary import GROWING_KINDS, LITERALS, SCANS, STEPS

TURNS = "N"  # every program's first parameter: a few, or thousands


@dataclass
class Driver:
    """What makes a recursive function end: its first arguments at each place where they appear."""
    start: str
    head: str
    following: str
    last: str
    guard: str = "true"


class Loops(Expressions):
    def __init__(self, seed: int, pruned: Set[int]) -> None:
        super().__init__(seed, pruned)
        self.name = f"p{seed}"
        self.function_count = 0
        self.functions_left = self.random.choice([1, 1, 1, 1, 2, 2, 2, 3])

    def construct(self, kind: str, scope: Scope) -> str | None:
        shapes = [self.accumulate] * 4 + [self.recurse, self.call, self.closure]
        if kind in GROWING_KINDS:
            shapes += [self.comprehend] * 2
        if kind in ("list", "bool"):
            shapes += [self.traverse] * 3
        if kind in ("list", "int"):
            shapes += [self.recurse] * 2
        return self.random.choice(shapes)(kind, scope.branch()) if self.take_function() else None

    def take_function(self) -> bool:
        if self.functions_left == 0:
            return False
        self.functions_left -= 1
        return True

    def function_name(self) -> str:
        self.function_count += 1
        return f"{self.name}_{self.function_count}"

    def define(self, name: str, clauses: list[str]) -> None:
        self.definitions.append(";\n".join(name + clause for clause in clauses) + ".\n")

    def passed_on(self, scope: Scope) -> tuple[Scope, list[str]]:
        """The scope of a new function, and the variables that it is given."""
        variables = scope.inner().variables
        chosen = self.random.sample(variables, min(len(variables), self.random.choice([0, 1, 1, 2, 2, 6])))
        return Scope(chosen), [variable.name for variable in chosen]

    def turns(self, scope: Scope) -> str:
        return TURNS if scope.is_outermost else f"({self.leaf('int', scope)} band 3)"

    def items(self, kind: str, scope: Scope) -> str:
        """A list or a bitstring to go through."""
        if self.chance(0.65 if scope.names(kind) else 0.1):
            return self.leaf(kind, scope)
        source = f"cycle({self.turns(scope)}, {self.leaf('list', scope)})" if scope.names("list") \
            else f"lists:seq(1, {self.turns(scope)})"
        return source if kind == "list" else f"bytes({self.turns(scope)})"

    def driver(self, scope: Scope, inner: Scope) -> Driver:
        rest = self.fresh()
        match self.random.randrange(7):
            case 0 | 1:
                counter = self.bind("int", inner)
                return Driver(self.turns(scope), counter, f"{counter} - 1", "_", f"{counter} > 0")
            case 2:
                # Counts up, perhaps across the largest small integer.
                first = self.random.choice(["0", "1", "-3", "(1 bsl 60) - 4", "(1 bsl 60) - 4000"])
                counter = self.bind("int", inner)
                return Driver(f"{first}, {first} + {self.turns(scope)}", f"{counter}, {rest}",
                              f"{counter} + 1, {rest}", "_, _", f"{counter} < {rest}")
            case 3:
                head = f"<<{self.pattern(SCANS, inner)}, {rest}/bits>>"
                return Driver(self.items("bits", scope), head, rest, "<<_/bits>>")
        return Driver(self.items("list", scope), f"[{self.bind('int', inner)} | {rest}]", rest, "[]")

    def state(self, kind: str, inner: Scope) -> str:
        """A variable for a loop's state. One that can grow long is used only by its own steps."""
        return self.fresh() if kind in GROWING_KINDS else self.bind(kind, inner)

    def step(self, kind: str, state: str, scope: Scope, may_branch: bool = True) -> str:
        def make() -> str:
            if self.chance(0.45) and self.take_function():
                return self.nested_step(kind, state, scope.branch())
            if may_branch and self.chance(0.35):
                return self.control(scope, lambda inner: self.step(kind, state, inner, False))
            form = self.pick(STEPS[kind], scope)
            return self.apply(form.replace("@", f"({state})"), scope, 1 if may_branch else 0)

        return self.prunable(state, make)

    def nested_step(self, kind: str, state: str, scope: Scope) -> str:
        """A step that takes a loop or a call, perhaps under a handler for what that raises."""
        text = (self.accumulate(kind, scope, state) if self.chance(0.7)
                else self.risky_step(kind, state, scope))
        return f"({self.handle(scope, lambda _: state, text)})" if self.chance(0.4) else text

    def risky_step(self, kind: str, state: str, scope: Scope) -> str:
        name, (inner, extras) = self.function_name(), self.passed_on(scope)
        item, parameter = self.bind("int", inner), self.state(kind, inner)
        guard = self.guard(inner) if self.chance(0.4) else self.rare_guard(inner)
        body = self.raise_if(guard, inner, lambda branch: self.step(kind, parameter, branch))
        self.define(name, [f"({', '.join([item, parameter, *extras])}) ->\n    {body}"])
        return f"({name}({', '.join([self.leaf('int', scope), state, *extras])}))"

    def accumulate(self, kind: str, scope: Scope, start: str | None = None) -> str:
        shape = self.tail_loop if self.chance(0.65) else self.fold
        return shape(kind, scope, start or self.leaf(kind, scope))

    def tail_loop(self, kind: str, scope: Scope, start: str) -> str:
        """One function that calls itself, or two that call each other."""
        inner, extras = self.passed_on(scope)
        driver = self.driver(scope, inner)
        kinds = [kind] + [self.any_kind() for _ in range(self.random.choice([0, 0, 1, 1, 2]))]
        states = [self.state(its_kind, inner) for its_kind in kinds]
        names = [self.function_name() for _ in range(2 if self.chance(0.25) and self.take_function() else 1)]
        is_bare = len(kinds) == 1 and self.chance(0.7)
        result = states[0] if is_bare else f"{{{', '.join(['ok'] * (len(kinds) == 1) + states)}}}"

        def again(callee: str) -> str:
            following = [self.fresh() for _ in states]
            steps = [f"{name} = {self.step(its_kind, state, inner, state == states[0])},\n    "
                     for name, its_kind, state in zip(following, kinds, states)]
            if kinds[1:2] == [kind] and self.chance(0.5):
                following[:2] = following[1], following[0]
            return f"{''.join(steps)}{callee}({', '.join([driver.following, *following, *extras])})"

        head = f"({', '.join([driver.head, *states, *extras])}) when {driver.guard}"
        for name, callee in zip(names, reversed(names)):
            clauses = []
            if self.chance(0.15):
                clauses.append(f"{head}, {self.rare_guard(inner)} -> {result}")
            if self.chance(0.2):
                clauses.append(f"{head}, {self.guard(inner)} ->\n    {again(name)}")
            clauses.append(f"{head} ->\n    {again(callee)}")
            self.define(name, [*clauses, f"({', '.join([driver.last, *states, *extras])}) -> {result}"])

        starts = [start, *(self.leaf(its_kind, scope) for its_kind in kinds[1:])]
        call = f"{names[0]}({', '.join([driver.start, *starts, *extras])})"
        if is_bare:
            return f"({call})"
        parts = [self.fresh() for _ in states]
        if len(parts) == 1:
            return f"(begin {{ok, {parts[0]}}} = {call}, {parts[0]} end)"
        notes = "".join(f"note({part}), " for part in parts[1:])
        return f"(begin {{{', '.join(parts)}}} = {call},\n    {notes}{parts[0]} end)"

    def fold(self, kind: str, scope: Scope, start: str) -> str:
        inner, items = scope.inner(), self.items("list", scope)
        item, state = self.bind("int", inner), self.state(kind, inner)
        match self.random.randrange(6):
            case 0:
                # Only a small map of integers has the same order everywhere.
                value = self.bind("int", inner)
                return (f"(maps:fold(fun({item}, {value}, {state}) ->\n"
                        f"    {self.step(kind, state, inner)} end, {start}, small_map({items})))")
            case 1:
                count, result = self.bind("int", inner), self.fresh()
                body = f"{{{self.step(kind, state, inner)}, {count} + 1}}"
                return (f"(begin {{{result}, _}} = lists:foldl(fun({item}, {{{state}, {count}}}) ->\n"
                        f"    {body} end, {{{start}, 0}}, {items}), {result} end)")
        fold = self.random.choice(["foldl", "foldl", "foldl", "foldr"])
        return (f"(lists:{fold}(fun({item}, {state}) ->\n    {self.step(kind, state, inner)} end, "
                f"{start}, {items}))")

    def recurse(self, kind: str, scope: Scope) -> str:
        """Body recursion."""
        name, (inner, extras) = self.function_name(), self.passed_on(scope)
        last = self.leaf(kind, inner)
        driver = self.driver(scope, inner)
        again = f"{name}({', '.join([driver.following, *extras])})"
        head = f"({', '.join([driver.head, *extras])}) when {driver.guard}"
        clauses = [f"{head}, {self.guard(inner)} -> {again}"] if self.chance(0.3) else []
        value = self.fresh()
        if kind in ("list", "int") and self.chance(0.75):
            around = self.random.choice(["[@ | %]", "[@ | %]", "[@, 0 | %]"] if kind == "list"
                                        else ["@ + %", "@ + %", "% - @", "@ bxor %", "max(@, %)", "1 + %"])
            body = (f"{value} = {self.expression('int', inner, 2)},\n    "
                    + around.replace("@", value).replace("%", again))
        else:
            if self.chance(0.2):
                again = self.handle(inner.branch(), lambda handler: self.leaf(kind, handler), again)
            body = f"{value} = {again},\n    {self.step(kind, value, inner)}"
        self.define(name, [*clauses, f"{head} ->\n    {body}",
                           f"({', '.join([driver.last, *extras])}) -> {last}"])
        return f"({name}({', '.join([driver.start, *extras])}))"

    def comprehend(self, kind: str, scope: Scope) -> str:
        inner, qualifiers = scope.inner(), []
        for source in [scope, inner][:2 if self.chance(0.5) and self.take_function() else 1]:
            if self.chance(0.25):
                items = self.items("bits", source)
                qualifiers.append(f"<<{self.pattern(SCANS, inner)}>> <= {items}")
            else:
                items = self.items("list", source)
                qualifiers.append(f"{self.bind('int', inner)} <- {items}")
            if self.chance(0.4):
                qualifiers.append(self.guard(inner) if self.chance(0.7)
                                  else f"id({self.expression('bool', inner, 1)})")
        value, tail = self.expression("int", inner, 2), f"||\n    {', '.join(qualifiers)}"
        if kind == "list":
            return f"([{value} {tail}])"
        if kind == "map":
            return f"(maps:put(a, 1, #{{{self.leaf('int', inner)} => {value} {tail}}}))"
        return f"(<< <<{value}:{self.fill('$segment', str)}>> {tail} >>)"

    def traverse(self, kind: str, scope: Scope) -> str:
        """A list or a boolean from one of the higher-order functions of `lists`."""
        inner, items = scope.inner(), self.items("list", scope)
        head = f"fun({self.bind('int', inner)}) ->\n    "
        if self.chance(0.25):
            body = self.control(inner, self.effect)
            return f"(begin lists:foreach({head}{body} end, {items}), {self.leaf(kind, scope)} end)"
        name = self.random.choice(["map", "map", "filter", "takewhile"] if kind == "list" else ["any", "all"])
        body = self.expression("int" if name == "map" else "bool", inner, 2)
        return f"(lists:{name}({head}{body} end, {items}))"

    def call(self, kind: str, scope: Scope) -> str:
        """A function whose result the caller takes apart."""
        name, (inner, extras) = self.function_name(), self.passed_on(scope)
        argument, parameter = self.expression("int", scope, 1), self.bind("int", inner)
        head = f"({', '.join([parameter, *extras])})"
        call = f"{self.random.choice(['', '', '?MODULE:'])}{name}({', '.join([argument, *extras])})"
        value, result = self.expression(kind, inner, 2), self.fresh()
        if self.chance(0.4):
            self.define(name, [f"{head} ->\n    {{{value}, {self.leaf('int', inner)}}}"])
            other = self.fresh()
            return f"(begin {{{result}, {other}}} = {call},\n    note({other}), {result} end)"
        self.define(name, [f"{head} when {self.guard(inner)} -> {{error, {parameter}}}",
                           f"{head} ->\n    {{ok, {value}}}"])
        reason = self.bind("int", scope)
        return (f"(case {call} of\n    {{ok, {result}}} -> {result};\n"
                f"    {{error, {reason}}} -> {self.expression(kind, scope, 1)} end)")

    def closure(self, kind: str, scope: Scope) -> str:
        """A fun that is called twice, and that may be another one on some inputs."""
        inner, name = scope.inner(), self.fresh()
        fun = f"fun({self.bind('int', inner)}) ->\n    {self.expression(kind, inner, 2)} end"
        if self.chance(0.4):
            fun = f"if {self.rare_guard(scope)} -> fun(_) -> {LITERALS[kind][0]} end; true -> {fun} end"
        first, second = self.leaf("int", scope), self.leaf("int", scope)
        return f"(begin {name} = {fun},\n    note({name}({first})), {name}({second}) end)"
