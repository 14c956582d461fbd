#include "rt/port/port.h"

#include "rt/executor/mail.h"
#include "rt/runtime.h"

namespace clause {
namespace {

constexpr std::int64_t kReductionsPerMessage = 100;
constexpr std::size_t kInputBytesPerReduction = 64;
constexpr std::size_t kMaxUnreadMessages = 1024;

// Schedules a port when it is destroyed, so an owner that ends instead lets the port go on too.
class Reminder {
 public:
  explicit Reminder(std::weak_ptr<Port> port) : port_(std::move(port)) {}
  Reminder(const Reminder&) = delete;
  Reminder& operator=(const Reminder&) = delete;
  ~Reminder() {
    if (const std::shared_ptr<Port> port = port_.lock()) port->schedule();
  }

 private:
  std::weak_ptr<Port> port_;
};

// If so, the port is scheduled when the owner's slice has ended. An owner that waits is never behind: it may
// be waiting for what the port has yet to deliver.
bool is_owner_behind(Port& port) {
  bool is_behind = false;
  port.runtime.processes().with_slot(port.owner(), [&](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) {
    is_behind = (slot.state == ProcessSlot::State::kOwned || slot.state == ProcessSlot::State::kQueued) &&
                slot.fetched_count + slot.inbox.size() >= kMaxUnreadMessages;
    if (!is_behind) return;
    slot.add_errand([reminder = std::make_shared<Reminder>(port.weak_from_this())](
                        Process& owner) { recount_mail(owner); },
                    nullptr);
  });
  return is_behind;
}

}  // namespace

void Port::schedule() {
  if (!is_scheduled_.exchange(true)) runtime.executor().post(shared_from_this());
}

void Port::run(Worker& worker) {
  is_scheduled_ = false;
  PortCall call(shared_from_this(), &worker);
  if (call.is_open()) driver_->run(call);
}

bool Port::shut(Worker* worker) {
  PortCall call(shared_from_this(), worker);
  if (driver_ == nullptr) return false;
  is_closing_ = true;
  runtime.ports().remove(id);
  driver_->close(call);
  driver_.reset();
  return true;
}

PortCall::PortCall(std::shared_ptr<Port> port, Worker* worker) : port_(std::move(port)), worker_(worker) {
  if (port_ != nullptr) port_->mutex_.lock();
}

PortCall::PortCall(Process& caller, Term port) : PortCall(caller.runtime.ports().find(port), caller.worker) {}

PortCall::~PortCall() {
  if (port_ == nullptr) return;
  update_busy();
  std::vector<std::shared_ptr<Blocker>> released;
  if (!port_->is_busy_) released.swap(port_->held_senders_);
  port_->mutex_.unlock();
  if (!close_reason_.is_none()) {
    port_->runtime.signals().close_port(*worker_, *port_, close_reason_);
  } else if (must_go_on_) {
    port_->schedule();
  }
  // In the order that they came.
  for (std::shared_ptr<Blocker>& sender : released) sender.reset();
}

void PortCall::update_busy() {
  const std::optional<PortSettings::BusyLimits>& limits = port_->settings.busy_limits;
  port_->is_busy_ =
      limits && is_open() && driver().queued_bytes() >= (port_->is_busy_ ? limits->low : limits->high);
}

void PortCall::count_input(std::size_t bytes) {
  port_->input_bytes_ += bytes;
  spent_reductions_ += static_cast<std::int64_t>(bytes / kInputBytesPerReduction);
  port_->runtime.builtin_state().input_bytes.fetch_add(bytes, std::memory_order_relaxed);
}

void PortCall::count_output(std::size_t bytes) {
  port_->output_bytes_ += bytes;
  port_->runtime.builtin_state().output_bytes.fetch_add(bytes, std::memory_order_relaxed);
}

void PortCall::send(Term pid, Term message, std::size_t bytes) {
  count_input(bytes);
  spent_reductions_ += kReductionsPerMessage;
  if (worker_ != nullptr) deliver(port_->runtime, *worker_, pid, {message});
}

bool PortCall::may_deliver() {
  if (!is_open()) return false;
  if (spent_reductions_ >= kSliceReductions) {
    must_go_on_ = true;
    return false;
  }
  // Once for a call, since that adds few messages.
  has_room_ = has_room_ || !is_owner_behind(*port_);
  return has_room_;
}

void PortCall::set_owner(Term pid) {
  port_->owner_ = pid;
  // It may have been waiting for the old one.
  must_go_on_ = true;
}

void PortCall::hold(Process& sender) {
  sender.blocker = port_->held_senders_.emplace_back(std::make_shared<Blocker>(sender));
}

void PortCall::close(Term reason) {
  if (!std::exchange(port_->is_closing_, true)) close_reason_ = reason;
}

Term open_port(Runtime& runtime, Worker& worker, Term owner, std::unique_ptr<Driver> driver,
               PortSettings settings) {
  const auto port =
      std::make_shared<Port>(runtime, runtime.ports().issue(), owner, std::move(driver), std::move(settings));
  // Locked before anyone can find it, so that start() is the first call.
  PortCall call(port, &worker);
  if (!runtime.ports().add(port)) return Term::none();
  if (!runtime.signals().link(owner, port->id)) {
    call.close("normal"_atom);
    return Term::none();
  }
  call.driver().start(call);
  return port->id;
}

}  // namespace clause
