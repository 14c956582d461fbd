// The builtins beneath erlib/zlib.erl, which turns options into zlib's numbers and repeats the steps.
// erlib/clause_zlib.erl describes each.
#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/builtins/zlib_stream.h"
#include "rt/executor/mail.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

using Mode = ZlibStream::Mode;

// The sizes of a step at level 0 decide where stored blocks end, and these give the bytes that OTP does.
constexpr std::size_t kDeflateStepBytes = std::size_t{8} << 10;
constexpr std::size_t kMaxInflateStepBytes = std::size_t{64} << 10;
constexpr std::size_t kDeflatedBytesPerReduction = 8;
constexpr std::size_t kInflatedBytesPerReduction = 32;
constexpr std::size_t kStartReductions = 100;

// These give null after raising an error.

ZlibStream* refuse(Process& process, Term reason) {
  process.fail(reason);
  return nullptr;
}

ZlibStream* own_stream(Process& process, Term handle) {
  auto* const stream = resource_of<ZlibStream>(handle);
  if (stream == nullptr) return refuse(process, "badarg"_atom);
  return stream->is_controlled_by(process.pid) ? stream : refuse(process, "not_on_controlling_process"_atom);
}

ZlibStream* stream_in(Process& process, Term handle, Mode mode) {
  ZlibStream* const stream = own_stream(process, handle);
  if (stream == nullptr || stream->mode() == mode) return stream;
  return refuse(process, mode == Mode::kIdle ? "already_initialized"_atom : "not_initialized"_atom);
}

// `direction` is deflate or inflate.
ZlibStream* started_stream(Process& process, Term handle, Term direction) {
  return stream_in(process, handle, direction == "deflate"_atom ? Mode::kDeflate : Mode::kInflate);
}

Term outcome(Process& process, int code, Term success = "ok"_atom) {
  switch (code) {
    case Z_OK: return success;
    case Z_DATA_ERROR: return process.fail("data_error"_atom);
    case Z_MEM_ERROR: return process.fail("mem_error"_atom);
    case Z_BUF_ERROR: return process.fail("buf_error"_atom);
    case Z_VERSION_ERROR: return process.fail("version_error"_atom);
    default: return process.fail("stream_error"_atom);
  }
}

// zlib itself refuses a number that is out of range, as it does the one that stands for other terms.
int setting(Term term) {
  constexpr int kOutOfRange = 1000;
  return term.is_small() && std::abs(term.as_small()) < kOutOfRange ? static_cast<int>(term.as_small())
                                                                    : kOutOfRange;
}

Term open_stream(Process& process) {
  return make_resource<ZlibStream>(process.heap, new_reference_number(process), ZlibStream::kTypicalBytes,
                                   process.pid);
}

Term close_stream(Process& process, Term handle) {
  ZlibStream* const stream = own_stream(process, handle);
  if (stream == nullptr) return Term::none();
  if (stream->mode() == Mode::kClosed) return process.fail("not_initialized"_atom);
  stream->close();
  return "ok"_atom;
}

Term hand_over(Process& process, Term handle, Term pid) {
  if (!pid.is_pid()) return process.badarg();
  ZlibStream* const stream = own_stream(process, handle);
  if (stream == nullptr) return Term::none();
  stream->hand_over(pid);
  return "ok"_atom;
}

Term start_deflate(Process& process, Term handle, Term level, Term window_bits, Term memory_level,
                   Term strategy) {
  ZlibStream* const stream = stream_in(process, handle, Mode::kIdle);
  if (stream == nullptr) return Term::none();
  process.charge(kStartReductions);
  return outcome(process, stream->start_deflate(setting(level), setting(window_bits), setting(memory_level),
                                                setting(strategy)));
}

Term start_inflate(Process& process, Term handle, Term window_bits, Term after_end) {
  using enum ZlibStream::AfterEnd;
  if (after_end != "cut"_atom && after_end != "reset"_atom && after_end != "error"_atom)
    return process.fail("bad_eos_behavior"_atom);
  ZlibStream* const stream = stream_in(process, handle, Mode::kIdle);
  if (stream == nullptr) return Term::none();
  const ZlibStream::AfterEnd other = after_end == "reset"_atom ? kReset : kError;
  return outcome(process,
                 stream->start_inflate(setting(window_bits), after_end == "cut"_atom ? kCut : other));
}

template <int (ZlibStream::*Operation)()>
Term operate(Process& process, Term handle, Term direction) {
  ZlibStream* const stream = started_stream(process, handle, direction);
  return stream == nullptr ? Term::none() : outcome(process, (stream->*Operation)());
}

Term set_dictionary(Process& process, Term handle, Term direction, Term dictionary) {
  ZlibStream* const stream = started_stream(process, handle, direction);
  if (stream == nullptr) return Term::none();
  if (!is_binary(dictionary) || byte_size(dictionary) > UINT32_MAX) return process.badarg();
  charge_bytes(process, byte_size(dictionary));
  const int code = stream->set_dictionary(BinaryBytes(dictionary).span());
  return outcome(process, code, size_term(stream->checksum()));
}

Term inflate_dictionary(Process& process, Term handle) {
  ZlibStream* const stream = stream_in(process, handle, Mode::kInflate);
  return stream == nullptr ? Term::none() : make_binary(process.heap, stream->inflate_dictionary());
}

Term set_parameters(Process& process, Term handle, Term level, Term strategy) {
  ZlibStream* const stream = stream_in(process, handle, Mode::kDeflate);
  if (stream == nullptr) return Term::none();
  return outcome(process, stream->set_parameters(setting(level), setting(strategy)));
}

Term hold_output(Process& process, Term handle, Term output) {
  ZlibStream* const stream = own_stream(process, handle);
  if (stream == nullptr) return Term::none();
  if (!is_binary(output)) return process.badarg();
  stream->held_output += BinaryBytes(output).view();
  return "ok"_atom;
}

Term add_input(Process& process, Term handle, Term direction, Term binaries) {
  ZlibStream* const stream = started_stream(process, handle, direction);
  if (stream == nullptr) return Term::none();
  for (; binaries.is_cons() && is_binary(binaries.head()); binaries = binaries.tail()) {
    stream->add_input(binaries.head());
    process.charge(1);
  }
  return binaries.is_nil() ? "ok"_atom : process.badarg();
}

// The output of a step as a list of binaries. Takes over the reference; a buffer that is mostly empty is not
// kept.
Term output_list(Heap& heap, ZlibStream& stream, Buffer* buffer, std::size_t size) {
  Term output = Term::nil();
  if (size > buffer->capacity_bytes() / 2 && size * 8 > kMaxInlineBits) {
    output = list_of(heap, adopt_bits(heap, buffer, size * 8));
  } else {
    if (size != 0) output = list_of(heap, make_binary(heap, {buffer->data(), size}));
    buffer->release();
  }
  if (stream.held_output.empty()) return output;
  return cons(heap, make_binary(heap, std::exchange(stream.held_output, {})), output);
}

Term take_step(Process& process, ZlibStream& stream, std::size_t max_bytes, int flush) {
  Buffer* const buffer = Buffer::create(max_bytes);
  const ZlibStream::Step step = stream.step(max_bytes, {buffer->data(), max_bytes}, flush);
  process.charge(std::max(step.read_bytes, step.written_bytes) /
                 (stream.mode() == Mode::kDeflate ? kDeflatedBytesPerReduction : kInflatedBytesPerReduction));
  Heap& heap = process.heap;
  const Term output = output_list(heap, stream, buffer, step.written_bytes);
  if (step.code < 0) return outcome(process, step.code);
  if (step.code == Z_NEED_DICT)
    return tuple_of(heap, "need_dictionary"_atom, size_term(stream.checksum()), output);
  const bool has_more = stream.has_input() || step.written_bytes == max_bytes;
  return tuple_of(heap, has_more ? "continue"_atom : "finished"_atom, output);
}

Term deflate_step(Process& process, Term handle, Term flush) {
  ZlibStream* const stream = stream_in(process, handle, Mode::kDeflate);
  return stream == nullptr ? Term::none() : take_step(process, *stream, kDeflateStepBytes, setting(flush));
}

Term inflate_step(Process& process, Term handle, Term max_bytes) {
  ZlibStream* const stream = stream_in(process, handle, Mode::kInflate);
  if (stream == nullptr) return Term::none();
  const std::size_t size = size_up_to(max_bytes, kMaxInflateStepBytes).value_or(0);
  return size == 0 ? process.badarg() : take_step(process, *stream, size, Z_NO_FLUSH);
}

constexpr Builtin kRows[] = {
    builtin<"clause_zlib", "open", open_stream>(kImpure, Type::kReference),
    builtin<"clause_zlib", "close", close_stream>(kImpure),
    builtin<"clause_zlib", "hand_over", hand_over>(kImpure),
    builtin<"clause_zlib", "start_deflate", start_deflate>(kImpure),
    builtin<"clause_zlib", "start_inflate", start_inflate>(kImpure),
    builtin<"clause_zlib", "reset", operate<&ZlibStream::reset>>(kImpure),
    builtin<"clause_zlib", "finish", operate<&ZlibStream::end>>(kImpure),
    builtin<"clause_zlib", "set_dictionary", set_dictionary>(kImpure, Type::kSmall),
    builtin<"clause_zlib", "inflate_dictionary", inflate_dictionary>(kImpure, Type::kBits),
    builtin<"clause_zlib", "set_parameters", set_parameters>(kImpure),
    builtin<"clause_zlib", "hold_output", hold_output>(kImpure),
    builtin<"clause_zlib", "add_input", add_input>(kImpure),
    builtin<"clause_zlib", "deflate_step", deflate_step>(kImpure, Type::kTuple),
    builtin<"clause_zlib", "inflate_step", inflate_step>(kImpure, Type::kTuple),
};

}  // namespace

std::span<const Builtin> zlib_builtins() { return kRows; }

}  // namespace clause
