#!/usr/bin/env python3
"""Runs seeded random Erlang programs in every tier, and compares what they print with the baseline tier.

Each function is called with ordinary arguments until it is optimised, then with edge values, then with
values of other types. A program prints each result or error, a count of side effects, and the top frames.
"""
import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

SPECULATION = "--hot-after 2 --optimise-in-foreground --verify"
MODES = [SPECULATION, f"{SPECULATION} --stress", "--tier optimised --verify",
         "--hot-after 25 --optimise-in-foreground --verify"]  # has seen edge values too
TIMEOUT_SECONDS = 300
FRAMES_MARK = " @ "

# For each kind of term: ordinary values, and edge values.
VALUES = {
    "int": (["1", "2", "3", "7", "100", "255", "-5"],
            ["0", "-1", "(1 bsl 59)", "((1 bsl 60) - 1)", "(1 bsl 60)", "(-(1 bsl 60))",
             "(-(1 bsl 60) - 1)", "((1 bsl 53) + 1)", "(1 bsl 31)", "(1 bsl 64)"]),
    "float": (["0.5", "1.0", "2.25", "-3.5", "100.0"],
              ["0.0", "-0.0", "1.0e308", "-1.0e308", "5.0e-324", "9007199254740992.0"]),
    "bool": (["true", "false"], ["true", "false"]),
    "list": (["[1, 2, 3]", "[4, 5, 6, 7, 8]", "[9, 2]"],
             ["[]", "[1, 2, 0, -1]", "[1, 1 bsl 60, 2]", "[3, 2.5, 1]", "[1, 2, a]", "[1, 2 | 3]"]),
    "bits": (['<<"abcdefghij">>', "<<1, 2, 3, 200, 255, 6>>", '<<"xyz", -3:544>>'],
             ["<<>>", "<<5:3>>", "<<255, 254, 1:1>>", "<<1>>", '<<"é€"/utf8, 255>>']),
    "pair": (["{1, 2.0}", "{7, -0.5}"], ["{1 bsl 60, 1.0e308}", "{0, 0}", "{1.5, 2}", "{1, 2.0, 3}", "{}"]),
    "map": (["#{a => 1, b => 2.0}", "#{a => 5, b => 0.5}"],
            ["#{}", "#{a => 1, b => 2.0, c => 3, d => 4}", "#{b => 1.0, c => 2}", "#{0 => 0, a => 2}",
             "#{a => 1, b => 2.0, " + ", ".join(f"{key} => 0" for key in range(40)) + "}"]),
    "record": (["#r{i = 1, f = 1.5}", "#r{i = 9, f = -2.0, p = {3, 4.0}}"],
               ["#r{}", "#r{i = 1 bsl 60, f = 0.0, p = none}", "{r, 1}", "{s, 1, 2.0, {1, 2.0}}"]),
}
KINDS = [*VALUES, "int", "int", "float"]

# The expressions of each kind. $kind is an operand, and $$ is one of the same kind. Every expression
# grows by a bounded amount, so that loops stay cheap.
FORMS = {
    "int": ["$$ + $$", "$$ - $$", "$$ + 1", "$$ * bounded($$)", "$$ * 3", "$$ div $$", "$$ rem $$",
            "$$ div -1", "$$ rem 7", "$$ band $$", "$$ bor $$", "$$ bxor $$", "bnot $$", "- $$", "abs($$)",
            "$$ bsl 3", "$$ bsl 59", "$$ bsr 2", "$$ bsr 63", "$$ bsl ($$ rem 70)", "$$ bsr ($$ rem 70)",
            "min($$, $$)", "max($$, $$)", "trunc($float)", "length($list)", "hd($list)", "byte_size($bits)",
            "bit_size($bits)", "element(1, $pair)", "element(($$ band 1) + 1, $pair)", "tuple_size($pair)",
            "map_get(a, $map)", "maps:get(a, $map, 0)", "map_size($map)", "$record#r.i"],
    "float": ["$$ + $$", "$$ - $$", "$$ * $$", "$$ / $$", "$$ * $int", "$int / $int", "$int - $$", "- $$",
              "abs($$)", "math:sqrt($$)", "float($int)", "max($$, $$)", "element(2, $pair)",
              "maps:get(b, $map)", "$record#r.f"],
    "bool": ["$int < $int", "$int >= $int", "$int == $int", "$int =:= $int", "$float < $float",
             "$float =< 1", "$float > $int", "$float == $int", "$float =:= $float", "$any < $any",
             "$any =/= $any", "$any /= $any", "not $$", "$$ and $$", "$$ or $$", "$$ xor $$", "$$ andalso $$",
             "$$ orelse $$", "is_integer($int)", "is_float($float)", "is_binary($bits)", "is_atom($any)",
             "is_map_key(c, $map)", "is_record($record, r)"],
    "list": ["[$int | $$]", "[$int, $int]", "tl($$)", "[$int] ++ $$", "lists:reverse($$)"],
    "bits": ["<<$$/binary, $int>>", "<<$$/bits, $int:3, $int:13>>", "<<$int:16/little, $$/bits>>",
             "<<$int:32, $int:24/little, $int:56>>", "<<$int:64, $float/float>>", "<<$int:($int band 31)>>",
             "<<($int band 1023)/utf8, $$/binary>>", "<<$$/bits, 1, 2>>"],
    "pair": ["{$int, $float}", "{$int, $float}", "setelement(1, $$, $int)", "$record#r.p"],
    "map": ["#{a => $int, b => $float}", "$$#{a := $int}", "$$#{b => $float, a => $int}", "$$#{c => $int}",
            "maps:put(a, $int, $$)", "maps:remove(c, $$)"],
    "record": ["#r{i = $int, f = $float, p = $pair}", "$$#r{i = $int}", "$$#r{f = $float, p = $pair}"],
}
# Patterns for each kind. Here $kind is a new variable.
PATTERNS = {
    "int": ["0", "1", "2", "255", "$int"],
    "float": ["+0.0", "1.0", "$float"],
    "bool": ["true", "false"],
    "list": ["[]", "[$int | $list]", "[$int, $int | $list]"],
    "bits": ["<<$int, $bits/binary>>", "<<$int:3, $int:13/signed, $bits/bits>>", "<<$int/utf8, $bits/bits>>",
             "<<$int:16/little-signed, $bits/bits>>", "<<$bits:2/binary, $bits/bits>>",
             '<<"ab", $bits/bits>>', "<<_:5, $int:56, $bits/bits>>"],
    "pair": ["{$int, $float}", "{1, $float}"],
    "map": ["#{a := $int}", "#{a := $int, b := $float}", "#{c := $int}"],
    "record": ["#r{i = $int, f = $float}", "#r{p = {$int, $float}}"],
}
GUARDS = ["$int > $int", "$int + 1 < 50", "$int rem 2 =:= 0", "$float * $float > 1.0", "is_integer($any)",
          "$int div $int > 0; $bool", "hd($list) > 1", "byte_size($bits) > 4", "element(1, $pair) < 5",
          "map_get(a, $map) > 1", "$record#r.i > 1", "$bool, $any /= $any"]

PRELUDE = """\
-module(random_program).
-export([main/1]).
-compile([export_all, nowarn_export_all]).
-record(r, {i = 0, f = 1.0, p = {1, 1.0}}).

bounded(X) when is_integer(X), abs(X) > 1 bsl 64 -> 3;
bounded(X) -> X.

noted(X) -> put(effects, get(effects) + 1), X.

run(Name, Calls) -> io:put_chars([[atom_to_list(Name), text(Call), call(Name, Call), $\\n] || Call <- Calls]).

call(Name, Arguments) ->
    put(effects, 0),
    try apply(?MODULE, Name, Arguments) of
        Value -> text({Value, get(effects)})
    catch Class:Reason:Stack ->
        Frames = [{F, proplists:get_value(line, Where)} || {_, F, _, Where} <- lists:sublist(Stack, 3)],
        [text({Class, Reason, get(effects)}), " @ ", text(Frames)]
    end.

text(X) when is_integer(X) -> integer_to_list(X);
text(X) when is_float(X) -> float_to_list(X, [short]);
text(X) when is_atom(X) -> atom_to_list(X);
text(X) when is_tuple(X) -> [${, text(tuple_to_list(X)), $}];
text(X) when is_map(X) -> [$#, text(lists:sort(maps:to_list(X)))];
text(X) when is_bitstring(X) -> Size = bit_size(X), <<N:Size>> = X, [$<, text(Size), $:, text(N), $>];
text([H | T]) -> [$\\s, text(H) | text(T)];
text([]) -> ".".
"""

Scope = list[tuple[str, str]]  # variables, with their kinds


@dataclass
class Function:
    name: str
    parameters: list[str]  # kinds, or "turns" for a loop's counter
    result: str


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.variable_count = 0
        self.helpers: list[Function] = []
        self.may_call = False

    def value(self, kind: str, edge_share: float) -> str:
        if kind == "turns":
            return str(self.random.randint(0, 6))
        return self.random.choice(VALUES[kind][self.random.random() < edge_share])

    def bind(self, kind: str, scope: Scope) -> str:
        self.variable_count += 1
        scope.append((f"V{self.variable_count}", kind))
        return scope[-1][0]

    def fill(self, form: str, operand: Callable[[str], str]) -> str:
        return re.sub(r"\$([a-z]+)", lambda hole: operand(hole[1]), form)

    def pattern(self, kind: str, scope: Scope) -> str:
        return self.fill(self.random.choice(PATTERNS[kind]), lambda part: self.bind(part, scope))

    def leaf(self, kind: str, scope: Scope) -> str:
        kind = self.random.choice(KINDS) if kind == "any" else kind
        names = [name for name, its_kind in scope if its_kind == kind]
        if names and self.random.random() < 0.9:
            return self.random.choice(names)
        return f"({self.value(kind, 0.1)})"

    def guard(self, scope: Scope) -> str:
        return self.fill(self.random.choice(GUARDS), lambda kind: self.leaf(kind, scope))

    def expression(self, kind: str, scope: Scope, depth: int) -> str:
        kind = self.random.choice(KINDS) if kind == "any" else kind
        if depth <= 0 or self.random.random() < 0.15:
            return self.leaf(kind, scope)
        if self.random.random() < 0.3:
            return f"({self.control(kind, list(scope), depth - 1)})"
        form = self.random.choice(FORMS[kind]).replace("$$", f"${kind}")
        return f"({self.fill(form, lambda part: self.expression(part, scope, depth - 1))})"

    def clause(self, subject: str, kind: str, scope: Scope, depth: int) -> str:
        head = self.pattern(subject, scope)
        guard = f" when {self.guard(scope)}" if self.random.random() < 0.3 else ""
        return f"{head}{guard} -> {self.expression(kind, scope, depth)}"

    def control(self, kind: str, scope: Scope, depth: int) -> str:
        def part(of: str = kind) -> str:
            return self.expression(of, scope, depth)

        other = self.random.choice(KINDS)
        callees = [helper for helper in self.helpers if self.may_call and helper.result == kind]
        match self.random.randrange(14):
            case 0 | 1 | 2:
                clauses = [self.clause(other, kind, list(scope), depth) for _ in range(2)]
                return f"case {part(other)} of\n  {'; '.join(clauses)};\n  _ -> {part()} end"
            case 3:
                return f"if {self.guard(scope)} -> {part()};\n  true -> {part()} end"
            case 4:
                return f"try {part()}\n  catch _:_ -> {part()} end"
            case 5:
                return f"try {part()}\n  after noted(0) end"
            case 6:
                return f"case {part('bool')} of false -> throw({part(other)}); _ -> {part()} end"
            case 7:
                argument = part(other)
                return f"(fun({self.bind(other, scope)}) ->\n  {part()} end)({argument})"
            case 8:
                start, items = part(), part("list")
                head = f"{self.bind('int', scope)}, {self.bind(kind, scope)}"
                return f"lists:foldl(fun({head}) ->\n  {part()} end, {start}, lists:sublist({items}, 3))"
            case 9 if kind == "list":
                items = part("list")
                item = self.bind("int", scope)
                return f"[{part('int')} || {item} <- {items}, {self.guard(scope).split(';')[0]}]"
            case 10 | 11 | 12 if callees:
                callee = self.random.choice(callees)
                module = self.random.choice(["", "?MODULE:"])
                return f"{module}{callee.name}({', '.join(map(part, callee.parameters))})"
        return f"noted({part()})"

    def statements(self, scope: Scope) -> str:
        lines = []
        for kind in self.random.choices(KINDS, k=self.random.randint(0, 2)):
            value = self.expression(kind, scope, 2)
            lines.append(f"  {self.bind(kind, scope)} = {value},\n")
        return "".join(lines)

    def plain(self, function: Function) -> str:
        scope: Scope = []
        head = ", ".join(self.bind(kind, scope) for kind in function.parameters)
        body = self.statements(scope) + f"  {self.expression(function.result, scope, 3)}"
        return f"{function.name}({head}) ->\n{body}.\n"

    def recursive(self, function: Function) -> str:
        """A loop or a body recursion over a counter, a list or a bitstring, with its state in the rest."""
        scope: Scope = []
        state = [self.bind(kind, scope) for kind in function.parameters[1:]]
        if function.parameters[0] == "turns":
            last, step, rest = "0", "N", "N - 1"
            scope.append(("N", "int"))
        elif function.parameters[0] == "list":
            last, step, rest = "[]", f"[{self.bind('int', scope)} | Rest]", "Rest"
        else:
            size = self.random.choice(["8", "16/little", "13/signed", "40"])
            last, step, rest = "Rest", f"<<{self.bind('int', scope)}:{size}, Rest/bits>>", "Rest"

        def again() -> str:
            following = (self.expression(kind, scope, self.random.randint(0, 2))
                         for kind in function.parameters[1:])
            return f"{function.name}({', '.join([rest, *following])})"

        head = f"{function.name}({', '.join([step, *state])})"
        clauses = [f"{head} when {self.guard(scope)} ->\n  {again()}"] if self.random.random() < 0.4 else []
        body = self.statements(scope)
        around = self.random.choice(["@", "@", "@", "[$any |\n  @]", "[$int, $float |\n  @]", "{@,\n  $any}",
                                     "try @\n  catch error:badarith -> $any end"])
        body += "  " + self.fill(around, lambda kind: self.expression(kind, scope, 1)).replace("@", again())
        clauses.append(f"{head} ->\n{body}")
        clauses.append(f"{function.name}({', '.join([last, *state])}) -> [{', '.join(state)}]")
        if last == "0":
            clauses.insert(0, clauses.pop())
        return ";\n".join(clauses) + ".\n"

    def calls(self, function: Function) -> str:
        """Enough of each sort to have the function compiled again."""
        def arguments(edge_share: float, stray_share: float) -> str:
            kinds = (self.random.choice(KINDS) if kind != "turns" and self.random.random() < stray_share
                     else kind for kind in function.parameters)
            return f"[{', '.join(self.value(kind, edge_share) for kind in kinds)}]"

        phases = [(0.0, 0.0)] * 6 + [(0.4, 0.0)] * 25 + [(0.2, 0.2)] * 25 + [(0.0, 0.0)] * 2
        return f"run({function.name}, [{', '.join(arguments(*phase) for phase in phases)}])"

    def program(self, function_count: int) -> str:
        definitions, runs = [], []
        for index in range(function_count):
            kinds = self.random.choices(KINDS, k=self.random.choice([1, 2, 2, 3, 3, 4, 9]))
            function = Function(f"f{index}", kinds, self.random.choice(KINDS))
            # Only the first third are called by others, and they call none, which bounds the work.
            self.may_call = index >= function_count // 3
            if not self.may_call:
                self.helpers.append(function)
            if self.may_call and self.random.random() < 0.7:
                function.parameters.insert(0, self.random.choice(["turns", "turns", "list", "bits"]))
                definitions.append(self.recursive(function))
            else:
                definitions.append(self.plain(function))
            runs.append(self.calls(function))
        self.random.shuffle(runs)
        return "\n".join([PRELUDE, *definitions, "main(_) ->\n  " + ",\n  ".join(runs) + ".\n"])


def output_of(command: list[str | Path]) -> list[str]:
    """The lines that it prints, and then how it ended."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                              stdin=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return ["timed out"]
    return [*done.stdout.splitlines(), f"exit status {done.returncode} {done.stderr[:500]}".strip()]


def difference(name: str, expected: list[str], actual: list[str]) -> str | None:
    for want, got in zip_longest(expected, actual, fillvalue=""):
        if want != got:
            return f"{name}:\n  baseline: {want[:600]}\n  this:     {got[:600]}"
    return None


def check_seed(clause: Path, seed: int, function_count: int, otp_bin: Path | None = None) -> list[str | None]:
    """For each way to run the seed's program, how it differs from the baseline tier, or None."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "random_program.erl"
        source.write_text(Generator(seed).program(function_count), encoding="utf-8")
        expected = output_of([clause, "--no-cache", "--tier", "baseline", source])
        if expected[-1] != "exit status 0":
            return [f"--tier baseline: {expected[-1]}"]
        problems = [difference(mode, expected, output_of([clause, "--no-cache", *mode.split(), source]))
                    for mode in MODES]
        if otp_bin:
            # OTP's compiler leaves out some frames.
            subprocess.run([otp_bin / "erlc", "-W0", "-o", folder, source], check=True)
            outputs = expected, output_of([otp_bin / "escript", source.with_suffix(".beam")])
            problems.append(difference("OTP", *([line.split(FRAMES_MARK)[0] for line in lines]
                                                for lines in outputs)))
    return problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="+", type=int, metavar="SEED")
    parser.add_argument("--functions", type=int, default=60, help="in each program (60)")
    parser.add_argument("--clause", type=Path, default=Path(__file__).parent.parent / "build/bin/clause-jit")
    parser.add_argument("--otp", type=Path, metavar="BIN", help="compare values and errors with OTP too")
    parser.add_argument("--print", action="store_true", help="write the programs, and run nothing")
    args = parser.parse_args()
    has_failed = False
    for seed in args.seeds:
        if args.print:
            print(Generator(seed).program(args.functions), end="")
            continue
        problems = list(filter(None, check_seed(args.clause, seed, args.functions, args.otp)))
        print(f"seed {seed}: " + ("\n".join(problems) or "the same"), flush=True)
        has_failed |= bool(problems)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
