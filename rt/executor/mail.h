// The life of a message.
//
// If the receiver is waiting, the sender takes it over and copies straight to its heap. Otherwise the
// sender copies to a Message in the receiver's inbox, and the receiver copies that to its heap when a
// `receive` gets to it. Either way a send never blocks, and the message is there when it returns.
// 'EXIT' and 'DOWN' go the same ways, which keeps all of one sender's signals in order.
#pragma once

#include "rt/process/process.h"

namespace clause {

// Does nothing if the process has ended.
void deliver(Runtime& runtime, Worker& worker, Term pid, const Letter& letter);
void send(Process& sender, Term pid, Term message);
// Does nothing unless the reference is an active alias.
void send_to_alias(Process& sender, Word reference, Term message, bool has_priority = false);
// Where the alias leads if it is active, which only that process knows; or null.
ProcessSlot* slot_of_alias(Runtime& runtime, Word reference);

// The rest is for the process's owner.

// Moves one more message to the mailbox, and says whether there was one.
bool admit_next_message(Process& process);
void admit_all_messages(Process& process);
// Leaves the inbox empty, so that only new messages end a wait.
void fetch_inbox(Process& process);
// The same, and brings the slot's count of fetched messages up to date even if none is new.
void recount_mail(Process& process);
// Removes the message that the receive is looking at.
void take_message(Process& process);

// Of a new reference. That of an alias tells which process it leads to.
Word new_reference_number(Process& process, bool is_alias = false);

}  // namespace clause
