// What programs cannot see of the fd and spawn drivers, and of the buffers beneath them.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "drivers/drivers.h"
#include "drivers/io/input_buffer.h"
#include "drivers/io/output_queue.h"
#include "rt/port/port.h"
#include "rt/term/bits.h"
#include "rt/term/text.h"
#include "tests/executor/actors.h"

namespace clause::drivers {
namespace {

struct Pipe {
  explicit Pipe(int flags) {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe2(ends.data(), flags | O_CLOEXEC), 0);
    reading = OwnedDescriptor(ends[0]);
    writing = OwnedDescriptor(ends[1]);
  }

  OwnedDescriptor reading;
  OwnedDescriptor writing;
};

Actor::Outcome open_input(Actor& self, int descriptor, Term mode) {
  return self.call("open_port"_atom, self.tuple("fd"_atom, Term::small(descriptor), Term::small(1)),
                   self.list("in"_atom, "binary"_atom, mode));
}

Actor::Outcome open_command(Actor& self, std::string_view command) {
  return self.call("open_port"_atom, self.tuple("spawn"_atom, make_string(self.process().heap, command)),
                   self.list("exit_status"_atom));
}

class Pipes : public testing::TestWithParam<std::size_t> {
 protected:
  Pipes() { install(stage.runtime); }

  Stage stage{{.schedulers = GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(Drivers, Pipes, testing::Values(1, 2, 4), testing::PrintToStringParamName());

TEST_P(Pipes, AReadErrorClosesThePortWithEio) {
  const OwnedDescriptor folder(open("/", O_RDONLY | O_CLOEXEC));
  stage.run([&](Actor& main) -> Script {
    co_await main.call("process_flag"_atom, "trap_exit"_atom, boolean(true));
    const Term port = co_await open_input(main, folder.get(), "eof"_atom);
    EXPECT_EQ(print_term(co_await main.receive()), "{'EXIT'," + print_term(port) + ",eio}");
  });
}

TEST_P(Pipes, AWriterIsHeldBackWhileTheOwnerIsBehind) {
  const Pipe pipe(0);
  fcntl(pipe.writing.get(), F_SETFL, O_NONBLOCK);
  const std::string lines(4096, '\n');
  stage.run([&](Actor& main) -> Script {
    const Term port = co_await open_input(main, pipe.reading.get(), main.tuple("line"_atom, Term::small(80)));
    ssize_t written = 0;
    const auto delivered = [&] { return PortCall(main.process(), port).input_bytes(); };
    for (int turn = 0; turn < 2000 || delivered() < 1024; ++turn) {
      written += std::max<ssize_t>(0, write(pipe.writing.get(), lines.data(), lines.size()));
      co_await main.compute(2000);
    }
    EXPECT_LT(delivered(), 1024U + 40);
    EXPECT_LE(written, fcntl(pipe.writing.get(), F_GETPIPE_SZ) + (64 << 10) + 1024 + 40);
  });
}

TEST_P(Pipes, ABorrowedDescriptorStaysOpenAndBlocking) {
  const Pipe pipe(0);
  stage.run([&](Actor& main) -> Script {
    const Term port = co_await open_input(main, pipe.reading.get(), "stream"_atom);
    EXPECT_EQ(co_await main.receive(Term::small(10)), "timeout"_atom);
    EXPECT_EQ(write(pipe.writing.get(), "a", 1), 1);
    EXPECT_EQ(print_term(co_await main.receive()), "{" + print_term(port) + ",{data,<<\"a\">>}}");
  });
  EXPECT_EQ(fcntl(pipe.reading.get(), F_GETFL) & O_NONBLOCK, 0);
}

// The I/O thread has to notice, since no worker is ever idle.
TEST_P(Pipes, InputArrivesWhileEveryWorkerComputes) {
  stage.run([&](Actor& main) -> Script {
    for (std::size_t i = 0; i < 2 * GetParam(); ++i) {
      co_await main.spawn([](Actor& spinner) -> Script {
        while (true) co_await spinner.compute(100);
      });
    }
    const Term port = co_await open_command(main, "sleep 0.02");
    EXPECT_EQ(print_term(co_await main.receive()), "{" + print_term(port) + ",{exit_status,0}}");
  });
}

TEST_P(Pipes, AHostKeepsItsChildrenAndItsHandlers) {
  const pid_t own_child = fork();
  if (own_child == 0) _exit(42);
  stage.run([&](Actor& main) -> Script {
    const Term port = co_await open_command(main, "false");
    EXPECT_EQ(print_term(co_await main.receive()), "{" + print_term(port) + ",{exit_status,1}}");
  });
  int status = 0;
  EXPECT_EQ(waitpid(own_child, &status, 0), own_child);
  EXPECT_EQ(WEXITSTATUS(status), 42);
  for (const int number : {SIGCHLD, SIGPIPE}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    EXPECT_EQ(action.sa_handler, SIG_DFL);
  }
}

TEST(Children, OneThatOutlivesItsRuntimeLeavesNoZombie) {
  pid_t child = 0;
  {
    Stage stage({.schedulers = 1});
    install(stage.runtime);
    stage.run([&](Actor& main) -> Script {
      const Term port = co_await open_command(main, "sleep 0.05");
      child = static_cast<pid_t>(
          (co_await main.call("port_info"_atom, port, "os_pid"_atom)).as_tuple()[1].as_small());
    });
  }
  // A zombie can still be signalled.
  for (int tries = 0; tries < 2000 && kill(child, 0) == 0; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_EQ(kill(child, 0), -1);
}

// I/O data of bytes and of short, long and unaligned binaries. Its bytes go on the end of `expected`.
Term random_data(std::mt19937& random, Heap& heap, std::string& expected) {
  ListBuilder list(heap);
  for (std::size_t count = random() % 3 == 0 ? random() % 600 : random() % 4; count != 0; --count) {
    const std::size_t size =
        std::array<std::size_t, 5>{0, 1, 70, 1500, 90'000}[random() % (count < 4 ? 5 : 4)];
    std::string bytes(size + 1, static_cast<char>(random()));
    bytes[size / 2] = static_cast<char>(random());
    const Term binary = slice_bits(heap, make_binary(heap, bytes), random() % 4 == 0 ? 3 : 0, size * 8);
    expected += BinaryBytes(binary).view();
    list.push(size == 1 ? Term::small(BinaryBytes(binary).data()[0]) : binary);
  }
  return list.finish();
}

TEST(Buffers, WhatIsQueuedIsReadInOrder) {
  std::mt19937 random(4);
  const Pipe pipe(O_NONBLOCK);
  OutputQueue output;
  InputBuffer input;
  std::string expected;
  std::size_t checked = 0;
  for (int step = 0; step < 300 || checked < expected.size(); ++step) {
    Heap heap;
    if (step < 300 && random() % 4 == 0) {
      expected += "head";
      ASSERT_EQ(output.write(pipe.writing.get(), "head", random_data(random, heap, expected)), 0);
    }
    ASSERT_EQ(output.flush(pipe.writing.get()), 0);
    std::ignore = input.read_from(pipe.reading.get(), random() % 2 == 0 ? 0 : random() % 200'000);
    const std::string_view part = input.bytes().substr(0, random() % 100'000);
    ASSERT_TRUE(BinaryBytes(input.binary(heap, part)).view() ==
                std::string_view(expected).substr(checked, part.size()));
    checked += part.size();
    input.consume(part.size());
  }
  EXPECT_EQ(output.size_bytes(), 0U);
}

}  // namespace
}  // namespace clause::drivers
