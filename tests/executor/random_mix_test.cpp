// A crowd of processes that spawn, send, link, monitor, kill and time out at random.
//
// All that one member sends another carries the next number for that pair, whether it goes as a message,
// through an alias or as an exit signal. So a gap or a repeat shows a loss, a double or a wrong order.
// The seed fixes each member's choices; the interleaving is the executor's.
#include <map>
#include <random>
#include <set>

#include "tests/executor/actors.h"

namespace clause {
namespace {

constexpr std::size_t kElders = 5;  // they trap exits and are never killed, so they must get everything
constexpr std::size_t kMembers = 150;
constexpr int kElderSteps = 1500;
constexpr int kMaxSteps = 300;

struct Member {
  // Set by the member itself, the pid last.
  bool traps_exits = false;
  Word open_alias = 0;
  Word closed_alias = 0;
  std::atomic<Term> pid = Term::none();
  // Set by its parent.
  std::atomic<Term> spawned = Term::none();

  // The rest is its own until the run is over.
  std::mt19937 random{0};                       // NOLINT(bugprone-random-generator-seed): Crowd seeds it
  std::map<Word, std::int64_t> sent, received;  // by the other's pid
  std::map<Word, Term> monitors;                // by reference
  std::set<Word> links;                         // those that it made, which only it removes
  std::set<Word> exited, ended;                 // told by a link, and told in any way
};

class Crowd {
 public:
  explicit Crowd(unsigned seed) {
    for (std::size_t i = 0; i < kMembers; ++i) members_[i].random.seed(seed * kMembers + i);
  }

  Script lead(Actor& self) {
    leader_ = self.pid();
    for (std::size_t i = 0; i < kElders; ++i) members_[i].spawned = co_await self.spawn(body(i));
    for (std::size_t i = 0; i < kElders; ++i) EXPECT_EQ(co_await self.receive(), "done"_atom);
    // A parent comes before its child, so each is known by the time that it is reached.
    for (std::size_t i = kElders; i < size(); ++i) {
      while (co_await self.call("is_process_alive"_atom, members_[i].spawned.load()) == boolean(true)) {
        co_await self.receive(Term::small(1));
      }
    }
    for (std::size_t i = 0; i < kElders; ++i) {
      co_await self.send(members_[i].pid, "stop"_atom);
      EXPECT_EQ(co_await self.receive(), "stopped"_atom);
    }
  }

  void check_totals() {
    EXPECT_GT(size(), 10 * kElders);
    for (std::size_t i = 0; i < size(); ++i) {
      Member& receiver = members_[i];
      for (std::size_t j = 0; j < size(); ++j) {
        const Word from = members_[j].spawned.load().word();
        if (i >= kElders && !receiver.ended.contains(from)) continue;
        EXPECT_EQ(receiver.received[from], members_[j].sent[receiver.spawned.load().word()])
            << j << " to " << i;
      }
      if (i >= kElders) continue;
      for (const auto& [reference, target] : receiver.monitors) EXPECT_TRUE(is_elder(target)) << "no 'DOWN'";
      for (const Word other : receiver.links) EXPECT_TRUE(is_elder(Term::from_word(other))) << "no 'EXIT'";
    }
  }

 private:
  std::size_t size() const { return std::min(next_.load(), kMembers); }

  bool is_elder(Term pid) const {
    return std::any_of(members_.begin(), members_.begin() + kElders,
                       [=](const Member& elder) { return elder.pid.load() == pid; });
  }

  Actor::Body body(std::size_t index) {
    return [this, index](Actor& self) { return live(self, members_[index], index < kElders); };
  }

  Script live(Actor& self, Member& me, bool as_elder) {
    me.traps_exits = as_elder || me.random() % 2 == 0;
    co_await self.call("process_flag"_atom, "trap_exit"_atom, boolean(me.traps_exits));
    me.open_alias = (co_await self.call("alias"_atom)).reference_number();
    me.closed_alias = (co_await self.call("alias"_atom)).reference_number();
    co_await self.call("unalias"_atom, make_reference(self.process().heap, me.closed_alias));
    me.pid = self.pid();

    for (auto steps = as_elder ? kElderSteps : me.random() % kMaxSteps; steps != 0; --steps) {
      co_await self.compute(me.random() % 200);
      // Mostly an elder or one of the newest, which may still be alive.
      const std::size_t count = size();
      Member& other =
          members_[me.random() % 3 == 0 ? me.random() % kElders
                                        : count - 1 - me.random() % std::min<std::size_t>(count, 12)];
      const Term pid = other.pid;
      const auto choice = me.random() % 100;
      if (choice < 30 || pid.is_none()) {
        Term message = co_await self.receive(Term::small(choice == 0 ? 1 : 0));
        for (; message != "timeout"_atom; message = co_await self.receive(Term::small(0))) note(me, message);
      } else if (choice < 75) {
        co_await send_numbered(self, me, other);
        ++me.sent[pid.word()];
      } else if (choice < 78) {
        co_await self.send(make_reference(self.process().heap, other.closed_alias), "undeliverable"_atom);
      } else if (choice < 85 && &other != &me) {
        me.monitors[(co_await self.call("monitor"_atom, "process"_atom, pid)).reference_number()] = pid;
      } else if (choice < 88 && !me.monitors.empty()) {
        const Word reference = me.monitors.extract(me.monitors.begin()).key();
        co_await self.call("demonitor"_atom, make_reference(self.process().heap, reference),
                           self.list("flush"_atom));
      } else if (choice < 92 && &other > &me) {
        const bool unlinks = me.links.erase(pid.word()) != 0;
        if (!unlinks) me.links.insert(pid.word());
        co_await self.call(unlinks ? "unlink"_atom : "link"_atom, pid);
      } else if (choice < 95) {
        co_await self.call("process_info"_atom, pid, "message_queue_len"_atom);
      } else if (choice < 99) {
        const std::size_t child = next_++;
        if (child < kMembers) members_[child].spawned = co_await self.spawn(body(child));
      } else if (&other >= &members_[kElders]) {
        co_await self.call("exit"_atom, pid, "kill"_atom);
        EXPECT_EQ(co_await self.call("is_process_alive"_atom, pid), boolean(false));
      }
    }
    if (!as_elder) co_return;

    co_await self.send(leader_, "done"_atom);
    for (Term message; (message = co_await self.receive(kForever)) != "stop"_atom;) note(me, message);
    co_await self.send(leader_, "stopped"_atom);
    co_await self.receive(kForever);
  }

  // {From, Number, Padding}, where the padding is Number some times over.
  static Actor::Outcome send_numbered(Actor& self, Member& me, const Member& other) {
    Heap& heap = self.process().heap;
    const Term pid = other.pid;
    const Term number = Term::small(me.sent[pid.word()]);
    const Term message =
        self.tuple(self.pid(), number, list_from(heap, std::vector(me.random() % 20, number)));
    const auto way = me.random() % 4;
    if (way == 0 && other.traps_exits) return self.call("exit"_atom, pid, message);
    return self.send(way == 1 ? make_reference(heap, other.open_alias) : pid, message);
  }

  static void note(Member& me, Term message) {
    ASSERT_TRUE(message.is_tuple()) << print_term(message);
    const std::span<const Term> parts = message.as_tuple();
    if (parts[0] == "DOWN"_atom) {
      EXPECT_EQ(me.monitors.erase(parts[1].reference_number()), 1U) << print_term(message);
      me.ended.insert(parts[3].word());
    } else if (parts[0] != "EXIT"_atom) {
      note_numbered(me, parts);
    } else if (parts[2].is_tuple()) {
      note_numbered(me, parts[2].as_tuple());
    } else {
      EXPECT_TRUE(parts[2] == "noproc"_atom || me.exited.insert(parts[1].word()).second)
          << print_term(message);
      me.links.erase(parts[1].word());
      me.ended.insert(parts[1].word());
    }
  }

  static void note_numbered(Member& me, std::span<const Term> parts) {
    EXPECT_FALSE(me.ended.contains(parts[0].word())) << "a signal came after its sender's end";
    EXPECT_EQ(parts[1].as_small(), me.received[parts[0].word()]++);
    for (Term padding = parts[2]; padding.is_cons(); padding = padding.tail())
      EXPECT_EQ(padding.head(), parts[1]);
  }

  Term leader_ = Term::none();
  std::array<Member, kMembers> members_;
  std::atomic<std::size_t> next_ = kElders;
};

class RandomMix : public testing::TestWithParam<std::size_t> {};

TEST_P(RandomMix, KeepsOrderAndDeliversEverythingOnce) {
  for (unsigned seed = 1; seed <= 2 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const auto crowd = std::make_unique<Crowd>(seed);
    Stage stage({.schedulers = GetParam(), .stress = seed % 2 == 0});
    EXPECT_EQ(stage.run([&](Actor& self) { return crowd->lead(self); }), 0);
    crowd->check_totals();
  }
}

INSTANTIATE_TEST_SUITE_P(Workers, RandomMix, testing::Values(1, 2, 4, 16), testing::PrintToStringParamName());

}  // namespace
}  // namespace clause
