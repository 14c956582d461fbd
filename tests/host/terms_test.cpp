// Making and reading terms through clause.h, and what it refuses.
#include <cmath>
#include <limits>

#include "tests/host/host.h"

namespace {

TEST(HostTerms, ErlangSeesWhatTheHostMade) {
  Host host(R"(is_expected(Term) ->
    Term =:= {-9223372036854775808, 18446744073709551615, -16#FFFFFFFFFFFFFFFFFFFF, 0.5, 'é x', <<1, 0, 2>>,
              "añ€", [], [1 | 2], {}, #{a => 3, b => 2}}.)");
  CLAUSE_Arena* const arena = host.arena;
  const CLAUSE_Term keys[] = {host.atom("a"), host.atom("b"), host.atom("a")};
  const CLAUSE_Term values[] = {host.integer(1), host.integer(2), host.integer(3)};
  const CLAUSE_Term parts[] = {host.integer(std::numeric_limits<int64_t>::min()),
                               CLAUSE_make_uint64_v1(arena, std::numeric_limits<uint64_t>::max()),
                               CLAUSE_make_integer_v1(arena, "-ffffffffffffffffffff", 16),
                               CLAUSE_make_float_v1(arena, 0.5),
                               host.atom("é x"),
                               CLAUSE_make_binary_v1(arena, "\1\0\2", 3),
                               CLAUSE_make_string_v1(arena, "añ€", 6),
                               CLAUSE_make_list_v1(arena, nullptr, 0),
                               CLAUSE_make_cons_v1(arena, values[0], values[1]),
                               CLAUSE_make_tuple_v1(arena, nullptr, 0),
                               CLAUSE_make_map_v1(arena, keys, values, 3)};
  EXPECT_EQ(host.print(host.call("is_expected", {CLAUSE_make_tuple_v1(arena, parts, std::size(parts))})),
            "true");
}

TEST(HostTerms, Types) {
  Host host(
      "all() -> {1, 1 bsl 70, 1.0, true, make_ref(), fun all/0, self(), {}, #{}, [], [1], <<1>>, <<1:1>>}.");
  const CLAUSE_Term all = host.call("all");
  std::vector<CLAUSE_Type> types(14);
  for (size_t i = 0; i < types.size(); ++i)
    types[i] = CLAUSE_type_v1(host.arena, CLAUSE_element_v1(host.arena, all, i));
  EXPECT_EQ(types, (std::vector{CLAUSE_INTEGER, CLAUSE_INTEGER, CLAUSE_FLOAT, CLAUSE_ATOM, CLAUSE_REFERENCE,
                                CLAUSE_FUN, CLAUSE_PID, CLAUSE_TUPLE, CLAUSE_MAP, CLAUSE_NIL, CLAUSE_CONS,
                                CLAUSE_BINARY, CLAUSE_BITSTRING, CLAUSE_NO_TERM}));
}

TEST(HostTerms, ReadsNumbers) {
  Host host("power(N) -> 1 bsl N.  half() -> 0.5.");
  const CLAUSE_Term large = host.call("power", {host.integer(63)});
  int64_t value = 7;
  uint64_t magnitude = 0;
  EXPECT_EQ(CLAUSE_get_int64_v1(host.arena, large, &value), CLAUSE_OUT_OF_RANGE);
  EXPECT_EQ(CLAUSE_get_int64_v1(host.arena, host.call("half"), &value), CLAUSE_WRONG_TYPE);
  EXPECT_EQ(value, 7);
  EXPECT_EQ(CLAUSE_get_uint64_v1(host.arena, host.integer(-1), &magnitude), CLAUSE_OUT_OF_RANGE);
  EXPECT_EQ(CLAUSE_get_uint64_v1(host.arena, large, &magnitude), CLAUSE_OK);
  EXPECT_EQ(magnitude, uint64_t{1} << 63);

  const char* digits = nullptr;
  EXPECT_EQ(CLAUSE_get_integer_v1(host.arena, host.call("power", {host.integer(100)}), 10, &digits, nullptr),
            CLAUSE_OK);
  EXPECT_STREQ(digits, "1267650600228229401496703205376");
  EXPECT_EQ(CLAUSE_get_integer_v1(host.arena, large, 37, &digits, nullptr), CLAUSE_BAD_ARGUMENT);

  double real = 0;
  EXPECT_EQ(CLAUSE_get_float_v1(host.arena, host.call("half"), &real), CLAUSE_OK);
  EXPECT_EQ(real, 0.5);
  int order = 0;
  EXPECT_EQ(CLAUSE_compare_v1(host.arena, host.call("half"), large, &order), CLAUSE_OK);
  EXPECT_LT(order, 0);
  EXPECT_EQ(CLAUSE_compare_v1(host.arena, large, {}, &order), CLAUSE_BAD_TERM);
}

TEST(HostTerms, ReadsTextAndBytes) {
  Host host(R"(string() -> [$a, 0, 8364].  bits() -> <<1:9>>.
               shifted(N) -> <<_:3, Rest/binary>> = <<0:3, (binary:copy(<<"ab">>, N))/binary>>, Rest.)");
  const char* text = nullptr;
  size_t size = 0;
  ASSERT_EQ(CLAUSE_get_string_v1(host.arena, host.call("string"), &text, &size), CLAUSE_OK);
  EXPECT_EQ(std::string(text, size + 1), std::string("a\0€\0", 6));
  ASSERT_EQ(CLAUSE_get_atom_v1(host.arena, host.atom("é x"), &text, nullptr), CLAUSE_OK);
  EXPECT_STREQ(text, "é x");
  const CLAUSE_Term improper = CLAUSE_make_cons_v1(host.arena, host.integer(1), host.integer(2));
  EXPECT_EQ(CLAUSE_get_string_v1(host.arena, improper, &text, &size), CLAUSE_WRONG_TYPE);
  EXPECT_EQ(CLAUSE_get_size_v1(host.arena, improper, &size), CLAUSE_WRONG_TYPE);

  const void* bytes = nullptr;
  EXPECT_EQ(CLAUSE_get_binary_v1(host.arena, host.call("bits"), &bytes, &size), CLAUSE_WRONG_TYPE);
  for (std::string expected = "ab"; expected.size() < 1000; expected += expected) {
    const CLAUSE_Term binary = host.call("shifted", {host.integer(std::ssize(expected) / 2)});
    ASSERT_EQ(CLAUSE_get_binary_v1(host.arena, binary, &bytes, &size), CLAUSE_OK);
    EXPECT_EQ(std::string(static_cast<const char*>(bytes), size), expected);
  }
}

TEST(HostTerms, ReadsListsAndMaps) {
  Host host("squares(N) -> #{K => K * K || K <- lists:seq(1, N)}.");
  CLAUSE_Arena* const arena = host.arena;
  const CLAUSE_Term map = host.call("squares", {host.integer(100)});
  const CLAUSE_Term pairs = CLAUSE_map_to_list_v1(arena, map);
  for (const CLAUSE_Term whole : {map, pairs}) {
    size_t size = 0;
    EXPECT_EQ(CLAUSE_get_size_v1(arena, whole, &size), CLAUSE_OK);
    EXPECT_EQ(size, 100);
  }
  EXPECT_EQ(host.print(CLAUSE_head_v1(arena, CLAUSE_tail_v1(arena, pairs))), "{2,4}");
  EXPECT_EQ(host.print(CLAUSE_map_get_v1(arena, map, host.integer(12))), "144");
  EXPECT_EQ(host.print(CLAUSE_map_get_v1(arena, map, host.integer(0))), "no term");
}

TEST(HostTerms, WhatCannotBeMadeIsNoTerm) {
  Host host;
  CLAUSE_Arena* const arena = host.arena;
  const CLAUSE_Term one = host.integer(1);
  const CLAUSE_Term spoilt[] = {one, {}};
  for (const CLAUSE_Term term : {
           CLAUSE_make_float_v1(arena, NAN),
           CLAUSE_make_integer_v1(arena, "12x", 10),
           CLAUSE_make_integer_v1(arena, "1", 1),
           CLAUSE_make_integer_v1(arena, nullptr, 10),
           host.atom(nullptr),
           host.atom("\xFF"),
           host.atom(std::string(256, 'a').c_str()),
           CLAUSE_make_string_v1(arena, "\xC3", 1),
           CLAUSE_make_binary_v1(arena, nullptr, 1),
           CLAUSE_make_list_v1(arena, nullptr, 1),
           CLAUSE_make_list_v1(arena, spoilt, 2),
           CLAUSE_make_tuple_v1(arena, spoilt, 2),
           CLAUSE_make_map_v1(arena, spoilt, spoilt + 1, 1),
           CLAUSE_make_cons_v1(arena, one, {}),
           CLAUSE_make_int64_v1(nullptr, 1),
           CLAUSE_element_v1(arena, one, 0),
           CLAUSE_head_v1(arena, one),
           CLAUSE_tail_v1(arena, one),
           CLAUSE_map_get_v1(arena, one, one),
           CLAUSE_map_to_list_v1(arena, one),
       }) {
    EXPECT_TRUE(term.word == 0 && term.owner == 0) << host.print(term);
  }
}

TEST(HostTerms, StaleAndForeignTermsAreRefused) {
  Host host("same(X) -> X.");
  CLAUSE_Arena* const other = CLAUSE_create_arena_v1(host.runtime);
  const CLAUSE_Term foreign = CLAUSE_make_string_v1(other, "abc", 3);
  EXPECT_EQ(host.invoke("same", {foreign}), CLAUSE_BAD_TERM);
  const CLAUSE_Term copy = CLAUSE_copy_v1(host.arena, other, foreign);
  CLAUSE_destroy_arena_v1(other);
  EXPECT_EQ(host.print(host.call("same", {copy})), "\"abc\"");

  CLAUSE_clear_arena_v1(host.arena);
  size_t size = 0;
  EXPECT_EQ(CLAUSE_get_size_v1(host.arena, copy, &size), CLAUSE_BAD_TERM);
  EXPECT_EQ(host.invoke("same", {copy}), CLAUSE_BAD_TERM);
}

TEST(HostTerms, OnlyPlainDataGoesToAnotherRuntime) {
  Host first(R"(data() -> #{a => [1.5, <<"x">>]}.  pid() -> self().  ref() -> {[make_ref()]}.
                constant_fun() -> [#{f => fun data/0}].)");
  Host second("pid() -> self().");
  const auto carry = [&](const char* name) {
    return second.print(CLAUSE_copy_v1(second.arena, first.arena, first.call(name)));
  };
  EXPECT_EQ(carry("data"), first.print(first.call("data")));
  for (const char* name : {"pid", "ref", "constant_fun"}) EXPECT_EQ(carry(name), "no term") << name;

  second.call("pid");
  const CLAUSE_Term pid = first.call("pid");
  uint64_t number = 0;
  ASSERT_EQ(CLAUSE_get_pid_v1(first.arena, pid, &number), CLAUSE_OK);
  EXPECT_EQ(first.print(CLAUSE_make_pid_v1(first.arena, number)), first.print(pid));
  EXPECT_EQ(first.print(CLAUSE_make_pid_v1(first.arena, number + 1000)), "no term");
  EXPECT_EQ(second.print(CLAUSE_make_pid_v1(second.arena, number)), "no term");
}

TEST(HostTerms, AnArenaThatOutlivesItsRuntimeRefusesEverything) {
  Host host("f() -> fun f/0.");
  const CLAUSE_Term fun = host.call("f");
  CLAUSE_destroy_runtime_v1(std::exchange(host.runtime, nullptr));
  EXPECT_EQ(host.print(fun), "no term");
  EXPECT_EQ(host.print(host.integer(1)), "no term");
  EXPECT_EQ(host.invoke("f"), CLAUSE_BAD_ARGUMENT);
}

}  // namespace
