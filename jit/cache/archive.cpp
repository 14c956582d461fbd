#include "jit/cache/archive.h"

#include <algorithm>
#include <bit>

#include "jit/cache/bytes.h"

namespace clause::cache {

Archive::Archive(const Digest& name, std::string_view bytes, std::shared_ptr<const void> keeper)
    : name_(name), bytes_(bytes), keeper_(std::move(keeper)) {
  std::uint64_t count = 0;
  if (bytes.size() < sizeof count) return;
  std::memcpy(&count, bytes.data(), sizeof count);
  if (count <= (bytes.size() - sizeof count) / sizeof(Row))
    index_ = {reinterpret_cast<const Row*>(bytes.data() + sizeof count), count};
}

Archive::Archive(const Digest& name, const Records& records) : name_(name) {
  ByteWriter index;
  index.plain(std::uint64_t{records.size()});
  std::size_t size = sizeof(std::uint64_t) + records.size() * sizeof(Row);
  for (const auto& [id, record] : records) {
    if (!std::in_range<std::uint32_t>(size + record.size())) runtime_failure("a module's code is over 4 GB");
    index.plain(Row{id, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(record.size()),
                    checksum(id, record)});
    size += record.size();
  }
  const auto bytes = std::make_shared<std::string>(index.take());
  bytes->reserve(size);
  for (const auto& [id, record] : records) bytes->append(record);
  *this = Archive(name, *bytes, bytes);
}

std::uint64_t Archive::checksum(RecordId id, std::string_view record) const {
  return checksum_of(record, std::bit_cast<std::array<std::uint64_t, 2>>(name_)[0] ^ id);
}

std::optional<std::string_view> Archive::record_at(const Row& row) const {
  if (std::size_t{row.offset} + row.size > bytes_.size()) return std::nullopt;
  const std::string_view record = bytes_.substr(row.offset, row.size);
  return checksum(row.id, record) == row.checksum ? std::optional(record) : std::nullopt;
}

std::optional<std::string_view> Archive::find(RecordId id) const {
  const auto row = std::ranges::lower_bound(index_, id, {}, &Row::id);
  return row == index_.end() || row->id != id ? std::nullopt : record_at(*row);
}

bool Archive::is_whole() const {
  std::size_t size = sizeof(std::uint64_t) + index_.size_bytes();
  for (const Row& row : index_) {
    if (row.offset != size || !record_at(row)) return false;
    size += row.size;
  }
  return size == bytes_.size();
}

void Archive::copy_to(Records& records) const {
  for (const Row& row : index_) {
    if (const std::optional<std::string_view> record = record_at(row)) records.try_emplace(row.id, *record);
  }
}

}  // namespace clause::cache
