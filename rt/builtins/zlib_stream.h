// A zlib stream with the input that it has yet to read.
//
// Threads: only the controlling process uses a stream, which it proves with is_controlled_by().
#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include <atomic>
#include <deque>
#include <memory>
#include <string>

#include "rt/term/resource.h"

namespace clause {

// The functions that return an int give zlib's result code.
class ZlibStream final : public Resource {
 public:
  enum class Mode : std::uint8_t { kIdle, kDeflate, kInflate, kClosed };
  // What inflating does with input after the end of the compressed data.
  enum class AfterEnd : std::uint8_t { kError, kReset, kCut };

  struct Step {
    int code;
    std::size_t read_bytes = 0;
    std::size_t written_bytes = 0;
  };

  // What deflating takes with the default settings.
  static constexpr std::size_t kTypicalBytes = std::size_t{1} << 18;

  explicit ZlibStream(Term controller) : controller_(controller) {}
  ~ZlibStream() override { end(); }

  bool is_controlled_by(Term pid) const { return controller_.load(std::memory_order_acquire) == pid; }
  void hand_over(Term pid) { controller_.store(pid, std::memory_order_release); }

  Mode mode() const { return mode_; }
  bool has_input() const { return !input_.empty(); }
  // Of the dictionary that was just set or asked for.
  uLong checksum() const { return stream_.adler; }

  int start_deflate(int level, int window_bits, int memory_level, int strategy);
  int start_inflate(int window_bits, AfterEnd after_end);
  int reset();
  // Frees what zlib holds. It is a data error if the compressed data is unfinished.
  int end();
  void close();

  int set_dictionary(std::span<const std::uint8_t> dictionary);
  std::string inflate_dictionary();
  // All output must have been flushed.
  int set_parameters(int level, int strategy);

  // Shares the data of a large binary.
  void add_input(Term binary);
  // Reads at most `max_read_bytes`, and flushes if that was all the input.
  Step step(std::size_t max_read_bytes, std::span<std::uint8_t> output, int flush);

  // Output that was made by a call which could not return it.
  std::string held_output;

 private:
  struct Release {
    void operator()(Buffer* buffer) const { buffer->release(); }
  };
  struct Input {
    std::unique_ptr<Buffer, Release> owner;  // null for a literal
    std::span<const std::uint8_t> unread;
  };

  int started(Mode mode, int code);
  void forget_data();
  int pass_end();
  int run(int flush);

  std::atomic<Term> controller_;
  Mode mode_ = Mode::kIdle;
  AfterEnd after_end_ = AfterEnd::kCut;
  bool is_raw_ = false;
  bool is_at_end_ = false;
  bool needs_dictionary_ = false;
  z_stream stream_{};
  std::deque<Input> input_;
};

}  // namespace clause
