// Clause IR as text. Values and blocks are numbered in order, so equal graphs print alike.
#pragma once

#include <string>

#include "jit/ir/graph.h"

namespace clause::ir {

std::string print(const Graph& graph);

// module:function/arity
std::string print(const Mfa& name);

// The names that `is<...>` uses, joined by |. A union with a name of its own comes before its parts.
inline constexpr std::array<std::pair<Type, std::string_view>, 21> kTypeNames = {{
    {Type::kAny, "any"},           {Type::kNumber, "number"},
    {Type::kInteger, "integer"},   {Type::kAtom, "atom"},
    {Type::kList, "list"},         {Type::kSmall, "small"},
    {Type::kBignum, "bignum"},     {Type::kFloat, "float"},
    {Type::kBoolean, "boolean"},   {Type::kOtherAtom, "other_atom"},
    {Type::kReference, "reference"}, {Type::kFun, "fun"},
    {Type::kPort, "port"},         {Type::kPid, "pid"},
    {Type::kTuple, "tuple"},       {Type::kNativeRecord, "native_record"},
    {Type::kMap, "map"},           {Type::kNil, "nil"},
    {Type::kCons, "cons"},         {Type::kBits, "bits"},
    {Type::kNone, "none"},
}};

}  // namespace clause::ir
