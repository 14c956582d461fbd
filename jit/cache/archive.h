// The form of a cache entry: numbered records, of which a run touches only those that it uses.
//
//   | count | index, sorted by id: id, offset, size, checksum | records… |
//
// A record is checked each time that it is found. Its checksum covers its id and the entry's name too, so a
// damaged index and a misplaced file are caught alike. A damaged record is one that is not there.
//
// Threads: an Archive never changes.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "rt/base/digest.h"

namespace clause::cache {

using RecordId = std::uint64_t;
using Records = std::map<RecordId, std::string>;

class Archive {
 public:
  // It has no records.
  Archive() = default;
  // `keeper` keeps the bytes alive. They may hold anything.
  Archive(const Digest& name, std::string_view bytes, std::shared_ptr<const void> keeper);
  Archive(const Digest& name, const Records& records);

  const Digest& name() const { return name_; }
  std::string_view bytes() const { return bytes_; }

  std::optional<std::string_view> find(RecordId id) const;
  // Whether it is all that was written, with no record damaged.
  bool is_whole() const;
  // Adds those that are whole, and that `records` lacks.
  void copy_to(Records& records) const;

 private:
  struct Row {
    RecordId id;
    std::uint32_t offset;
    std::uint32_t size;
    std::uint64_t checksum;
  };

  std::uint64_t checksum(RecordId id, std::string_view record) const;
  std::optional<std::string_view> record_at(const Row& row) const;

  Digest name_{};
  std::string_view bytes_;
  std::span<const Row> index_;
  std::shared_ptr<const void> keeper_;
};

}  // namespace clause::cache
