#include "rt/builtins/builtin.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "rt/base/check.h"

namespace clause {
namespace {

using Table = boost::unordered_flat_map<Mfa, const Builtin*>;

void insert_rows(Table& table, std::span<const Builtin> rows) {
  for (const Builtin& row : rows) check(table.emplace(row.name, &row).second, "a builtin is declared twice");
}

Table& table() {
  [[clang::no_destroy]] static Table all = [] {
    Table rows;
#define CLAUSE_BUILTIN_TOPIC(topic) insert_rows(rows, topic##_builtins());
#include "rt/builtins/topics.def"
#undef CLAUSE_BUILTIN_TOPIC
    return rows;
  }();
  return all;
}

}  // namespace

void add_builtins(std::span<const Builtin> rows) { insert_rows(table(), rows); }

const Builtin* find_builtin(const Mfa& name) {
  const auto found = table().find(name);
  return found == table().end() ? nullptr : found->second;
}

}  // namespace clause
