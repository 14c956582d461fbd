#include "rt/builtins/builtin.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "rt/base/check.h"

namespace clause {
namespace {

using Table = boost::unordered_flat_map<Mfa, const Builtin*>;

Table gather_rows() {
  Table table;
  for (const std::span<const Builtin> rows : std::initializer_list<std::span<const Builtin>>{
#define CLAUSE_BUILTIN_TOPIC(topic) topic##_builtins(),
#include "rt/builtins/topics.def"
#undef CLAUSE_BUILTIN_TOPIC
       }) {
    for (const Builtin& row : rows)
      check(table.emplace(row.name, &row).second, "a builtin is declared twice");
  }
  return table;
}

}  // namespace

const Builtin* find_builtin(const Mfa& name) {
  [[clang::no_destroy]] static const Table table = gather_rows();
  const auto found = table.find(name);
  return found == table.end() ? nullptr : found->second;
}

}  // namespace clause
