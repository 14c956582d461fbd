// ETS tables under readers and writers on several workers.
#include "tests/executor/actors.h"

namespace clause {
namespace {

constexpr Term kTable = "shared"_atom;
constexpr int kKeys = 600;
constexpr int kRounds = 3000;
constexpr int kWriters = 3;
constexpr int kReaders = 3;

Actor::Outcome ets(Actor& self, Term name, std::same_as<Term> auto... arguments) {
  return self.call_in("ets"_atom, name, arguments...);
}

// Every object is {Key, Value, {Value}}, but for the counter. The keys below 0 are always there.
Term object(Actor& self, int key, int value) {
  return self.tuple(Term::small(key), Term::small(value), self.tuple(Term::small(value)));
}

Script write(Actor& self, int seed, Term parent) {
  for (int round = 0; round < kRounds; ++round) {
    const int key = (round * 7 + seed * 131) % kKeys;
    co_await ets(self, "insert"_atom, kTable,
                 self.list(object(self, key, round), object(self, -1 - key, round)));
    co_await ets(self, "delete"_atom, kTable, Term::small((key + 300) % kKeys));
    co_await ets(self, "update_counter"_atom, kTable, "counter"_atom, Term::small(1));
    co_await self.compute(100);
  }
  co_await self.send(parent, "done"_atom);
}

Script read(Actor& self, Term parent) {
  for (int round = 0; round < kRounds; ++round) {
    const Term found = co_await ets(self, "lookup"_atom, kTable, Term::small(-1 - round % kKeys));
    EXPECT_TRUE(found.is_cons() && found.head().as_tuple()[1] == found.head().as_tuple()[2].as_tuple()[0]);
    if (round % 100 == 0) {
      const Term head = self.tuple("$1"_atom, "$2"_atom, self.tuple("$2"_atom));
      const Term is_lasting = self.tuple("<"_atom, "$1"_atom, Term::small(0));
      const Term clause = self.tuple(head, self.list(is_lasting), self.list(boolean(true)));
      EXPECT_EQ(co_await ets(self, "select_count"_atom, kTable, self.list(clause)), Term::small(kKeys));
    }
    co_await self.compute(100);
  }
  co_await self.send(parent, "done"_atom);
}

class Tables : public testing::TestWithParam<std::size_t> {
 protected:
  Stage stage{{.schedulers = GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(Ets, Tables, testing::Values(1, 4), testing::PrintToStringParamName());

TEST_P(Tables, ReadersSeeWholeObjectsAndNoUpdateIsLost) {
  stage.run([](Actor& main) -> Script {
    for (const Term type : {"set"_atom, "ordered_set"_atom}) {
      co_await ets(main, "new"_atom, kTable, main.list(type, "public"_atom, "named_table"_atom));
      co_await ets(main, "insert"_atom, kTable, main.tuple("counter"_atom, Term::small(0)));
      for (int key = 0; key < kKeys; ++key)
        co_await ets(main, "insert"_atom, kTable, object(main, -1 - key, 0));
      const Term parent = main.pid();
      for (int i = 0; i < kWriters; ++i)
        co_await main.spawn([=](Actor& self) { return write(self, i, parent); });
      for (int i = 0; i < kReaders; ++i) co_await main.spawn([=](Actor& self) { return read(self, parent); });
      for (int i = 0; i < kWriters + kReaders; ++i) EXPECT_EQ(co_await main.receive(), "done"_atom);
      EXPECT_EQ(co_await ets(main, "lookup_element"_atom, kTable, "counter"_atom, Term::small(2)),
                Term::small(std::int64_t{kWriters} * kRounds));
      co_await ets(main, "delete"_atom, kTable);
    }
  });
}

TEST_P(Tables, ATableThatIsEndingIsNeverSeenEmpty) {
  stage.run([](Actor& main) -> Script {
    for (int round = 0; round < 200; ++round) {
      co_await main.spawn([parent = main.pid()](Actor& self) -> Script {
        const Term table = co_await ets(self, "new"_atom, kTable, self.list("public"_atom));
        co_await ets(self, "insert"_atom, table, object(self, 1, 1));
        co_await self.send(parent, table);
      });
      co_await main.call("put"_atom, kTable, co_await main.receive());
      Term answer = boolean(true);
      while (answer == boolean(true)) {
        co_await main.compute(100);
        answer = co_await ets(main, "member"_atom, co_await main.call("get"_atom, kTable), Term::small(1));
      }
      EXPECT_EQ(answer, "badarg"_atom);
    }
  });
}

}  // namespace
}  // namespace clause
