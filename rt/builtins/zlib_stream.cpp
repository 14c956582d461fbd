#include "rt/builtins/zlib_stream.h"

#include <array>

#include "rt/term/bits.h"

namespace clause {

int ZlibStream::start_deflate(int level, int window_bits, int memory_level, int strategy) {
  is_raw_ = window_bits < 0;
  return started(Mode::kDeflate,
                 deflateInit2(&stream_, level, Z_DEFLATED, window_bits, memory_level, strategy));
}

int ZlibStream::start_inflate(int window_bits, AfterEnd after_end) {
  after_end_ = after_end;
  return started(Mode::kInflate, inflateInit2(&stream_, window_bits));
}

int ZlibStream::started(Mode mode, int code) {
  if (code == Z_OK) mode_ = mode;
  return code;
}

void ZlibStream::forget_data() {
  is_at_end_ = needs_dictionary_ = false;
  input_.clear();
  held_output = std::string();
}

int ZlibStream::reset() {
  forget_data();
  return mode_ == Mode::kDeflate ? deflateReset(&stream_) : inflateReset(&stream_);
}

int ZlibStream::end() {
  if (mode_ != Mode::kDeflate && mode_ != Mode::kInflate) return Z_OK;
  const bool is_unfinished = has_input() || (mode_ == Mode::kInflate && !is_at_end_);
  const int code = mode_ == Mode::kDeflate ? deflateEnd(&stream_) : inflateEnd(&stream_);
  forget_data();
  mode_ = Mode::kIdle;
  return code == Z_OK && is_unfinished ? Z_DATA_ERROR : code;
}

void ZlibStream::close() {
  end();
  mode_ = Mode::kClosed;
}

int ZlibStream::set_dictionary(std::span<const std::uint8_t> dictionary) {
  const auto size = static_cast<uInt>(dictionary.size());
  if (mode_ == Mode::kDeflate) {
    // zlib keeps no checksum of raw data. OTP gives one all the same, which starts from 0.
    if (is_raw_) stream_.adler = adler32(0, dictionary.data(), size);
    return deflateSetDictionary(&stream_, dictionary.data(), size);
  }
  const int code = inflateSetDictionary(&stream_, dictionary.data(), size);
  if (code == Z_OK) needs_dictionary_ = false;
  return code;
}

std::string ZlibStream::inflate_dictionary() {
  std::string dictionary(std::size_t{1} << MAX_WBITS, '\0');
  uInt size = 0;
  inflateGetDictionary(&stream_, reinterpret_cast<Bytef*>(dictionary.data()), &size);
  dictionary.resize(size);
  return dictionary;
}

int ZlibStream::set_parameters(int level, int strategy) {
  // zlib ends the current block, and wants room for that even though it is empty.
  std::array<char, 64> output{};
  stream_.next_out = reinterpret_cast<Bytef*>(output.data());
  stream_.avail_out = output.size();
  const int code = deflateParams(&stream_, level, strategy);
  held_output.append(output.data(), output.size() - stream_.avail_out);
  return code;
}

void ZlibStream::add_input(Term binary) {
  const BitsObject& bits = bits_object(binary);
  const std::size_t size = byte_size(binary);
  if (size == 0) return;
  Buffer* buffer = nullptr;
  const std::uint8_t* data = byte_at(bits.bit_address());
  if (bits.size_bits() <= kMaxInlineBits || bits.bit_address() % 8 != 0) {
    buffer = Buffer::create(size);
    data = buffer->data();
    copy_bits(bit_address_of(data), bits.bit_address(), bits.size_bits());
  } else if (bits.owner.is_pointer()) {
    buffer = owned_buffer(bits.owner);
    buffer->retain();
  }
  input_.push_back({std::unique_ptr<Buffer, Release>(buffer), {data, size}});
}

// Deals with input that follows the end of the compressed data.
int ZlibStream::pass_end() {
  if (after_end_ == AfterEnd::kError) return Z_DATA_ERROR;
  if (after_end_ == AfterEnd::kCut) {
    input_.clear();
    return Z_OK;
  }
  is_at_end_ = false;
  return inflateReset(&stream_);
}

int ZlibStream::run(int flush) {
  const int code = mode_ == Mode::kDeflate ? deflate(&stream_, flush) : inflate(&stream_, flush);
  if (code == Z_STREAM_END) is_at_end_ = true;
  if (code == Z_NEED_DICT) needs_dictionary_ = true;
  return code;
}

ZlibStream::Step ZlibStream::step(std::size_t max_read_bytes, std::span<std::uint8_t> output, int flush) {
  if (needs_dictionary_) return {Z_DATA_ERROR};
  Step step{mode_ == Mode::kInflate && is_at_end_ && has_input() ? pass_end() : Z_OK};
  stream_.next_out = output.data();
  stream_.avail_out = static_cast<uInt>(output.size());
  while (step.code == Z_OK && has_input() && step.read_bytes < max_read_bytes && stream_.avail_out != 0) {
    std::span<const std::uint8_t>& unread = input_.front().unread;
    const std::size_t offered = std::min(unread.size(), max_read_bytes - step.read_bytes);
    stream_.next_in = unread.data();
    stream_.avail_in = static_cast<uInt>(offered);
    step.code = run(Z_NO_FLUSH);
    const std::size_t read = offered - std::exchange(stream_.avail_in, 0);
    step.read_bytes += read;
    unread = unread.subspan(read);
    if (unread.empty()) input_.pop_front();
  }
  // Inflating may have read all of its input, and still have output that did not fit in the last step.
  const bool may_have_more = mode_ == Mode::kDeflate ? flush != Z_NO_FLUSH : step.read_bytes == 0;
  if (step.code == Z_OK && !has_input() && stream_.avail_out != 0 && may_have_more) step.code = run(flush);
  // This only says that there was nothing to do.
  if (step.code == Z_BUF_ERROR) step.code = Z_OK;
  step.written_bytes = output.size() - stream_.avail_out;
  return step;
}

}  // namespace clause
