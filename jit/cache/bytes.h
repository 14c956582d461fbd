// The encoding of every record: numbers in LEB128, words as they are, and texts after their length.
//
// A record is only read by the build of Clause that wrote it, and after its checksum has been verified.
#pragma once

#include <cstring>
#include <string>

#include "rt/base/check.h"
#include "rt/term/term.h"

namespace clause::cache {

class ByteWriter {
 public:
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<char>(value | 0x80));
    bytes_.push_back(static_cast<char>(value));
  }
  void flag(bool holds) { number(holds ? 1 : 0); }
  template <typename Enum>
  void choice(Enum value) {
    number(static_cast<std::uint64_t>(value));
  }
  template <typename Plain>
  void plain(const Plain& value) {
    static_assert(std::has_unique_object_representations_v<Plain>);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void text(std::string_view value) {
    number(value.size());
    bytes_.append(value);
  }
  // The count, then what `write` makes of each.
  void each(const auto& items, auto write) {
    number(std::size(items));
    for (const auto& item : items) write(item);
  }

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
  }
  std::uint32_t index() { return static_cast<std::uint32_t>(number()); }
  bool flag() { return number() != 0; }
  template <typename Enum>
  Enum choice() {
    return static_cast<Enum>(number());
  }
  template <typename Plain>
  Plain plain() {
    Plain value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view text() { return take(number()); }
  // Calls `read` once for each item that ByteWriter::each() wrote.
  void each(auto read) {
    for (std::uint64_t left = number(); left != 0; --left) read();
  }
  // The same, appending what it gives.
  void each_into(auto& items, auto read) {
    const std::size_t count = number();
    items.reserve(items.size() + count);
    for (std::size_t i = 0; i < count; ++i) items.push_back(read());
  }

 private:
  std::string_view take(std::size_t size) {
    check(size <= rest_.size(), "a record is read as it was written");
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace clause::cache
