// What the cryptographic builtins share: states that Erlang code holds, and work that may be long.
#pragma once

#include <memory>

#include "drivers/crypto/openssl.h"
#include "drivers/io/shared_bytes.h"
#include "rt/builtins/sizes.h"
#include "rt/executor/mail.h"
#include "rt/executor/offload.h"
#include "rt/term/bits.h"
#include "rt/term/resource.h"

namespace clause::drivers {

// `Free` is the member of OpenSsl that frees an Object.
template <auto Free>
struct FreeWith {
  void operator()(auto* object) const { (openssl().*Free)(object); }
};

// An offloaded job shares the state, since it may outlive the term.
template <typename State>
struct StateResource final : Resource {
  explicit StateResource(std::shared_ptr<State> shared) : state(std::move(shared)) {}

  std::shared_ptr<State> state;
};

template <typename State>
Term make_state(Process& process, std::shared_ptr<State> state) {
  constexpr std::size_t kTypicalBytes = 1024;
  return make_resource<StateResource<State>>(process.heap, new_reference_number(process), kTypicalBytes,
                                             std::move(state));
}

// Null, unless `term` holds a State.
template <typename State>
std::shared_ptr<State> state_of(Term term) {
  const auto* const resource = resource_of<StateResource<State>>(term);
  return resource == nullptr ? nullptr : resource->state;
}

// The bytes of a binary, for as long as this lives. Those of a large one are shared, not copied.
class HeldBytes {
 public:
  explicit HeldBytes(Term binary) : size_(byte_size(binary)) {
    const Term owner = bits_object(binary).owner;
    if (!owner.is_nil() && bit_address(binary) % 8 == 0) {
      buffer_ = share(*owned_buffer(owner));
      data_ = byte_at(bit_address(binary));
    } else {
      buffer_.reset(Buffer::create(size_));
      data_ = buffer_->data();
      copy_bits(bit_address_of(data_), bit_address(binary), 8 * size_);
    }
  }

  // Never null: OpenSSL gives null a meaning of its own.
  const std::uint8_t* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::span<const std::uint8_t> span() const { return {data_, size_}; }

 private:
  SharedBytes buffer_;
  const std::uint8_t* data_;
  std::size_t size_;
};

// Gives job(heap). It runs here if it is short, and else on another thread: see BlockingJob.
Term run_job(Process& process, std::size_t work_bytes, auto job) {
  constexpr std::size_t kMaxBytesOnWorker = std::size_t{256} << 10;
  constexpr std::size_t kProcessedBytesPerReduction = 32;
  if (work_bytes > kMaxBytesOnWorker) return offload(process, std::move(job));
  process.charge(work_bytes / kProcessedBytesPerReduction);
  return job(process.heap);
}

// A binary that fill(data) writes, if that returns 1 as OpenSSL's functions do.
Term filled_binary(Heap& heap, std::size_t size, auto fill) {
  const UnfilledBits binary = allocate_binary(heap, size);
  return fill(binary.data) == 1 ? binary.term : refused();
}

}  // namespace clause::drivers
