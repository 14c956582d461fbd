// The parser, the printer and the verifier.
#include <random>

#include "rt/term/compare.h"
#include "rt/term/fun.h"
#include "rt/term/map.h"
#include "rt/term/native_record.h"
#include "tests/ir/ir_text.h"

namespace clause::ir {
namespace {

// Every part of the syntax, exactly as the printer writes it.
constexpr std::string_view kEverything =
    R"(function closure m:'-f/0-fun-0-'/1 resumes closure m:'-f/0-fun-0-'/1#3 may_speculate omits_cold_paths {
b0(%0, %1):
  %2 = virtual make_boxed<fun,2> @closure m:g/2, %0
  %3 = frame<m:f/0#1 catch #2> %2, `{a,[1.5|b],#{k => <<1,2:3>>},#m:r{x = fun m:g/0}}`
  %4 = checkpoint %1 state %3
  %5 = is<number|nil|none> %0
  guard %5 state %4
  %6 = checked<shift_left> %0, `3` state %4
  %7 = builtin<erlang:'+'/2> %6, none state %3 line 7 seen<small|float,small> gave<any|none>
  %8 = export_target<lists:map/2>
  %9 = call %8, @export export:export/0 state %3 line 8 catch b3 depth 2 callee builtin erlang:self/0
  %10 = builtin<maps:get/2> %7, %9 seen<nothing,map> map_keys `{a,b}`
  switch %10 -> `a`: b1, `-1`: b2, b3
b1: frequency 0.001
  branch never -> b2, b3
b2: frequency 0
  deoptimise state %4
b3:
  %11 = resume
  %12 = select always, %11, @m:f/0
  jump -> b4(%12, `[]`)
b4(%13, %14):
  %15 = element<1> %13
  extend_list<m:f/0#1 catch #2> %15
  return %14
}
)";

class Parser : public IrText {
 protected:
  Term constant(const std::string& text) {
    return graph_of("function m:f/0 {\nb:\n return `" + text + "`\n}")
        ->entry()
        ->terminator()
        .operands[0]
        ->constant;
  }

  void expect_round_trip(const std::string& constant_text) {
    const std::string text = "function m:f/0 {\nb0:\n  return `" + constant_text + "`\n}\n";
    EXPECT_EQ(print(*graph_of(text)), text);
  }

  std::string error_in(std::string_view text) {
    const auto graphs = parse(text, names);
    return graphs ? "none" : graphs.error().render();
  }

  // The lines start at line 3.
  std::string error_in_body(const std::string& lines) {
    return error_in("function m:f/1 {\nb(%x):\n" + lines + "\n}");
  }

  Heap heap;
};

TEST_F(Parser, ReadsBackEveryPartOfTheSyntax) { EXPECT_EQ(print(*valid_graph_of(kEverything)), kEverything); }

TEST_F(Parser, SetsWhatPassesRead) {
  const std::unique_ptr<Graph> graph = graph_of(kEverything);
  const std::vector<Instr*>& body = graph->entry()->body;
  EXPECT_TRUE(graph->may_speculate && graph->omits_cold_paths);
  EXPECT_EQ(graph->function->parameter_count(), 2);
  EXPECT_EQ(graph->blocks[1]->frequency, 0.001F);
  EXPECT_EQ(body[0]->header().word(), Header(Kind::kFun, 2, 2).word());
  EXPECT_NE(body[1]->point->handler, nullptr);
  EXPECT_EQ(body[1]->point, graph->blocks[4]->body[1]->point);
  EXPECT_EQ(body[6]->seen.operands, (std::array{Type::kSmall | Type::kFloat, Type::kSmall}));
  EXPECT_EQ(body[7]->function->kind, FunctionKind::kExport);
  EXPECT_EQ(body[8]->number, 2);
}

TEST_F(Parser, TakesAnyNamesCommentsAndSeveralFunctions) {
  const auto graphs = parse(R"(
    ;; ir of m:f/1
    function m:f/1 {
    start(%list):  ; a comment
      resume

      jump -> end(%list)
    end(%result):
      return %result
    }
    function m:g/0 {
    b:
      tail_call @m:f/1, `";"`
    })",
                            names);
  ASSERT_TRUE(graphs && graphs->size() == 2);
  EXPECT_EQ(print(*graphs->front()),
            "function m:f/1 {\nb0(%0):\n  %1 = resume\n  jump -> b1(%0)\nb1(%2):\n  return %2\n}\n");
  EXPECT_EQ(graphs->back()->entry()->terminator().operands[0]->function, graphs->front()->function);
}

TEST_F(Parser, ConstantsRoundTrip) {
  for (const char* text : {"a",
                           "'a b`c'",
                           "''",
                           "'fun'",
                           R"('\'\\\n\000')",
                           "été",
                           "'λ'",
                           "none",
                           "exported",
                           "0",
                           "-1152921504606846977",
                           "123456789012345678901234567890",
                           "-0.0",
                           "0.1",
                           "1.0e300",
                           "5.0e-324",
                           "[]",
                           "[1,5]",
                           "[1.5,2]",
                           "[a|b]",
                           "[[],[[]]]",
                           "[955,97]",
                           R"("a`b\"\t;é")",
                           "[97|98]",
                           "{}",
                           "{{},a}",
                           "#{}",
                           "#{1 => a,1.0 => #{[] => b}}",
                           "<<>>",
                           "<<0,255>>",
                           "<<1:1>>",
                           "<<97,5:7>>",
                           R"(<<"`">>)",
                           R"(<<"é">>)",
                           R"(<<"é"/utf8>>)",
                           "fun m:f/1",
                           "fun export lists:map/2",
                           "fun closure:f/0",
                           "fun closure m:g/0{1,fun m:f/1}",
                           "#{fun m:f/1 => 1,fun export m:f/1 => 2}",
                           "#m:r{}",
                           "#exported m:r{b = 1,a = {}}",
                           "#exported:exported{'fun' = x}"}) {
    expect_round_trip(text);
  }
  expect_round_trip("<<\"" + std::string(100, 'x') + "\">>");
}

TEST_F(Parser, ConstantsHaveTheirErlangValues) {
  const auto expect_value = [&](const std::string& text, Term value) {
    EXPECT_TRUE(exactly_equal(constant(text), value)) << text;
  };
  const Term one = Term::small(1);
  expect_value("[1, 1 | {1.0}]", cons(heap, one, cons(heap, one, tuple_of(heap, make_float(heap, 1)))));
  expect_value(R"("é\001")", list_of(heap, Term::small(233), one));
  expect_value(R"(<<"é">>)", make_binary(heap, std::string_view("\xE9")));
  expect_value(R"(<<"é"/utf8>>)", make_binary(heap, std::string_view("\xC3\xA9")));
  expect_value("<<1,5:3>>", slice_bits(heap, make_binary(heap, std::string_view("\x01\xA0")), 0, 11));
  expect_value("#{a => 1}", map_put(heap, empty_map(heap), "a"_atom, one));
  const Term definition = make_record_definition(heap, "m"_atom, "r"_atom, true, std::array{"a"_atom});
  expect_value("#exported m:r{a = 1}", make_native_record(heap, definition, {&one, 1}));
  const Function& closure = *names.function({"m"_atom, "g"_atom, 2}, FunctionKind::kClosure);
  expect_value("fun closure m:g/2{1}", make_fun(heap, closure, {&one, 1}));
}

TEST_F(Parser, ConstantsMayBeDeep) {
  expect_round_trip(std::string(200'000, '{') + std::string(200'000, '}'));
}

TEST_F(Parser, ErrorsNameTheirPlaceAndCause) {
  EXPECT_EQ(error_in("fun m:f/0"), "1:1: expected 'function', but found 'fun'");
  EXPECT_EQ(error_in("function m:f/256"), "1:14: expected an arity, but found '256'");
  EXPECT_EQ(error_in("function m:f/0 {\nb:\n"),
            "3:1: expected an instruction, a block or '}', but found the end of the text");
  for (const auto& [lines, error] : std::initializer_list<std::pair<const char*, const char*>>{
           {"  retrun %x", "3:3: 'retrun' is not an operation"},
           {"return %y", "3:8: %y is not defined above"},
           {"%y = not %y", "3:10: %y is not defined above"},
           {"%x = resume", "3:1: %x is already defined"},
           {"%y = return %x", "3:6: this operation yields no value"},
           {"%y = parameter", "3:6: this operation belongs in no block"},
           {"return %x,", "3:11: expected a value, but found the end of the line"},
           {"return %x %x", "3:11: expected the end of the line, but found '%x'"},
           {"jump -> c", "3:9: no block has this name"},
           {"b:", "3:1: an earlier block has this name"},
           {"jump -> b\nresume", "4:1: expected a new block after the edges, but found 'resume'"},
           {"c: frequency nan", "3:14: expected a frequency, but found 'nan'"},
           {"is %x", "3:4: expected '<', but found '%x'"},
           {"is<big> %x", "3:4: 'big' is not a type"},
           {"builtin<m:f/0>", "3:9: there is no builtin m:f/0"},
           {"frame<export m:f/0#0>", "3:7: there is no such point"},
           {"return `{'é' 1}`", "3:14: expected ',' or '}', but found '1}`'"},
           {"return `[a|b,c]`", "3:13: expected ']', but found ',c]`'"},
           {"return `#{a}`", "3:12: expected '=>', but found '}`'"},
           {"return `\"a", "3:11: a quote is not closed"},
           {"return `'\\q'`", "3:10: unknown escape"},
           {"return `'\xFF'`", "3:10: the text is not UTF-8"},
           {"return `1.0e999`", "3:9: the float is malformed or too large"},
           {"return `<<256>>`", "3:11: expected a byte, but found '256>>`'"},
           {"return `<<\"λ\">>`", "3:11: a character past Latin-1 needs /utf8"}}) {
    EXPECT_EQ(error_in_body(lines), error);
  }
  EXPECT_EQ(error_in_body("return `" + std::string(256, 'a') + "`"), "3:9: the atom is too long");
}

TEST_F(Parser, DamagedTextIsRefusedOrReadsBack) {
  std::mt19937 random(1);
  int read_count = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text(kEverything);
    const std::size_t at = random() % text.size();
    switch (round % 4) {
      case 0: text.resize(at); break;
      case 1: text[at] = static_cast<char>(random()); break;
      case 2: text.erase(at, random() % 30); break;
      default: text.insert(at, kEverything.substr(random() % kEverything.size(), random() % 30));
    }
    InventedNames fresh;
    const auto graphs = parse(text, fresh);
    if (!graphs) {
      ASSERT_LE(graphs.error().line, 1 + std::ranges::count(text, '\n')) << text;
    } else if (!graphs->empty()) {
      ++read_count;
      const std::string printed = print(*graphs->front());
      InventedNames again;
      const auto reread = parse(printed, again);
      ASSERT_TRUE(reread) << text;
      ASSERT_EQ(print(*reread->front()), printed) << text;
      ASSERT_EQ(verify(*reread->front()), verify(*graphs->front())) << text;
    }
  }
  EXPECT_GT(read_count, 100);
}

class Verifier : public IrText {
 protected:
  std::string fault_in(const std::string& lines) {
    return verify(*graph_of("function m:f/1 {\nentry(%x):\n" + lines + "\n}")).value_or("none");
  }
};

TEST_F(Verifier, BlocksEndWithOneTerminator) {
  EXPECT_EQ(fault_in("return %x"), "none");
  EXPECT_EQ(fault_in(""), "a block has no terminator");
  EXPECT_EQ(fault_in("resume"), "a block has no terminator");
  EXPECT_EQ(fault_in("return %x \n return %x"), "return: is not last in its block");
}

TEST_F(Verifier, BlocksAreReachableAndInOrder) {
  EXPECT_EQ(fault_in("jump -> b \n a: \n jump -> b \n b: \n return %x"),
            "a block is unreachable or out of order");
  EXPECT_EQ(fault_in("jump -> b \n a: \n return %x \n b: \n jump -> a"),
            "a block is unreachable or out of order");
  EXPECT_EQ(fault_in("jump -> entry(%x)"), "jump: goes to the entry");
}

TEST_F(Verifier, ALoopHasOneHeader) {
  EXPECT_EQ(fault_in("jump -> a \n a: \n jump -> b \n b: \n jump -> a"), "none");
  EXPECT_EQ(fault_in("branch always -> a, b \n a: \n jump -> b \n b: \n jump -> a"),
            "jump: goes back to a block that does not dominate it");
}

TEST_F(Verifier, EdgesSuitTheirTerminatorAndTarget) {
  const std::string target = "\n b: \n return %x";
  EXPECT_EQ(fault_in("jump"), "jump: has the wrong number of edges");
  EXPECT_EQ(fault_in("branch always -> b" + target), "branch: has the wrong number of edges");
  EXPECT_EQ(fault_in("switch %x -> `a`: b" + target), "switch: has the wrong number of edges");
  EXPECT_EQ(fault_in("return %x -> b" + target), "return: has the wrong number of edges");
  EXPECT_EQ(fault_in("jump -> b(%x)" + target), "jump: passes the wrong number of arguments");
  EXPECT_EQ(fault_in("branch always -> b(%x), b(%x) \n b(%y): \n return %y"),
            "branch: only a jump may pass arguments");
}

TEST_F(Verifier, OperandsAreCounted) {
  for (const std::string line : {"make_cons %x", "call line 1", "builtin<erlang:abs/1> %x, %x", "real<add>",
                                 "update_tuple<2> %x, `0`", "checkpoint %x, %x", "frame<m:f/1#0> %x"}) {
    EXPECT_EQ(fault_in("frame<m:f/1#0> \n" + line + "\n return %x"),
              line.substr(0, line.find_first_of(" <")) + ": has the wrong number of operands");
  }
}

TEST_F(Verifier, OperandsHaveTheirRepresentation) {
  const std::string wrong = ": an operand has the wrong representation";
  EXPECT_EQ(fault_in("return always"), "return" + wrong);
  EXPECT_EQ(fault_in("guard %x \n return %x"), "guard" + wrong);
  EXPECT_EQ(fault_in("box_float %x \n return %x"), "box_float" + wrong);
  EXPECT_EQ(fault_in("deoptimise state %x"), "deoptimise" + wrong);
  EXPECT_EQ(fault_in("jump -> b(never) \n b(%y): \n return %y"), "jump" + wrong);
}

TEST_F(Verifier, ValuesDominateTheirUses) {
  EXPECT_EQ(fault_in("branch always -> a, b \n a: \n %y = make_tuple %x \n jump -> b \n b: \n return %y"),
            "return: an operand does not dominate its use");
}

TEST_F(Verifier, OnlyFramesAndVirtualObjectsHoldVirtualObjects) {
  const std::string objects =
      "%a = virtual make_tuple %x \n %b = virtual make_tuple %a \n frame<m:f/1#0> %b \n";
  EXPECT_EQ(fault_in(objects + "return %x"), "none");
  EXPECT_EQ(fault_in(objects + "return %b"), "return: a virtual object is used as a real one");
}

TEST_F(Verifier, CallsAndCheckpointsCanBeResumed) {
  EXPECT_EQ(fault_in("call %x \n return %x"), "call: has a side effect but no line");
  EXPECT_EQ(fault_in("call %x line 1 catch h \n return %x \n h: \n return %x"),
            "call: its handler does not start with resume");
  EXPECT_EQ(fault_in("checkpoint \n return %x"), "checkpoint: has no frame");
}

TEST_F(Verifier, ConstantsAreInNoBlock) {
  const std::unique_ptr<Graph> graph = graph_of("function m:f/0 {\nb:\n return `1`\n}");
  graph->entry()->body.insert(graph->entry()->body.begin(), graph->small(1));
  EXPECT_EQ(verify(*graph), "constant: belongs in no block");
}

}  // namespace
}  // namespace clause::ir
