// Clause IR from the text that printer.h writes. docs/ir.md describes it.
//
// The parser checks only the syntax and the names, so that a broken graph can be written down.
// verify() checks the rest.
#pragma once

#include <expected>
#include <memory>
#include <optional>
#include <string>

#include "jit/ir/graph.h"

namespace clause::ir {

// What the text says of a point.
struct PointText {
  std::uint32_t index;
  std::optional<std::uint32_t> handler_index;
  std::optional<std::uint32_t> frame_size;  // where a frame shows it
};

// Gives the names in a text their meaning. What it gives must outlive the graphs.
class Names {
 public:
  virtual ~Names() = default;
  // Each is null if there is no such thing. A point is a ResumePoint.
  virtual Function* function(const Mfa& name, FunctionKind kind) = 0;
  virtual Point* point(Function& function, const PointText& text) = 0;
};

struct ParseError {
  // Both count from 1, and the column in characters.
  std::size_t line;
  std::size_t column;
  std::string message;

  // line:column: message
  std::string render() const;
};

// The functions of the text, in order.
std::expected<std::vector<std::unique_ptr<Graph>>, ParseError> parse(std::string_view text, Names& names);

}  // namespace clause::ir
