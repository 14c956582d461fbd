#include "rt/process/message.h"

#include <new>

#include "rt/term/copy.h"
#include "rt/term/deep_copy.h"

namespace clause {

class Message::Destination {
 public:
  explicit Destination(Message& message) : message_(message), top_(reinterpret_cast<Word*>(&message + 1)) {}

  Word* allocate(std::size_t words) { return std::exchange(top_, top_ + words); }

  Term copy_long_bits(const BitsObject& bits) {
    auto* const copy = new (allocate(kBitsWords)) BitsObject(bits);
    if (bits.owner.is_pointer()) copy->owner = share_buffer(bits.owner);
    return Term::boxed(copy);
  }

  Term share_buffer(Term owner) {
    auto* const handle = new (allocate(kBufferHandleWords))
        BufferHandle{owner.header(), owned_buffer(owner), reinterpret_cast<Word>(message_.handles_)};
    handle->buffer->retain();
    message_.handles_ = handle;
    return Term::boxed(handle);
  }

 private:
  Message& message_;
  Word* top_;
};

Message::Pointer Message::copy_of(const Letter& letter) {
  return copy_of(letter, copy_size_words(letter.term));
}

Message::Pointer Message::copy_of(const Letter& letter, std::size_t size_words) {
  const std::size_t bytes = sizeof(Message) + size_words * sizeof(Word) + kBitsPaddingBytes;
  Pointer message(new (::operator new(bytes)) Message(letter));
  Destination destination(*message);
  message->letter.term = deep_copy(letter.term, destination);
  return message;
}

void Message::Free::operator()(Message* message) const {
  for (const BufferHandle* handle = message->handles_; handle != nullptr;
       handle = reinterpret_cast<const BufferHandle*>(handle->append_address)) {
    handle->buffer->release();
  }
  ::operator delete(message);
}

}  // namespace clause
