// A fixture for tests whose graphs are written as text.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "jit/ir/invented_names.h"
#include "jit/ir/printer.h"
#include "jit/ir/verifier.h"

namespace clause::ir {

class IrText : public testing::Test {
 protected:
  using Pass = std::function<void(Graph&)>;

  // The one function of the text. An exception fails the test.
  std::unique_ptr<Graph> graph_of(std::string_view text) {
    auto graphs = parse(text, names);
    if (!graphs) throw std::invalid_argument(graphs.error().render());
    return std::move(graphs->at(0));
  }

  std::unique_ptr<Graph> valid_graph_of(std::string_view text) {
    std::unique_ptr<Graph> graph = graph_of(text);
    if (const auto fault = verify(*graph)) throw std::invalid_argument(*fault);
    return graph;
  }

  // Gives a procedure this unoptimised code, as if each block had run once.
  Body& define(std::string_view text) {
    std::unique_ptr<Graph> graph = valid_graph_of(text);
    // A dump already has the entry's resume, which make_body adds.
    std::erase_if(graph->entry()->body, [](const Instr* instr) { return instr->op == Op::kResume; });
    Procedure& procedure = *as_procedure(graph->function);
    Body& body = *bodies_.emplace_back(make_body(procedure, std::move(graph), nullptr));
    for (Relaxed<std::uint32_t>& count : body.layout->block_counts) count.set(1);
    procedure.body = &body;
    return body;
  }

  // The names of values and blocks in `expected` do not matter.
  void expect_graph(const Graph& graph, std::string_view expected) {
    EXPECT_EQ(verify(graph), std::nullopt);
    EXPECT_EQ(print(graph), print(*valid_graph_of(expected)));
  }

  void expect_pass(const Pass& pass, std::string_view before, std::string_view after) {
    const std::unique_ptr<Graph> graph = valid_graph_of(before);
    pass(*graph);
    expect_graph(*graph, after);
  }

  void expect_unchanged(const Pass& pass, std::string_view text) { expect_pass(pass, text, text); }

  InventedNames names;

 private:
  std::vector<std::unique_ptr<Body>> bodies_;
};

}  // namespace clause::ir
