#include "rt/executor/mail.h"

#include <fmt/format.h>

#include "rt/base/check.h"
#include "rt/executor/watches.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/copy.h"

namespace clause {
namespace {

using State = ProcessSlot::State;

//   63  62        39 38        0
//   | 1 | pid index |  counter  |     an alias; any other reference is the counter alone
constexpr Word kAliasBit = Word{1} << 63;
constexpr int kAliasCounterBits = 63 - ProcessTable::kIndexBits;

bool limits_mail(const Runtime& runtime) {
  return runtime.options().max_heap_bytes != RuntimeOptions::kUnlimited;
}

void charge_mail(const Runtime& runtime, ProcessSlot& slot, Term pid, Term message) {
  const std::size_t words = slot.mail_words += copy_size_words(message) + 1;
  if (words > runtime.options().max_heap_bytes / sizeof(Word)) {
    runtime_failure(fmt::format("the messages for <0.{}.0> are over --max-heap", pid.identity()));
  }
}

void refund_mail(Process& process, Term message) {
  // A message that shared parts on the sender's heap was measured the same way there.
  if (limits_mail(process.runtime)) process.slot.mail_words -= copy_size_words(message) + 1;
}

// `letter.term` is on the process's heap, and was charged for.
void accept(Process& process, const Letter& letter) {
  if (letter.kind == Letter::Kind::kPlain) {
    process.mailbox.append(letter.term);
    return;
  }
  if (letter.kind == Letter::Kind::kPriority) {
    process.mailbox.insert_with_priority(letter.term);
    return;
  }
  refund_mail(process, letter.term);
  const bool has_priority = process.takes_priority_messages && is_priority_letter(process, letter);
  const Term message = open_watched_letter(process, letter);
  if (message.is_none()) return;
  if (limits_mail(process.runtime)) charge_mail(process.runtime, process.slot, process.pid, message);
  has_priority ? process.mailbox.insert_with_priority(message) : process.mailbox.append(message);
}

void accept_copy(Process& process, Letter letter) {
  if (letter.term.is_pointer()) letter.term = copy_term(letter.term, process.heap);
  accept(process, letter);
}

void admit_arrived(Process& process) {
  while (!process.arrived.empty()) accept_copy(process, process.arrived.pop()->letter);
}

// `pid` is none to take whichever process has the slot. Gives the words copied to the inbox: a copy
// to the receiver's heap is paid for when that is collected.
std::size_t deliver_to_slot(Runtime& runtime, Worker& worker, ProcessSlot& slot, Term pid,
                            const Letter& letter) {
  // Copying is too slow to do under the lock, so a busy receiver is locked twice.
  Message::Pointer copy;
  std::size_t size_words = 0;
  while (true) {
    {
      const Hold hold(slot.lock);
      if (slot.pid.is_none() || (slot.pid != pid && !pid.is_none())) return size_words;
      if (copy == nullptr && limits_mail(runtime)) charge_mail(runtime, slot, slot.pid, letter.term);
      pid = slot.pid;
      if (slot.state == State::kWaiting) {
        slot.state = State::kOwned;
        break;
      }
      if (copy != nullptr) {
        slot.inbox.push(std::move(copy));
        slot.has_mail.store(true, std::memory_order_relaxed);
        return size_words;
      }
    }
    size_words = copy_size_words(letter.term);
    copy = Message::copy_of(letter, size_words);
  }
  Process& receiver = *slot.process;
  admit_arrived(receiver);
  accept_copy(receiver, letter);
  runtime.executor().wake(worker, receiver);
  return size_words;
}

void send_to_slot(Process& sender, ProcessSlot* slot, Term pid, const Letter& letter) {
  if (slot != nullptr)
    sender.charge_for_copy(deliver_to_slot(sender.runtime, *sender.worker, *slot, pid, letter));
}

}  // namespace

void deliver(Runtime& runtime, Worker& worker, Term pid, const Letter& letter) {
  if (ProcessSlot* slot = runtime.processes().candidate(pid))
    deliver_to_slot(runtime, worker, *slot, pid, letter);
}

void send(Process& sender, Term pid, Term message) {
  sender.charge(1);
  if (pid != sender.pid) {
    send_to_slot(sender, sender.runtime.processes().candidate(pid), pid, {message});
    return;
  }
  if (limits_mail(sender.runtime)) charge_mail(sender.runtime, sender.slot, pid, message);
  admit_all_messages(sender);
  accept(sender, {message});
}

void send_to_alias(Process& sender, Word reference, Term message, bool has_priority) {
  sender.charge(1);
  send_to_slot(
      sender, slot_of_alias(sender.runtime, reference), Term::none(),
      {message, has_priority ? Letter::Kind::kToAliasWithPriority : Letter::Kind::kToAlias, reference});
}

ProcessSlot* slot_of_alias(Runtime& runtime, Word reference) {
  return (reference & kAliasBit) == 0 ? nullptr
                                      : runtime.processes().at_index(reference >> kAliasCounterBits);
}

void recount_mail(Process& process) {
  ProcessSlot& slot = process.slot;
  const Hold hold(slot.lock);
  process.arrived.take_all_from(slot.inbox);
  slot.fetched_count = process.arrived.size() + process.mailbox.messages().size();
  slot.has_mail.store(false, std::memory_order_relaxed);
}

void fetch_inbox(Process& process) {
  if (process.slot.has_mail.load(std::memory_order_relaxed)) recount_mail(process);
}

bool admit_next_message(Process& process) {
  if (process.arrived.empty()) fetch_inbox(process);
  if (process.arrived.empty()) return false;
  accept_copy(process, process.arrived.pop()->letter);
  return true;
}

void admit_all_messages(Process& process) {
  fetch_inbox(process);
  admit_arrived(process);
}

void take_message(Process& process) {
  refund_mail(process, process.mailbox.peek());
  process.mailbox.take();
}

Word new_reference_number(Process& process, bool is_alias) {
  constexpr Word kBlockSize = 4096;
  Worker& worker = *process.worker;
  if (worker.next_number == worker.end_number) {
    worker.next_number = process.runtime.take_numbers(kBlockSize);
    worker.end_number = worker.next_number + kBlockSize;
  }
  Word number = worker.next_number++;
  if (is_alias)
    number =
        kAliasBit | process.pid.identity() << kAliasCounterBits | number % (Word{1} << kAliasCounterBits);
  process.mailbox.note_new_reference(number);
  return number;
}

}  // namespace clause
