// The links and the names of Signals.
#include <algorithm>

#include "rt/runtime.h"

namespace clause {

bool Signals::link(Process& process, Term other) {
  if (other == process.pid) return true;
  const auto relate = [](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) { slot.is_related = true; };
  const Hold hold(mutex_);
  if (!runtime_.processes().with_slot(other, relate)) return false;
  runtime_.processes().with_slot(process.pid, relate);
  links_[process.pid].try_emplace(other, ++link_count_);
  links_[other].try_emplace(process.pid, link_count_);
  return true;
}

void Signals::forget_link(Term pid, Term other) {
  const auto found = links_.find(pid);
  if (found != links_.end() && found->second.erase(other) != 0 && found->second.empty()) links_.erase(found);
}

void Signals::unlink(Term pid, Term other) {
  const Hold hold(mutex_);
  forget_link(pid, other);
  forget_link(other, pid);
}

std::vector<Term> Signals::sorted_links(Term pid) {
  const auto found = links_.find(pid);
  if (found == links_.end()) return {};
  std::vector<Term> others;
  for (const auto& [other, number] : found->second) others.push_back(other);
  std::ranges::sort(others, {}, [&](Term other) { return found->second.at(other); });
  return others;
}

std::vector<Term> Signals::links_of(Term pid) {
  const Hold hold(mutex_);
  return sorted_links(pid);
}

bool Signals::register_name(Term name, Term pid) {
  const Hold hold(mutex_);
  if (names_.contains(name)) return false;
  bool is_named = false;
  runtime_.processes().with_slot(pid, [&](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) {
    if (!slot.name.is_none()) return;
    slot.name = name;
    slot.is_related = is_named = true;
  });
  if (!is_named) return false;
  names_.emplace(name, pid);
  ++names_version_;
  return true;
}

bool Signals::unregister_name(Term name) {
  const Hold hold(mutex_);
  const auto found = names_.find(name);
  if (found == names_.end()) return false;
  runtime_.processes().with_slot(found->second, [](ProcessSlot& slot) { slot.name = Term::none(); });
  names_.erase(found);
  ++names_version_;
  return true;
}

Term Signals::find_name(Worker& worker, Term name) {
  Worker::KnownName& known = worker.known_names[(name.word() >> tag::kAtomBits) % worker.known_names.size()];
  if (known.name != name || known.version != names_version_) {
    const Hold hold(mutex_);
    const auto found = names_.find(name);
    known = {name, found == names_.end() ? Term::none() : found->second, names_version_};
  }
  return known.pid;
}

std::vector<Term> Signals::names() {
  const Hold hold(mutex_);
  std::vector<Term> all;
  for (const auto& [name, pid] : names_) all.push_back(name);
  std::ranges::sort(all, [](Term left, Term right) { return compare_atoms(left, right) < 0; });
  return all;
}

void Signals::clear() {
  const Hold hold(mutex_);
  links_.clear();
  names_.clear();
  ++names_version_;
}

}  // namespace clause
