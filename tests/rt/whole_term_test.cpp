// What acts on a term of any sort: comparing, hashing and copying. And tuples and native records.
#include "rt/heap/literals.h"
#include "rt/term/compare.h"
#include "rt/term/copy.h"
#include "rt/term/hash.h"
#include "rt/term/map.h"
#include "rt/term/native_record.h"
#include "rt/term/number.h"
#include "rt/term/portable_hash.h"
#include "tests/rt/printed_calls.h"

namespace clause {
namespace {

constexpr Term kErlang = "erlang"_atom;

class Terms : public PrintedCalls {
 protected:
  Term real(double value) { return make_float(heap, value); }
  Term map(Term key, Term value) { return map_put(heap, empty_map(heap), key, value); }

  // From each of 1 to 40.
  Term large_map(Term value) {
    Term result = empty_map(heap);
    for (int key = 1; key <= 40; ++key) result = map_put(heap, result, term(key), value);
    return result;
  }

  Term record(Term name, bool is_exported, Term value) {
    const Term definition = make_record_definition(heap, "m"_atom, name, is_exported, std::array{"x"_atom});
    return make_native_record(heap, definition, {&value, 1});
  }

  std::vector<Term> ascending_terms() {
    const Term big = parse_integer(heap, "100000000000000000000");
    return {arithmetic::negate(heap, big),
            real(-1.5),
            term(0),
            real(0x1p53),
            term((std::int64_t{1} << 53) + 1),
            big,
            real(1e30),
            "abcde"_atom,
            "abcdf"_atom,
            "false"_atom,
            make_reference(heap, 1),
            Term::port(1),
            Term::pid(1),
            tuple(),
            tuple(9),
            tuple(1, 2),
            record("a"_atom, false, term(2)),
            record("a"_atom, true, term(1)),
            record("b"_atom, false, term(0)),
            empty_map(heap),
            map(term(2), term(9)),
            map(real(1), term(0)),
            large_map(term(1)),
            map_put(heap, large_map(term(1)), term(40), term(2)),
            map_put(heap, large_map(term(0)), term(1), term(2)),
            list(),
            cons(heap, term(1), term(2)),
            list(1),
            list(1, 0),
            term(""),
            term("a"),
            unaligned(term(std::string(70, 'a'))),
            term(std::string(71, 'a')),
            term("b")};
  }
};

TEST_F(Terms, AreInOtpsOrderAndEqualOnlyTheirCopies) {
  const std::vector<Term> terms = ascending_terms();
  for (std::size_t i = 0; i < terms.size(); ++i) {
    for (std::size_t j = 0; j < terms.size(); ++j) {
      SCOPED_TRACE(print_term(list(terms[i], terms[j])));
      const Term copy = copy_term(terms[j], heap);
      EXPECT_EQ(compare_terms(terms[i], copy) <=> 0, i <=> j);
      EXPECT_EQ(exactly_equal(terms[i], copy), i == j);
      EXPECT_EQ(loosely_equal(terms[i], copy), i == j);
      EXPECT_EQ(hash_term(terms[i]) == hash_term(copy), i == j);
    }
  }
}

TEST_F(Terms, OnlyKeysAndExactEqualityTellFloatsFromIntegers) {
  EXPECT_TRUE(loosely_equal(large_map(term(1)), large_map(real(1))));
  EXPECT_FALSE(exactly_equal(large_map(term(1)), large_map(real(1))));
  EXPECT_FALSE(loosely_equal(map(term(1), term(0)), map(real(1), term(0))));
  EXPECT_LT(compare_keys(term(2), real(1)), 0);
  EXPECT_TRUE(loosely_equal(real(0.0), real(-0.0)));
  EXPECT_LT(compare_keys(real(-0.0), real(0.0)), 0);
  EXPECT_EQ(call(kErlang, "max"_atom, 1, real(1)), "1");
}

TEST_F(Terms, MayBeAMillionDeep) {
  Term deep = term(0);
  for (int i = 0; i < 340'000; ++i) deep = tuple(list(map(term(1), deep)), i);
  Heap other;
  const Term copy = copy_term(deep, other);
  EXPECT_TRUE(exactly_equal(deep, copy));
  EXPECT_EQ(compare_terms(deep, copy), 0);
  EXPECT_EQ(hash_term(deep), hash_term(copy));
  EXPECT_EQ(phash(deep), phash(copy));
}

TEST_F(Terms, CopiesOutliveTheirSourceAndShareBuffersAndLiterals) {
  const std::string text(100, 'x');
  const Term literal = make_literal(tuple(unaligned(term(text))));
  Term copy = Term::none();
  {
    Heap source;
    const Term binary = make_binary(source, text);
    copy = copy_term(tuple_of(source, binary, slice_binary(source, binary, 1, 2), literal), heap);
    EXPECT_EQ(bit_address(copy.as_tuple()[0]), bit_address(binary));
  }
  EXPECT_TRUE(exactly_equal(copy, tuple(text, "xx", tuple(text))));
  EXPECT_EQ(copy.as_tuple()[2], literal);
  EXPECT_FALSE(is_literal(copy));
  EXPECT_TRUE(is_literal(literal));
  EXPECT_TRUE(bits_object(literal.as_tuple()[0]).owner.is_nil());
  EXPECT_EQ(make_literal(copy).as_tuple()[2], literal);
}

TEST_F(Terms, PortableHashesHaveOtpsValues) {
  const auto expect_hashes = [](Term hashed, std::uint32_t older, std::uint32_t newer) {
    EXPECT_EQ(phash(hashed) + 1, older) << print_term(hashed);
    EXPECT_EQ(phash2(hashed), newer) << print_term(hashed);
  };
  expect_hashes("é"_atom, 234, 233);
  expect_hashes(term(-5), 4105959050, 517668864);
  expect_hashes(apply(kErlang, "bsl"_atom, 1, 64), 2788898428, 2519041713);
  expect_hashes(real(1.5), 1073217537, 2023646235);
  expect_hashes(string("hello"), 2340352116, 753008767);
  expect_hashes(cons(heap, "a"_atom, cons(heap, term(1), term(2))), 419290717, 3335787080);
  expect_hashes(tuple("a"_atom, list()), 4027749775, 475258904);
  expect_hashes(term("a binary of some length"), 1118336365, 1757809516);
  expect_hashes(map_put(heap, map("a"_atom, term(1)), "b"_atom, map(term(1), term(2))), 4170432245,
                3901991633);
  expect_hashes(large_map(term(0)), 2653783909, 2385343297);
  EXPECT_EQ(call(kErlang, "phash2"_atom, 1, 0), "error:badarg");
}

TEST_F(Terms, TuplePositionsCountFromOne) {
  EXPECT_EQ(call(kErlang, "element"_atom, 0, tuple(1)), "error:badarg");
  EXPECT_EQ(call(kErlang, "setelement"_atom, 2, tuple(1, 2), 3), "{1,3}");
  EXPECT_EQ(call(kErlang, "insert_element"_atom, 2, tuple(1), 2), "{1,2}");
  EXPECT_EQ(call(kErlang, "insert_element"_atom, 3, tuple(1), 2), "error:badarg");
  EXPECT_EQ(call(kErlang, "delete_element"_atom, 1, tuple(1, 2)), "{2}");
  EXPECT_EQ(call(kErlang, "make_tuple"_atom, 2, 0, list(tuple(1, 1), tuple(1, 2))), "{2,0}");
  EXPECT_EQ(call(kErlang, "make_tuple"_atom, 1 << 24, 0), "error:badarg");
}

TEST_F(Terms, APrivateRecordShowsItsFieldsOnlyToItsModule) {
  const Term hidden = record("a"_atom, false, term(1));
  const Term m = "m"_atom;
  const Term a = "a"_atom;
  const Term other = "other"_atom;
  EXPECT_EQ(call(kInternalModule, "record_get"_atom, m, m, a, hidden, "x"_atom), "1");
  EXPECT_EQ(call(kInternalModule, "record_get"_atom, m, m, a, hidden, "y"_atom),
            "error:{badfield,{{m,a},y}}");
  EXPECT_EQ(call(kInternalModule, "record_get"_atom, other, m, a, hidden, "x"_atom),
            "error:" + print_term(tuple("badrecord"_atom, hidden)));
  EXPECT_EQ(call(kInternalModule, "record_matches"_atom, other, m, a, hidden, boolean(false)), "true");
  EXPECT_EQ(call(kInternalModule, "record_matches"_atom, other, m, a, hidden, boolean(true)), "false");
}

TEST_F(Terms, TheModuleRecordsMakesAndChangesRecords) {
  const Term options = map("is_exported"_atom, boolean(true));
  const Term field = tuple("x"_atom, 1);
  const Term made = apply("records"_atom, "create"_atom, "m"_atom, "a"_atom, list(field), options);
  EXPECT_TRUE(
      exactly_equal(apply("records"_atom, "update"_atom, made, "m"_atom, "a"_atom, map("x"_atom, term(2))),
                    record("a"_atom, true, term(2))));
  EXPECT_EQ(call("records"_atom, "create"_atom, "m"_atom, "a"_atom, list(field, field), options),
            "error:badarg");
  EXPECT_EQ(call(kErlang, "is_record"_atom, made, "m"_atom, "a"_atom), "true");
  EXPECT_EQ(call(kErlang, "is_record"_atom, made, "a"_atom, 2), "false");
}

}  // namespace
}  // namespace clause
