#include "rt/port/port_table.h"

#include <algorithm>

#include "rt/port/port.h"

namespace clause {

Term PortTable::issue() {
  static std::atomic<Word> next_number = 0;
  return Term::port(next_number++);
}

bool PortTable::add(std::shared_ptr<Port> port) {
  if (count_++ >= limit_) {
    --count_;
    return false;
  }
  const Term id = port->id;
  Shard& shard = shard_of(id);
  const Hold hold(shard.lock);
  shard.ports.emplace(id, std::move(port));
  return true;
}

void PortTable::remove(Term id) {
  Shard& shard = shard_of(id);
  const Hold hold(shard.lock);
  count_ -= shard.ports.erase(id);
}

std::shared_ptr<Port> PortTable::find(Term id) {
  Shard& shard = shard_of(id);
  const Hold hold(shard.lock);
  const auto found = shard.ports.find(id);
  return found == shard.ports.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<Port>> PortTable::all() {
  std::vector<std::shared_ptr<Port>> ports;
  for (Shard& shard : shards_) {
    const Hold hold(shard.lock);
    for (const auto& [id, port] : shard.ports) ports.push_back(port);
  }
  std::ranges::sort(ports, {}, [](const std::shared_ptr<Port>& port) { return port->id.word(); });
  return ports;
}

void PortTable::shut_all() {
  for (const std::shared_ptr<Port>& port : all()) port->shut(nullptr);
}

}  // namespace clause
