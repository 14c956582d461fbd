// The port core, behind a driver that is a test double.
#include "rt/port/port.h"

#include <future>

#include "rt/term/iolist.h"
#include "tests/executor/actors.h"

namespace clause {
namespace {

// What a test sets and sees of its driver.
struct Device {
  std::atomic<std::int64_t> available = 0;  // numbered messages that it may deliver, in all
  std::atomic<std::int64_t> delivered = 0;
  std::atomic<std::int64_t> most_in_one_task = 0;
  std::atomic<std::size_t> queued = 0;
  std::atomic<bool> drains = false;
  std::size_t message_bytes = 0;
  std::string calls;
};

class FakeDriver final : public Driver {
 public:
  explicit FakeDriver(Device& device) : device_(device) {}

  void start(PortCall& call) override {
    device_.calls += "start ";
    call.port().schedule();
  }

  void command(PortCall& call, Process& /*sender*/, Term data, std::size_t size) override {
    append_iodata(device_.calls, data);
    device_.queued += size;
    if (device_.calls.ends_with('!')) call.close("enospc"_atom);
  }

  Term control(PortCall& /*call*/, Process& /*caller*/, std::uint32_t operation, Term /*request*/) override {
    return operation == 0 ? Term::none() : Term::small(operation + 1);
  }

  void run(PortCall& call) override {
    if (device_.drains) device_.queued = 0;
    std::int64_t count = 0;
    for (; device_.delivered < device_.available && call.may_deliver(); ++count)
      call.send_to_owner(Term::small(device_.delivered++), device_.message_bytes);
    device_.most_in_one_task = std::max(device_.most_in_one_task.load(), count);
  }

  void close(PortCall& /*call*/) override { device_.calls += " close"; }
  std::size_t queued_bytes() const override { return device_.queued; }

 private:
  Device& device_;
};

Term open_fake(Actor& owner, Device& device, PortSettings settings = {}) {
  Process& process = owner.process();
  return open_port(process.runtime, *process.worker, process.pid, std::make_unique<FakeDriver>(device),
                   std::move(settings));
}

Term byte(Actor& self, char value) { return self.list(Term::small(value)); }

class Ports : public testing::TestWithParam<std::size_t> {
 protected:
  Device device;
  Stage stage{{.schedulers = GetParam(), .max_ports = 3}};
};

INSTANTIATE_TEST_SUITE_P(Executor, Ports, testing::Values(1, 2, 4), testing::PrintToStringParamName());

TEST_P(Ports, TheDriverSeesEachCallInOrder) {
  stage.run([&](Actor& main) -> Script {
    const Term port = open_fake(main, device);
    EXPECT_EQ(co_await main.call("port_command"_atom, port, byte(main, 'a')), boolean(true));
    co_await main.send(port, main.tuple(main.pid(), main.tuple("command"_atom, byte(main, 'b'))));
    EXPECT_EQ(co_await main.call("port_control"_atom, port, Term::small(4), Term::nil()), Term::small(5));
    EXPECT_EQ(co_await main.call("port_call"_atom, port, Term::small(6), "any"_atom), Term::small(7));
    EXPECT_EQ(co_await main.call("port_control"_atom, port, Term::small(0), Term::nil()), "badarg"_atom);
    EXPECT_EQ(co_await main.call("port_close"_atom, port), boolean(true));
    EXPECT_EQ(device.calls, "start ab close");
  });
  EXPECT_EQ(device.calls, "start ab close");
}

TEST_P(Ports, TheEndOfTheProgramClosesEveryPort) {
  stage.run([&](Actor& main) -> Script { co_await main.call("unlink"_atom, open_fake(main, device)); });
  EXPECT_EQ(device.calls, "start  close");
  EXPECT_EQ(stage.runtime.ports().count(), 0U);
}

TEST_P(Ports, ADriversErrorIsTheExitReason) {
  stage.run([&](Actor& main) -> Script {
    co_await main.call("process_flag"_atom, "trap_exit"_atom, boolean(true));
    const Term port = open_fake(main, device);
    co_await main.call("port_command"_atom, port, byte(main, '!'));
    EXPECT_EQ(print_term(co_await main.receive()), "{'EXIT'," + print_term(port) + ",enospc}");
  });
}

TEST_P(Ports, ADriverIsClosedBeforeItsOwnersEndIsHeardOf) {
  stage.run([&](Actor& main) -> Script {
    co_await main.call("process_flag"_atom, "trap_exit"_atom, boolean(true));
    co_await main.spawn(
        [&](Actor& owner) -> Script {
          open_fake(owner, device);
          co_return;
        },
        main.list("link"_atom));
    co_await main.receive();
    EXPECT_EQ(device.calls, "start  close");
  });
}

TEST_P(Ports, ForgedAndForeignWordsReachNoPort) {
  Device foreign_device;
  Stage other({.schedulers = 1});
  Process* const foreigner = other.runtime.processes().create();
  const Term foreign = open_port(other.runtime, other.runtime.executor().first_worker(), foreigner->pid,
                                 std::make_unique<FakeDriver>(foreign_device), {});
  stage.run([&](Actor& main) -> Script {
    const Term own = open_fake(main, device);
    for (const Term word : {foreign, Term::port(own.identity() + 1), Term::port(own.identity() + 32),
                            Term::port(own.identity() | Word{1} << 59)}) {
      EXPECT_EQ(co_await main.call("port_command"_atom, word, byte(main, 'x')), "badarg"_atom);
      EXPECT_EQ(co_await main.call("port_close"_atom, word), "badarg"_atom);
      EXPECT_EQ(co_await main.call("port_connect"_atom, word, main.pid()), "badarg"_atom);
      EXPECT_EQ(co_await main.call("register"_atom, "name"_atom, word), "badarg"_atom);
      EXPECT_EQ(co_await main.call("port_info"_atom, word), "undefined"_atom);
      EXPECT_EQ(co_await main.call("link"_atom, word), "noproc"_atom);
      co_await main.send(word, main.tuple(main.pid(), "close"_atom));
      co_await main.call("exit"_atom, word, "kill"_atom);
    }
    EXPECT_EQ(device.calls, "start ");
  });
  EXPECT_EQ(foreign_device.calls, "start ");
}

TEST_P(Ports, ThereIsALimit) {
  std::array<Device, 4> devices;
  stage.run([&](Actor& main) -> Script {
    const Term first = open_fake(main, devices[0]);
    EXPECT_TRUE(open_fake(main, devices[1]).is_port());
    EXPECT_TRUE(open_fake(main, devices[2]).is_port());
    EXPECT_TRUE(open_fake(main, device).is_none());
    co_await main.call("port_close"_atom, first);
    EXPECT_TRUE(open_fake(main, devices[3]).is_port());
  });
  EXPECT_EQ(device.calls, "");
}

TEST_P(Ports, AnOwnerThatComputesIsGivenBoundedInput) {
  constexpr std::int64_t kMessages = 10'000;
  device.available = kMessages;
  stage.run([&](Actor& main) -> Script {
    open_fake(main, device);
    while (device.delivered < 1024) co_await main.compute(100);
    for (int i = 0; i < 20'000; ++i) co_await main.compute(100);
    EXPECT_LT(device.delivered, 1024 + 40);
    // Reading slowly, without ever waiting.
    for (std::int64_t next = 0; next < kMessages; co_await main.compute(1000)) {
      const Term message = co_await main.receive(Term::small(0));
      if (message != "timeout"_atom) EXPECT_EQ(message, Term::small(next++));
      EXPECT_LT(device.delivered - next, 1024 + 40);
    }
  });
  EXPECT_EQ(device.most_in_one_task, 40);
}

TEST_P(Ports, ATaskPaysForTheBytesThatItDelivers) {
  device.available = 100;
  device.message_bytes = std::size_t{64} * 900;
  stage.run([&](Actor& main) -> Script {
    open_fake(main, device);
    for (int i = 0; i < 100; ++i) EXPECT_EQ(co_await main.receive(), Term::small(i));
  });
  EXPECT_EQ(device.most_in_one_task, 4);
}

TEST_P(Ports, InputThatWaitedForAnOwnerGoesToTheNext) {
  device.available = 5000;
  stage.run([&](Actor& main) -> Script {
    co_await main.spawn([&, parent = main.pid()](Actor& owner) -> Script {
      const Term port = open_fake(owner, device);
      while (device.delivered < 1024) co_await owner.compute(100);
      co_await owner.call("port_connect"_atom, port, parent);
    });
    for (Term last = Term::nil(); last != Term::small(4999) && last != "timeout"_atom;)
      last = co_await main.receive();
    EXPECT_EQ(device.delivered, 5000);
  });
}

TEST_P(Ports, ABusyPortHoldsSendersUntilAnotherThreadSaysItHasDrained) {
  stage.run([&](Actor& main) -> Script {
    const Term port = open_fake(main, device, {.busy_limits = {{.low = 1, .high = 1}}});
    co_await main.call("port_command"_atom, port, byte(main, 'a'));
    EXPECT_EQ(co_await main.call("port_command"_atom, port, byte(main, 'x'), main.list("nosuspend"_atom)),
              boolean(false));
    co_await main.spawn([port, parent = main.pid()](Actor& sender) -> Script {
      co_await sender.send(parent, co_await sender.call("port_command"_atom, port, byte(sender, 'b')));
    });
    EXPECT_EQ(co_await main.receive(Term::small(20)), "timeout"_atom);
    device.drains = true;
    const std::jthread other([&, port] { stage.runtime.ports().find(port)->schedule(); });
    EXPECT_EQ(co_await main.receive(), boolean(true));
  });
  EXPECT_EQ(device.calls, "start ab close");
}

TEST_P(Ports, ABlockingCallHoldsUpNeitherOthersNorTheEnd) {
  std::promise<void> gate;
  std::promise<void> last_gate;
  const auto wait_at = [](Actor& self, std::promise<void>& promise) {
    return Actor::Outcome{self, offload(self.process(), [opened = promise.get_future()](Heap& heap) {
                            opened.wait();
                            return tuple_of(heap, "passed"_atom);
                          })};
  };
  stage.run([&](Actor& main) -> Script {
    co_await main.spawn([&](Actor& stuck) -> Script { co_await wait_at(stuck, last_gate); });
    co_await main.spawn([&](Actor& opener) -> Script {
      co_await opener.receive(Term::small(10));
      gate.set_value();
    });
    EXPECT_EQ(print_term(co_await wait_at(main, gate)), "{passed}");
  });
}

}  // namespace
}  // namespace clause
