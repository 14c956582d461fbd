// What valid source reads as: literals, the grammar, macros, attributes and the queries.
#include <gtest/gtest.h>

#include "jit/syntax/queries.h"
#include "rt/term/atom.h"
#include "rt/term/print.h"
#include "tests/syntax/reading.h"

namespace clause::syntax::testing {
namespace {

TEST(Literals, Numbers) {
  EXPECT_EQ(printed_expression("{1_000, 16#fF, 2#1_0, 36#Z, 16#1_0000_0000_0000_0000}"),
            "{1000, 255, 2, 35, 18446744073709551616}");
  EXPECT_EQ(printed_expression("{1_0.2_5, 1.5E+1, 2#0.101, 16#a.8#e1, 10#1.5#e-1}"),
            "{10.25, 15.0, 0.625, 168.0, 0.15}");
}

TEST(Literals, CharactersAndEscapes) {
  EXPECT_EQ(printed_expression(R"([$a, $ , $\s, $\d, $\101, $\x41, $\x{1F600}, $\^a, $\^?, $\q, $é])"),
            "[97, 32, 32, 127, 65, 65, 128512, 1, 127, 113, 233]");
  EXPECT_EQ(printed_expression(R"({"a\tb" "\x63", 'it\'s', 'end'})"), R"({"a\tbc", 'it\'s', 'end'})");
}

TEST(Literals, Sigils) {
  EXPECT_EQ(printed_expression(R"({~"a\n", ~b(a\n), ~B[a\n], ~s<a\>>, ~S|a\|})"),
            R"({<<"a\n"/utf8>>, <<"a\n"/utf8>>, <<"a\\n"/utf8>>, "a>", "a\\"})");
}

TEST(Literals, TripleQuotedStrings) {
  EXPECT_EQ(printed_expression("\"\"\"\n  a\\n\n\n   \"b\"\n  \"\"\""), R"("a\\n\n\n \"b\"")");
  EXPECT_EQ(printed_expression("\"\"\"\"\r\n \"\"\"\r\n b\r\n \"\"\"\""), R"("\"\"\"\r\nb")");
  EXPECT_EQ(printed_expression("~s\"\"\"\n a\\tb\n \"\"\""), R"("a\tb")");
  EXPECT_EQ(printed_expression("\"\"\"\n\"\"\""), R"("")");
}

TEST(Grammar, Precedence) {
  EXPECT_EQ(printed_expression("A = B ! A orelse B andalso A < B ++ C -- A - B - -C * A"),
            "(A = (B ! (A orelse (B andalso (A < (B ++ (C -- ((A - B) - ((- C) * A)))))))))");
  EXPECT_EQ(printed_expression("A * catch B + C"), "(A * (catch (B + C)))");
  EXPECT_EQ(printed_expression("not A:B(C)(A)"), "(not (A:B(C))(A))");
}

TEST(Grammar, RecordsMapsAndBinaries) {
  EXPECT_EQ(printed_expression("{A#r.a#r{a = #r.a}, #r{_ = 1}, A#_.x, #o:'N'{x = 1}, A#{a := 1}#{b => 2}}",
                               "-record(r, {a})."),
            "{(A#r.a)#r{a = #r.a}, #r{_ = 1}, A#_.x, #o:'N'{x = 1}, (A#{a := 1})#{b => 2}}");
  EXPECT_EQ(printed_expression("<<A, -B:C/little-signed-unit:4, A/bits, B/bytes, C/utf16>>"),
            "<<A, (- B):C/integer-signed-little-unit:4, A/binary-unit:1, B/binary, C/utf16>>");
}

TEST(Grammar, Comprehensions) {
  constexpr std::string_view kText = "#{K => V, X => 1 || K := V <:- A && <<X>> <= B, [X, K || _ <- C]}";
  EXPECT_EQ(printed_expression(kText), kText);
  EXPECT_EQ(printed_expression("[X || X = A]", "-feature(compr_assign, enable)."), "[X || X <:- [A]]");
}

TEST(Grammar, HandlersGetAllThreePatterns) {
  EXPECT_EQ(printed_expression("try A catch B -> 1; error:C -> 2 end"), R"(try
        A
    catch
        throw:B:_ ->
            1;
        error:C:_ ->
            2
    end)");
}

TEST(Macros, OverloadingAndArguments) {
  constexpr std::string_view kDefinitions =
      "-define(M, 0). -define(M(), 1). -define(M(X, Y), {Y, X}). -define(F, abs).";
  EXPECT_EQ(printed_expression("[?M, ?M(), ?M([A, B], ?M(<<1, 2>>, C)), ?F(A)]", kDefinitions),
            "[0, 1, {{C, <<1, 2>>}, [A, B]}, abs(A)]");
}

TEST(Macros, Stringifying) {
  EXPECT_EQ(printed_expression(R"(?S(fun(X)->'A',"b",$c,16#10 end))", "-define(S(X), ??X)."),
            R"("fun ( X ) -> 'A' , \"b\" , $c , 16 end")");
}

TEST(Macros, Predefined) {
  EXPECT_EQ(printed_expression(
                "{?MODULE, ?MODULE_STRING, ?FILE, ?LINE, ?FUNCTION_NAME, ?FUNCTION_ARITY, ?OTP_RELEASE}"),
            R"({m, "m", "m.erl", 3, f, 3, 29})");
  EXPECT_EQ(printed_expression("{?FILE, ?LINE}", R"(-file("other.yrl", 100).)"), R"({"other.yrl", 101})");
}

TEST(Macros, DefinedByOption) {
  constexpr std::string_view kText = "-module(m). f() -> {?A, ?B}.";
  EXPECT_EQ(printed(read_text(kText, {.defines = {"A", "B=[-1,\"x\"]"}})),
            "f() ->\n    {true, [(- 1), \"x\"]}.\n");
  EXPECT_EQ(rendered(read_text(kText, {.defines = {"A=Var"}})),
            "m.erl: bad option -D A=Var: its value is not a term\n");
}

std::string attributes_of(const ast::Module& module) {
  std::string text;
  for (const auto [name, value] : module.attributes) text += print_term(name) + print_term(value);
  return text;
}

TEST(Attributes, AreListedAsModuleInfoHasThem) {
  const Result result =
      read_forms("-vsn(3). -export([]). -compile(inline). -a(b). -a([f/1, #{k => <<1>>}]). -doc \"x\".");
  ASSERT_TRUE(result.module);
  EXPECT_EQ(attributes_of(*result.module), "vsn[3]a[b]a[{f,1},#{k => <<1>>}]");
}

TEST(Attributes, ShapeTheModule) {
  const Result result = read_forms(R"(-export([f/0, f/0]). -on_load(g/0). -compile({inline, [g/0]}).
      -callback c(a) -> b. -optional_callbacks([c/1]). -export_record([n]). -record #n{}. f() -> 1. g() -> 2.)");
  ASSERT_TRUE(result.module);
  const ast::Module& module = *result.module;
  using Names = std::vector<ast::NameArity>;
  EXPECT_EQ(module.exports, (Names{{"f"_atom, 0}}));
  EXPECT_EQ(module.inlined, Names{module.on_load});
  EXPECT_EQ(module.callbacks, (Names{{"c"_atom, 1}}));
  EXPECT_EQ(module.optional_callbacks, module.callbacks);
  EXPECT_TRUE(module.records.at("n"_atom).is_exported);
}

TEST(Attributes, EunitExportsItsTests) {
  const Result result =
      read_forms("-compile({parse_transform, eunit_autoexport}). a_test() -> 1. b_test_() -> 2. c() -> 3.");
  ASSERT_TRUE(result.module);
  EXPECT_EQ(result.module->exports,
            (std::vector<ast::NameArity>{{"a_test"_atom, 0}, {"b_test_"_atom, 0}, {"test"_atom, 0}}));
  EXPECT_TRUE(printed(result).ends_with("test() ->\n    eunit:test(m).\n"));
}

TEST(Attributes, OtherParseTransformsAreRefused) {
  const Result result = read_forms("-compile({parse_transform, ms_transform}). f() -> Unbound.");
  ASSERT_EQ(result.diagnostics.size(), 1);
  EXPECT_EQ(result.diagnostics[0].message, "parse_transform ms_transform is not supported yet");
}

TEST(Queries, WhereCallsGo) {
  const Result result =
      read_forms("-import(lists, [sum/1]). -compile({no_auto_import, [tl/1]}). size(_) -> 1. list(_) -> 2.");
  ASSERT_TRUE(result.module);
  const ast::Module& module = *result.module;
  EXPECT_EQ(module_of_call(module, {"sum"_atom, 1}), "lists"_atom);
  EXPECT_EQ(module_of_call(module, {"hd"_atom, 1}), "erlang"_atom);
  for (const Term name : {"tl"_atom, "size"_atom, "other"_atom})
    EXPECT_TRUE(module_of_call(module, {name, 1}).is_none());
  EXPECT_EQ(modern_type_test(module, {"float"_atom, 1}), "is_float"_atom);
  EXPECT_TRUE(modern_type_test(module, {"list"_atom, 1}).is_none());
}

TEST(Queries, GuardTestsAndConstants) {
  const Result result =
      read_expressions("hd([]) > 0, self() ! 1, is_record(a, hd([])), {1 bsl 64, -$a / 2}, 1 div 0", {});
  ASSERT_TRUE(result.module);
  const ast::Exprs body = result.module->functions.at(0).clauses[0].body;
  EXPECT_TRUE(is_guard_test(*result.module, *body[0]));
  EXPECT_FALSE(is_guard_test(*result.module, *body[1]));
  EXPECT_FALSE(is_guard_test(*result.module, *body[2]));
  Heap heap;
  EXPECT_TRUE(constant_value(*body[0], heap).is_none());
  EXPECT_EQ(print_term(constant_value(*body[3], heap)), "{18446744073709551616,-48.5}");
  EXPECT_TRUE(constant_value(*body[4], heap).is_none());
}

}  // namespace
}  // namespace clause::syntax::testing
