#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "drivers/pipe/child.h"

namespace clause::drivers {
namespace {

// Above every number that a child's descriptors are moved to, so that one move cannot undo another.
constexpr int kFirstSpareDescriptor = 5;
// For a child that the host has collected itself, with wait() for any.
constexpr int kUnknownStatus = 255;

std::optional<int> collect_status(int pid, int flags) {
  int status = 0;
  const pid_t collected = uninterrupted([&] { return waitpid(pid, &status, flags); });
  if (collected == 0) return std::nullopt;
  if (collected == -1) return kUnknownStatus;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

// Collects a child whose port has closed.
class Reaper {
 public:
  explicit Reaper(int pid) : pid_(pid) {}
  Reaper(const Reaper&) = delete;
  Reaper& operator=(const Reaper&) = delete;
  // A child may outlive the runtime, whose host then goes on.
  ~Reaper() {
    if (!try_collect()) std::thread(collect_status, pid_, 0).detach();
  }

  bool try_collect() { return is_collected_ = is_collected_ || collect_status(pid_, WNOHANG).has_value(); }

 private:
  int pid_;
  bool is_collected_ = false;
};

// Gives the child's end: a pipe whose other end goes to `ours`, or else the null device.
PosixResult<OwnedDescriptor> connect(Runtime& runtime, bool has_pipe, Direction our_use,
                                     std::optional<Descriptor>& ours) {
  OwnedDescriptor theirs;
  if (has_pipe) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) == -1) return last_error();
    if (our_use == Direction::kWrite) std::swap(ends[0], ends[1]);
    OwnedDescriptor own(ends[0]);
    theirs = OwnedDescriptor(ends[1]);
    fcntl(own.get(), F_SETFL, O_NONBLOCK);
    PosixResult<Descriptor> watched = Descriptor::watch(runtime, std::move(own));
    if (!watched) return std::unexpected(watched.error());
    ours = std::move(*watched);
  } else {
    theirs = OwnedDescriptor(open("/dev/null", O_RDWR | O_CLOEXEC));
  }
  if (theirs && theirs.get() < kFirstSpareDescriptor)
    theirs = OwnedDescriptor(fcntl(theirs.get(), F_DUPFD_CLOEXEC, kFirstSpareDescriptor));
  if (!theirs) return last_error();
  return theirs;
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

PosixResult<pid_t> spawn(const Program& program, int input, int output) {
  const int first = program.uses_standard_streams ? STDIN_FILENO : 3;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, first);
  posix_spawn_file_actions_adddup2(&actions, output, first + 1);
  if (program.merges_errors && program.uses_standard_streams)
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, std::max(first + 2, STDERR_FILENO + 1));
  if (program.folder) posix_spawn_file_actions_addchdir_np(&actions, program.folder->c_str());

  // As on OTP, it has a session of its own, so Ctrl-C is for us alone.
  sigset_t signals;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &signals);

  std::vector<std::string> variables;
  for (const auto& [name, value] : program.environment) variables.push_back((name + '=').append(value));
  pid_t pid = 0;
  const int error = posix_spawn(&pid, program.file.c_str(), &actions, &attributes,
                                pointers_to(program.arguments).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return std::unexpected(error);
  return pid;
}

bool is_shortage(int error) {
  return error == EAGAIN || error == ENOMEM || error == EMFILE || error == ENFILE;
}

}  // namespace

PosixResult<std::unique_ptr<Child>> Child::start(Runtime& runtime, const Program& program) {
  if (access(program.file.c_str(), X_OK) == -1) return last_error();
  auto child = std::make_unique<Child>();
  PosixResult<pid_t> pid;
  {
    const auto input = connect(runtime, program.has_input_pipe, Direction::kWrite, child->input);
    if (!input) return std::unexpected(input.error());
    const auto output = connect(runtime, program.has_output_pipe, Direction::kRead, child->output);
    if (!output) return std::unexpected(output.error());
    pid = spawn(program, input->get(), output->get());
  }
  if (!pid) {
    if (is_shortage(pid.error())) return std::unexpected(pid.error());
    child->status_ = pid.error();
    return child;
  }

  // The child's ends are closed by now, so there is a number free for this.
  child->pid_ = *pid;
  OwnedDescriptor handle(static_cast<int>(syscall(SYS_pidfd_open, *pid, 0)));
  if (!handle && errno == ESRCH) {
    child->status_ = kUnknownStatus;
    return child;
  }
  PosixResult<Descriptor> ending = handle ? Descriptor::watch(runtime, std::move(handle)) : last_error();
  if (!ending) return std::unexpected(ending.error());
  child->ending_ = std::move(*ending);
  return child;
}

Child::~Child() {
  if (status_ || !pid_) return;
  auto reaper = std::make_unique<Reaper>(*pid_);
  if (!ending_) return;
  std::move(*ending_).finish_in_background(
      Direction::kRead, [reaper = std::move(reaper)](int /*descriptor*/) { return reaper->try_collect(); });
}

std::optional<int> Child::status(Port& port) {
  if (!pid_ || !ending_ || ending_->is_awaited(Direction::kRead)) return status_;
  status_ = collect_status(*pid_, WNOHANG);
  status_ ? ending_.reset() : ending_->wake_when_ready(Direction::kRead, port);
  return status_;
}

}  // namespace clause::drivers
