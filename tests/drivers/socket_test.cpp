// What programs cannot see of the socket driver: how far it reads ahead of its owner.
#include <sys/socket.h>

#include "drivers/drivers.h"
#include "drivers/io/input_buffer.h"
#include "rt/port/port.h"
#include "rt/term/bits.h"
#include "tests/executor/actors.h"

namespace clause::drivers {
namespace {

// For those that never suspend.
Term call_socket(Actor& self, Term name, std::same_as<Term> auto... arguments) {
  return find_builtin({"clause_socket"_atom, name, sizeof...(arguments)})
      ->apply(self.process(), std::array{arguments...});
}

// A connection whose far end the test writes to.
class Sockets : public testing::TestWithParam<std::size_t> {
 protected:
  Sockets() {
    install(stage.runtime);
    std::array<int, 2> ends{};
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends.data()), 0);
    near = OwnedDescriptor(ends[0]);
    far = OwnedDescriptor(ends[1]);
  }

  Term open_active(Actor& self) const {
    const Term port =
        call_socket(self, "adopt"_atom, "tcp"_atom, "local"_atom, Term::small(near.get())).as_tuple()[1];
    const Term options =
        self.list(self.tuple("mode"_atom, "binary"_atom), self.tuple("packet"_atom, Term::small(1)),
                  self.tuple("active"_atom, boolean(true)));
    EXPECT_EQ(call_socket(self, "setopts"_atom, port, options), "ok"_atom);
    return port;
  }

  Stage stage{{.schedulers = GetParam()}};
  OwnedDescriptor near;
  OwnedDescriptor far;
};

INSTANTIATE_TEST_SUITE_P(Drivers, Sockets, testing::Values(1, 2, 4), testing::PrintToStringParamName());

TEST_P(Sockets, APeerIsHeldBackWhileTheOwnerIsBehindAndLosesNothing) {
  constexpr std::size_t kPacketBytes = 16;
  constexpr std::size_t kMaxUnreadPackets = 1024 + 40;  // the limit, and one task's share
  std::string packets;
  for (int number = 0; number < 256; ++number)
    packets.append(1, kPacketBytes - 1).append(kPacketBytes - 1, static_cast<char>(number));
  int kernel_bytes = 0;
  socklen_t size = sizeof kernel_bytes;
  ASSERT_EQ(getsockopt(far.get(), SOL_SOCKET, SO_SNDBUF, &kernel_bytes, &size), 0);

  stage.run([&](Actor& main) -> Script {
    const Term port = open_active(main);
    std::size_t written = 0;
    const auto delivered = [&] { return PortCall(main.process(), port).input_bytes() / kPacketBytes; };
    for (int turn = 0; turn < 2000 || delivered() < 1024; ++turn) {
      const std::string_view rest = std::string_view(packets).substr(written % packets.size());
      written += std::max<ssize_t>(0, send(far.get(), rest.data(), rest.size(), 0));
      co_await main.compute(2000);
    }
    EXPECT_LT(delivered(), kMaxUnreadPackets);
    EXPECT_LE(written, kernel_bytes + InputBuffer::kReadBytes + kMaxUnreadPackets * kPacketBytes);

    shutdown(far.get(), SHUT_WR);
    std::size_t received = 0;
    for (Term message; is_tuple_of_size(message = co_await main.receive(), 3); ++received) {
      if (BinaryBytes(message.as_tuple()[2]).view().front() != static_cast<char>(received)) break;
    }
    EXPECT_EQ(received, written / kPacketBytes);
  });
}

TEST_P(Sockets, LargeInputUsesUpATasksShare) {
  stage.run([&](Actor& main) -> Script {
    PortCall call(main.process(), open_active(main));
    call.count_input(128 << 10);
    EXPECT_TRUE(call.may_deliver());
    call.count_input(128 << 10);
    EXPECT_FALSE(call.may_deliver());
    co_return;
  });
}

}  // namespace
}  // namespace clause::drivers
