#include "rt/process/message.h"

#include <new>

#include "rt/term/block_destination.h"
#include "rt/term/copy.h"
#include "rt/term/deep_copy.h"

namespace clause {

Message::Pointer Message::copy_of(const Letter& letter) {
  return copy_of(letter, copy_size_words(letter.term));
}

Message::Pointer Message::copy_of(const Letter& letter, std::size_t size_words) {
  const std::size_t bytes = sizeof(Message) + size_words * sizeof(Word) + kBitsPaddingBytes;
  Pointer message(new (::operator new(bytes)) Message(letter));
  BlockDestination destination(reinterpret_cast<Word*>(message.get() + 1));
  message->letter.term = deep_copy(letter.term, destination);
  message->handles_ = destination.handles();
  return message;
}

void Message::Free::operator()(Message* message) const {
  release_handles(message->handles_);
  ::operator delete(message);
}

}  // namespace clause
