// Files, encodings, escripts, headers, and input that is huge or is not Erlang.
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "jit/syntax/limits.h"
#include "rt/term/atom.h"
#include "tests/syntax/reading.h"

namespace clause::syntax::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

void expect_one_error(const Result& result, std::string_view words) {
  EXPECT_FALSE(result.module);
  ASSERT_EQ(result.diagnostics.size(), 1) << rendered(result);
  EXPECT_TRUE(result.diagnostics[0].message.contains(words)) << result.diagnostics[0].message;
}

TEST(Source, EncodingsAndLineEndsReadAlike) {
  const std::string clean = "f() ->\n    {\"é\", 3}.\n";
  EXPECT_EQ(printed(read_text("%\n-module(m).\nf() -> {\"é\", ?LINE}.")), clean);
  EXPECT_EQ(printed(read_text("\xEF\xBB\xBF%\r\n-module(m).\r\nf() -> {\"é\", ?LINE}.\r\n")), clean);
  EXPECT_EQ(printed(read_text("% -*- coding: Latin-1 -*-\n-module(m).\nf() -> {\"\xE9\", ?LINE}.%")), clean);
}

TEST(Source, DiagnosticsCountCharactersAndKeepTabs) {
  EXPECT_EQ(rendered(read_text("-module(m).\r\nf() ->\t{\"€\", X}.\r\n")),
            "m.erl:2:14: variable 'X' is unbound\n    2 | f() ->\t{\"€\", X}.\n      |       \t      ^\n");
}

TEST(Source, WhatIsNotErlangGetsOneError) {
  expect_one_error(read_text("-module(m).\nf() -> \"\xE9\"."), "invalid UTF-8");
  expect_one_error(read_text("\x7F"
                             "ELF\0\0\xFF\xFE"sv),
                   "binary file");
  expect_one_error(read_text(repeated("It was a dark night. The rain fell. ", 5000)),
                   "nothing in this file reads as Erlang");
  EXPECT_EQ(read_text("main(_) -> a b.", {.is_program = true}).diagnostics.at(0).message,
            "syntax error before b");
  expect_one_error(read_text(""), "no module definition");
  expect_one_error(read_module("no/such/file.erl", {}), "No such file");
  expect_one_error(read_module(".", {}), "Is a directory");
}

TEST(Source, OnlyAProgramMayDifferFromItsFileName) {
  expect_one_error(read_text("-module(other)."), "does not match");
  EXPECT_TRUE(read_text("-module(other).", {.is_program = true}).module);
}

TEST(Source, AnEscriptNeedsNoModuleOrExport) {
  const Result result = read_text("#!/usr/bin/env escript\n-mode(compile).\nmain(_) -> {?MODULE, ?LINE}.\n",
                                  {.wants_warnings = true});
  EXPECT_EQ(printed(result), "main(_) ->\n    {m, 3}.\n");
  ASSERT_TRUE(result.module);
  EXPECT_EQ(result.module->exports, (std::vector<ast::NameArity>{{"main"_atom, 1}}));
  EXPECT_EQ(places(result), "");
}

TEST(Source, Expressions) {
  EXPECT_EQ(printed(read_expressions("-1, ok", {})), "eval() ->\n    (- 1),\n    ok.\n");
  EXPECT_EQ(printed(read_expressions("ok.", {})), "eval() ->\n    ok.\n");
  expect_one_error(read_expressions("a. b.", {}), "syntax error");
  expect_one_error(read_expressions(" ", {}), "no expression");
}

class Headers : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder_); }

  fs::path write(const fs::path& name, std::string_view text) {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name) << text;
    return folder_ / name;
  }

  const fs::path folder_ = fs::temp_directory_path() / ("clause_headers_" + std::to_string(getpid()));
};

TEST_F(Headers, AreFoundBesideTheIncluderThenOnThePathThenInTheirApplication) {
  write("include/a.hrl", "-include(\"b.hrl\").\n");
  write("include/b.hrl", "-define(B, beside_header).\n");
  write("src/b.hrl", "-define(B, beside_module).\n");
  write("app-1/include/c.hrl", "-define(C, in_application).\n");
  const fs::path file =
      write("src/m.erl",
            "-module(m). -include(\"a.hrl\"). -include_lib(\"app/include/c.hrl\"). f() -> {?B, ?C}.\n");
  const Options options{
      .include_folders = {folder_ / "include"},
      .find_application = [&](std::string_view name) { return folder_ / (std::string(name) + "-1"); }};
  const Result before = read_module(file, options);
  EXPECT_EQ(printed(before), "f() ->\n    {beside_header, in_application}.\n");
  EXPECT_EQ(before.line_count, 4);
  write("include/b.hrl", "-define(B, changed).\n");
  EXPECT_NE(read_module(file, options).digest, before.digest);
}

TEST_F(Headers, DiagnosticsComeInReadingOrder) {
  const fs::path header = write("a.hrl", "\n\n\n\n\ng() -> Y.\n");
  const Result result =
      read_module(write("m.erl", "-module(m).\nf() -> X.\n-include(\"a.hrl\").\nh() -> 1 1.\n"), {});
  ASSERT_EQ(places(result), "2:8 6:8 4:10");
  EXPECT_EQ(result.diagnostics[1].file, header);
  EXPECT_EQ(result.diagnostics[1].source_line, "g() -> Y.");
}

TEST_F(Headers, RecursionIsRefused) {
  const fs::path file = write("m.erl", "-module(m). -include(\"a.hrl\").");
  write("a.hrl", "-include(\"a.hrl\").");
  expect_one_error(read_module(file, {}), "include itself");
  write("a.hrl", repeated("-include(\"a.hrl\").\n", 50));
  EXPECT_FALSE(read_module(file, {}).module);
}

Result read_body(const std::string& body) { return read_text("-module(m). f(X) -> " + body + "."); }

TEST(Limits, EveryKindOfNestingIsBounded) {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> kinds{
      {"(", ")"},
      {"[a|", "]"},
      {"<<", ">>"},
      {"- ", ""},
      {"X ++ ", ""},
      {"", " + 1"},
      {"", "()"},
      {"", "#{}"},
      {"#{a => ", "}"},
      {"fun() -> ", " end"},
      {"try ", " after 1 end"},
      {"case X of _ -> ", " end"}};
  for (const auto& [before, after] : kinds) {
    const auto nested = [&](std::size_t depth) {
      return read_body(repeated(before, depth) + "X" + repeated(after, depth));
    };
    EXPECT_TRUE(nested(kMaxNesting - 10).module) << before << after;
    expect_one_error(nested(kMaxNesting + 10), "nested more than");
  }
  expect_one_error(read_body(repeated("(", 200) + "X" + repeated(repeated("+1", 200) + ")", 200)),
                   "nested more than");
  expect_one_error(read_text("-module(m). -type t() :: " + repeated("[", kMaxNesting + 1) + "."),
                   "nested more than");
}

TEST(Limits, MacrosCannotRunAway) {
  std::string doubling = "-module(m). -define(M0, 0).\n";
  for (int i = 1; i <= 40; ++i) {
    const std::string use = "?M" + std::to_string(i - 1);
    doubling += "-define(M" + std::to_string(i) + ", [" + repeated(use + ",1,1,1,1,1,1,1,1,", 2) + "1]).\n";
  }
  const std::string long_name = "-module(m). -file(\"" + repeated("a", 1'000'000) + "\", 1).";
  expect_one_error(read_text(long_name + " f() -> " + repeated("?FILE, ", 10'000) + "1."),
                   "expand to more than");
  expect_one_error(read_text(doubling + "f() -> ?M40."), "expand to more than");
  expect_one_error(read_text("-module(m). -define(F(M), ?M(M)). f() -> ?F(F)."), "expand to more than");
}

TEST(Limits, HugeLiteralsAreRefused) {
  EXPECT_TRUE(read_body(repeated("é", kMaxAtomCharacters)).module);
  expect_one_error(read_body(repeated("a", kMaxAtomCharacters + 1)), "255 characters");
  expect_one_error(read_body(repeated("9", 2'000'000)), "too large");
  expect_one_error(read_body("1 bsl 1000000 = X"), "too large");
  expect_one_error(read_text("-module(m). -a(<<0:99999999999>>)."), "bad attribute");
  expect_one_error(read_body("m:f(X" + repeated(",X", 255) + ")"), "too many arguments");
}

TEST(Limits, ErrorsAreCapped) {
  const Result result = read_body("[Y" + repeated(",Y", 5000) + "]");
  EXPECT_EQ(result.diagnostics.size(), kMaxDiagnostics + 1);
}

TEST(Limits, WideCodeIsAccepted) {
  EXPECT_TRUE(read_body("[X" + repeated(",X", 100'000) + "]").module);
  EXPECT_TRUE(read_body("case X of 0 -> Y = 0" + repeated("; 1 -> Y = 1", 50'000) + " end, Y").module);
  std::string bindings = "V0 = X";
  for (int i = 1; i < 20'000; ++i)
    bindings += ", V" + std::to_string(i) + " = {V" + std::to_string(i - 1) + ", X}";
  EXPECT_TRUE(read_body(bindings).module);
}

}  // namespace
}  // namespace clause::syntax::testing
