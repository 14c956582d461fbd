// clause.h: the functions that give a term's value in C's types.
#include "host/api/arena.h"
#include "rt/term/bits.h"
#include "rt/term/compare.h"
#include "rt/term/map.h"
#include "rt/term/number.h"
#include "rt/term/print.h"
#include "rt/term/text.h"
#include "rt/term/type.h"

using namespace clause;

namespace {

// Stores what `read` gives for a term of that type. If it gives nothing, the status is `refusal`.
template <typename Value, typename Read>
CLAUSE_Status get(CLAUSE_Arena* arena, CLAUSE_Term wrapped, Type type, Value* out, Read read,
                  CLAUSE_Status refusal = CLAUSE_WRONG_TYPE) noexcept {
  if (!is_usable(arena) || out == nullptr) return CLAUSE_BAD_ARGUMENT;
  const Term term = arena->unwrap(wrapped);
  if (term.is_none()) return CLAUSE_BAD_TERM;
  if (!overlaps(type_of(term), type)) return CLAUSE_WRONG_TYPE;
  const std::optional<Value> value = read(term);
  if (!value) return refusal;
  *out = *value;
  return CLAUSE_OK;
}

template <typename Read>
CLAUSE_Status get_text(CLAUSE_Arena* arena, CLAUSE_Term term, Type type, const char** text, size_t* size,
                       Read read) {
  return get(arena, term, type, text, [&](Term source) -> std::optional<const char*> {
    const std::optional<std::string> found(read(source));
    if (!found) return std::nullopt;
    if (size != nullptr) *size = found->size();
    return arena->keep(*found);
  });
}

CLAUSE_Type public_type_of(Term term) {
  switch (type_of(term)) {
    case Type::kSmall:
    case Type::kBignum: return CLAUSE_INTEGER;
    case Type::kFloat: return CLAUSE_FLOAT;
    case Type::kBoolean:
    case Type::kOtherAtom: return CLAUSE_ATOM;
    case Type::kReference: return CLAUSE_REFERENCE;
    case Type::kFun: return CLAUSE_FUN;
    case Type::kPort: return CLAUSE_PORT;
    case Type::kPid: return CLAUSE_PID;
    case Type::kTuple: return CLAUSE_TUPLE;
    case Type::kNativeRecord: return CLAUSE_NATIVE_RECORD;
    case Type::kMap: return CLAUSE_MAP;
    case Type::kNil: return CLAUSE_NIL;
    case Type::kCons: return CLAUSE_CONS;
    case Type::kBits: return is_binary(term) ? CLAUSE_BINARY : CLAUSE_BITSTRING;
    default: return CLAUSE_NO_TERM;
  }
}

}  // namespace

CLAUSE_Type CLAUSE_type_v1(CLAUSE_Arena* arena, CLAUSE_Term term) {
  return is_usable(arena) ? public_type_of(arena->unwrap(term)) : CLAUSE_NO_TERM;
}

CLAUSE_Status CLAUSE_compare_v1(CLAUSE_Arena* arena, CLAUSE_Term left, CLAUSE_Term right, int* order) {
  const auto compare = [&](Term first) {
    const Term second = arena->unwrap(right);
    return second.is_none() ? std::nullopt : std::optional(compare_terms(first, second));
  };
  return get(arena, left, Type::kAny, order, compare, CLAUSE_BAD_TERM);
}

CLAUSE_Status CLAUSE_get_int64_v1(CLAUSE_Arena* arena, CLAUSE_Term term, int64_t* value) {
  return get(arena, term, Type::kInteger, value, to_int64, CLAUSE_OUT_OF_RANGE);
}

CLAUSE_Status CLAUSE_get_uint64_v1(CLAUSE_Arena* arena, CLAUSE_Term term, uint64_t* value) {
  return get(arena, term, Type::kInteger, value, to_uint64, CLAUSE_OUT_OF_RANGE);
}

CLAUSE_Status CLAUSE_get_float_v1(CLAUSE_Arena* arena, CLAUSE_Term term, double* value) {
  return get(arena, term, Type::kFloat, value, [](Term number) { return number.as_float(); });
}

CLAUSE_Status CLAUSE_get_pid_v1(CLAUSE_Arena* arena, CLAUSE_Term term, uint64_t* number) {
  return get(arena, term, Type::kPid, number, [](Term pid) { return pid.identity(); });
}

CLAUSE_Status CLAUSE_get_size_v1(CLAUSE_Arena* arena, CLAUSE_Term term, size_t* size) {
  return get(arena, term, Type::kTuple | Type::kList | Type::kMap, size, [](Term whole) {
    if (whole.is_list()) return list_length(whole);
    return std::optional(whole.is_tuple() ? whole.as_tuple().size() : map_size(whole));
  });
}

CLAUSE_Status CLAUSE_get_binary_v1(CLAUSE_Arena* arena, CLAUSE_Term term, const void** bytes, size_t* size) {
  if (size == nullptr) return CLAUSE_BAD_ARGUMENT;
  return get(arena, term, Type::kBits, bytes, [&](Term bits) -> std::optional<const void*> {
    if (!is_binary(bits)) return std::nullopt;
    *size = byte_size(bits);
    if (bit_address(bits) % 8 != 0) return arena->keep(BinaryBytes(bits).view());
    return byte_at(bit_address(bits));
  });
}

CLAUSE_Status CLAUSE_get_atom_v1(CLAUSE_Arena* arena, CLAUSE_Term term, const char** name, size_t* size) {
  return get_text(arena, term, Type::kAtom, name, size, atom_name);
}

CLAUSE_Status CLAUSE_get_string_v1(CLAUSE_Arena* arena, CLAUSE_Term term, const char** text, size_t* size) {
  return get_text(arena, term, Type::kList, text, size, string_to_utf8);
}

CLAUSE_Status CLAUSE_get_integer_v1(CLAUSE_Arena* arena, CLAUSE_Term term, int base, const char** digits,
                                    size_t* size) {
  if (base < kMinBase || base > kMaxBase) return CLAUSE_BAD_ARGUMENT;
  return get_text(arena, term, Type::kInteger, digits, size, [=](Term integer) {
    std::string text;
    append_integer(text, integer, base);
    return text;
  });
}

const char* CLAUSE_print_v1(CLAUSE_Arena* arena, CLAUSE_Term term) {
  const char* text = nullptr;
  get_text(arena, term, Type::kAny, &text, nullptr, [](Term any) { return print_term(any); });
  return text;
}
