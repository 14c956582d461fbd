// Scheduling, timers and shutdown, and races that a process held on its worker makes certain.
#include "tests/executor/actors.h"

namespace clause {
namespace {

using std::chrono::milliseconds;

// Keeps the worker, with no safepoint, until `is_over` or for as long as a test may take.
template <typename IsOver>
void hold_worker_until(IsOver is_over) {
  const Clock::time_point limit = Clock::now() + milliseconds(kPatience.as_small());
  while (!is_over() && Clock::now() < limit) std::this_thread::sleep_for(std::chrono::microseconds(50));
  EXPECT_TRUE(is_over());
}

Script idle(Actor& self) { co_await self.receive(kForever); }

Script spin(Actor& self) {
  while (true) co_await self.compute(100);
}

class Workers : public testing::TestWithParam<std::size_t> {
 protected:
  Stage stage{{.schedulers = GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(Executor, Workers, testing::Values(1, 2, 4, 16), testing::PrintToStringParamName());

// Long waits that a message ends leave their timers behind, among short ones that run out.
TEST_P(Workers, TimersAreNeverEarly) {
  constexpr int kSleepers = 12;
  stage.run([](Actor& main) -> Script {
    for (int i = 0; i < kSleepers; ++i) {
      co_await main.spawn([i, parent = main.pid()](Actor& self) -> Script {
        for (int round = 0; round < 8; ++round) {
          co_await self.spawn(
              [sleeper = self.pid()](Actor& waker) -> Script { co_await waker.send(sleeper, "wake"_atom); });
          for (Term first = Term::small(round % 2 == 0 ? 1 : 60'000);
               co_await self.receive(first) != "wake"_atom;) {
          }
          const int wait = 1 + (i + round) % 5;
          const Clock::time_point start = Clock::now();
          EXPECT_EQ(co_await self.receive(Term::small(wait)), "timeout"_atom);
          EXPECT_GE(Clock::now() - start, milliseconds(wait));
        }
        co_await self.send(parent, "done"_atom);
      });
    }
    for (int i = 0; i < kSleepers; ++i) EXPECT_EQ(co_await main.receive(), "done"_atom);
  });
}

TEST_P(Workers, ShutdownFreesProcessesInEveryState) {
  const int status = stage.run(
      [](Actor& main) -> Script {
        for (int i = 0; i < 4; ++i) {
          const Term spinner = co_await main.spawn(spin, main.list("link"_atom));
          co_await main.spawn(idle, main.list("monitor"_atom));
          co_await main.spawn([](Actor& self) -> Script { co_await self.receive(Term::small(3'600'000)); });
          co_await main.spawn([=](Actor& self) -> Script {
            while (true) {
              co_await self.send(spinner, self.tuple(self.pid()));
              co_await self.call("process_info"_atom, spinner, "heap_size"_atom);
            }
          });
        }
        co_await main.receive(Term::small(5));
        co_await main.spawn([](Actor& self) -> Script { co_await self.call("halt"_atom, Term::small(9)); });
        co_await main.receive();
      },
      true);
  EXPECT_EQ(status, 9);
  EXPECT_EQ(stage.runtime.processes().count(), 18U);
  stage.runtime.executor().release_processes();
  EXPECT_EQ(stage.runtime.processes().count(), 0U);

  EXPECT_EQ(stage.run([](Actor& main) -> Script { co_await main.receive(Term::small(1)); }), 0);
}

TEST_P(Workers, KillingTheMainProcessStopsTheKiller) {
  bool went_on = false;
  stage.run(
      [&](Actor& main) -> Script {
        co_await main.spawn([&, victim = main.pid()](Actor& self) -> Script {
          co_await self.call("exit"_atom, victim, "shutdown"_atom);
          went_on = true;
        });
        co_await main.receive();
      },
      true);
  EXPECT_FALSE(went_on);
}

TEST(OneWorker, LargeSendsUseUpTheSlice) {
  int sent = 0;
  int sent_before_switch = 0;
  Stage({.schedulers = 1}).run([&](Actor& main) -> Script {
    const Term other = co_await main.spawn([&](Actor& self) -> Script {
      sent_before_switch = sent;
      co_await self.receive();
    });
    for (sent = 1; sent <= 30; ++sent) {
      co_await main.send(other, list_from(main.process().heap, std::vector(20'000, Term::nil())));
      co_await main.compute(1);
    }
  });
  EXPECT_GT(sent_before_switch, 0);
  EXPECT_LT(sent_before_switch, 20);
}

class Race : public testing::Test {
 protected:
  void wait_until_held() {
    hold_worker_until([this] { return is_held.load(); });
  }
  void stay_until_wanted(Actor& self) {
    is_held = true;
    hold_worker_until([&] { return self.process().slot.needs_attention.load(); });
  }

  // Runs `victim`, linked to a process that is killed once the victim has called stay_until_wanted().
  void doom_by_link(const Actor::Body& victim) {
    stage.run([&](Actor& main) -> Script {
      partner = co_await main.spawn(idle);
      const Term pid = (co_await main.spawn(victim, main.list("monitor"_atom))).as_tuple()[0];
      wait_until_held();
      co_await main.call("exit"_atom, partner, "boom"_atom);
      EXPECT_EQ(co_await main.call("is_process_alive"_atom, pid), boolean(false));
      EXPECT_EQ((co_await main.receive(Term::small(0))).as_tuple()[4], "boom"_atom);
    });
  }

  Stage stage{{.schedulers = 3}};
  std::atomic<bool> is_held = false;
  Term partner = Term::none();
};

TEST_F(Race, InspectingTheMailOfAProcessAboutToWaitLosesNoWakeUp) {
  stage.run([&](Actor& main) -> Script {
    const Term pid = co_await main.spawn([&, parent = main.pid()](Actor& self) -> Script {
      const Actor::Outcome receiving = self.receive(kForever);
      stay_until_wanted(self);
      const Term message = co_await receiving;
      co_await self.send(parent, message);
    });
    wait_until_held();
    co_await main.send(pid, "hello"_atom);
    co_await main.call("process_info"_atom, pid, "message_queue_len"_atom);
    EXPECT_EQ(co_await main.receive(), "hello"_atom);
  });
}

TEST_F(Race, UnlinkDoesNotReturnOnceTheLinkHasDoomedTheCaller) {
  doom_by_link([&](Actor& self) -> Script {
    co_await self.call("link"_atom, partner);
    stay_until_wanted(self);
    co_await self.call("unlink"_atom, partner);
    ADD_FAILURE();
  });
}

TEST_F(Race, ADoomedProcessSendsNothing) {
  doom_by_link([&](Actor& self) -> Script {
    co_await self.call("link"_atom, partner);
    stay_until_wanted(self);
    co_await self.send(partner, "late"_atom);
    ADD_FAILURE();
  });
}

TEST_F(Race, ADoomedProcessReceivesNothing) {
  doom_by_link([&](Actor& self) -> Script {
    co_await self.call("link"_atom, partner);
    co_await self.call("monitor"_atom, "process"_atom, partner);
    stay_until_wanted(self);
    hold_worker_until([&] { return self.process().slot.has_mail.load(); });
    co_await self.receive();
    ADD_FAILURE();
  });
}

TEST_F(Race, AProcessThatIsNotAliveHasNoName) {
  std::atomic<bool> has_answered = false;
  stage.run([&](Actor& main) -> Script {
    const Term pid = co_await main.spawn([&](Actor& self) -> Script {
      co_await self.call("register"_atom, "name"_atom, self.pid());
      is_held = true;
      hold_worker_until([&] { return has_answered.load(); });
    });
    wait_until_held();
    co_await main.spawn([=](Actor& self) -> Script { co_await self.call("exit"_atom, pid, "kill"_atom); });
    hold_worker_until([&] { return !stage.runtime.signals().is_alive(pid); });
    const Actor::Outcome asking = main.call("is_process_alive"_atom, pid);
    EXPECT_FALSE(asking.await_ready());
    has_answered = true;
    EXPECT_EQ(co_await asking, boolean(false));
    EXPECT_EQ(co_await main.call("whereis"_atom, "name"_atom), "undefined"_atom);
  });
}

// An earlier watcher keeps its slot locked for a while, which stalls the end between two 'DOWN' messages.
TEST_F(Race, WhoeverSeesAnEndFindsItComplete) {
  std::atomic<bool> may_end = false;
  const auto has_ended = [&] { return stage.runtime.processes().count() == 2; };
  stage.run([&](Actor& main) -> Script {
    const Term pid = co_await main.spawn([&](Actor& /*self*/) -> Script {
      hold_worker_until([&] { return may_end.load(); });
      co_return;
    });
    co_await main.spawn([&, pid](Actor& self) -> Script {
      co_await self.call("monitor"_atom, "process"_atom, pid);
      {
        const Hold hold(self.process().slot.lock);
        is_held = true;
        hold_worker_until(has_ended);
        std::this_thread::sleep_for(milliseconds(20));
      }
      co_await self.receive();
      co_await self.receive(kForever);
    });
    wait_until_held();
    co_await main.call("monitor"_atom, "process"_atom, pid);
    may_end = true;
    hold_worker_until(has_ended);
    EXPECT_EQ(co_await main.call("is_process_alive"_atom, pid), boolean(false));
    EXPECT_NE(co_await main.receive(Term::small(0)), "timeout"_atom);
  });
}

TEST_F(Race, MutualKillsEndWithoutDeadlock) {
  std::array<std::atomic<Term>, 2> pids = {Term::none(), Term::none()};
  stage.run([&](Actor& main) -> Script {
    for (std::size_t i = 0; i < 2; ++i) {
      const auto duel = [&, i](Actor& self) -> Script {
        pids[i] = self.pid();
        hold_worker_until([&] { return pids[1 - i].load().is_pid(); });
        co_await self.call("exit"_atom, pids[1 - i].load(), "kill"_atom);
      };
      co_await main.spawn(duel, main.list("monitor"_atom));
    }
    for (int i = 0; i < 2; ++i) EXPECT_EQ((co_await main.receive()).as_tuple()[4], "killed"_atom);
  });
}

// Two of three workers are held, the second after it was keeping time.
TEST_F(Race, ATimerFiresWhileOtherWorkersAreHeld) {
  std::atomic<bool> has_fired = false;
  const auto hold = [&](Actor& /*self*/) -> Script {
    hold_worker_until([&] { return has_fired.load(); });
    co_return;
  };
  stage.run([&](Actor& main) -> Script {
    co_await main.spawn([&](Actor& self) -> Script {
      co_await self.receive(Term::small(30));
      has_fired = true;
    });
    co_await main.receive(Term::small(5));
    co_await main.spawn(hold);
    hold_worker_until([&] { return has_fired.load(); });
  });
}

TEST_F(Race, ShutdownFreesABlockedProcess) {
  stage.run([&](Actor& main) -> Script {
    const Term stuck = co_await main.spawn([&](Actor& self) -> Script {
      is_held = true;
      co_await Actor::Outcome{self, self.process().suspend(Unwinding::kBlocking)};
    });
    wait_until_held();
    co_await main.receive(Term::small(2));
    co_await main.spawn(
        [=](Actor& self) -> Script { co_await self.call("process_info"_atom, stuck, "links"_atom); });
    co_await main.receive(Term::small(2));
  });
  stage.runtime.executor().release_processes();
  EXPECT_EQ(stage.runtime.processes().count(), 0U);
}

}  // namespace
}  // namespace clause
