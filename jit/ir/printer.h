// Clause IR as text. Values and blocks are numbered in order, so equal graphs print alike.
// The text holds all that a pass reads of a graph, and parser.h reads it back.
#pragma once

#include <string>

#include "jit/ir/graph.h"

namespace clause::ir {

std::string print(const Graph& graph);

// module:function/arity
std::string print(const Mfa& name);
// The same, after the name of its kind unless that is `usual`.
std::string print(const Function& function, FunctionKind usual = FunctionKind::kNamed);

// In the order of FunctionKind.
inline constexpr std::array<std::string_view, 4> kFunctionKindNames = {"named", "closure", "builtin",
                                                                       "export"};
static_assert(kFunctionKindNames[std::to_underlying(FunctionKind::kExport)] == "export");

// In the order of Kind.
inline constexpr std::array<std::string_view, 11> kKindNames = {
    "tuple", "fun",    "flat_map",  "hash_map", "hash_node", "native_record",
    "float", "bignum", "reference", "buffer",   "bits"};
static_assert(kKindNames[std::to_underlying(Kind::kBits)] == "bits");

// The names that `is<...>` uses, joined by |. A union with a name of its own comes before its parts.
inline constexpr std::array<std::pair<Type, std::string_view>, 21> kTypeNames = {{
    {Type::kAny, "any"},
    {Type::kNumber, "number"},
    {Type::kInteger, "integer"},
    {Type::kAtom, "atom"},
    {Type::kList, "list"},
    {Type::kSmall, "small"},
    {Type::kBignum, "bignum"},
    {Type::kFloat, "float"},
    {Type::kBoolean, "boolean"},
    {Type::kOtherAtom, "other_atom"},
    {Type::kReference, "reference"},
    {Type::kFun, "fun"},
    {Type::kPort, "port"},
    {Type::kPid, "pid"},
    {Type::kTuple, "tuple"},
    {Type::kNativeRecord, "native_record"},
    {Type::kMap, "map"},
    {Type::kNil, "nil"},
    {Type::kCons, "cons"},
    {Type::kBits, "bits"},
    {Type::kNone, "none"},
}};

}  // namespace clause::ir
