// The links and the names of Signals.
#include <algorithm>

#include "rt/port/port.h"
#include "rt/runtime.h"

namespace clause {

// False if the process or port has ended.
bool Signals::relate(Term party) {
  if (party.is_port()) return runtime_.ports().find(party) != nullptr;
  return runtime_.processes().with_slot(
      party, [](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) { slot.is_related = true; });
}

bool Signals::link(Term pid, Term other, bool has_priority) {
  if (other == pid) return true;
  const Hold hold(mutex_);
  if (!relate(other) || !relate(pid)) return false;
  const Link made{++link_count_, Letter::Kind::kPlain};
  links_[pid].try_emplace(other, made).first->second.kind =
      has_priority ? Letter::Kind::kPriority : Letter::Kind::kPlain;
  links_[other].try_emplace(pid, made);
  return true;
}

bool Signals::has_priority_link(Term pid) {
  const Hold hold(mutex_);
  const auto found = links_.find(pid);
  return found != links_.end() && std::ranges::any_of(found->second, [](const auto& entry) {
           return entry.second.kind == Letter::Kind::kPriority;
         });
}

Letter::Kind Signals::forget_link(Term pid, Term other) {
  const auto found = links_.find(pid);
  if (found == links_.end()) return Letter::Kind::kPlain;
  const auto link = found->second.find(other);
  if (link == found->second.end()) return Letter::Kind::kPlain;
  const Letter::Kind kind = link->second.kind;
  found->second.erase(link);
  if (found->second.empty()) links_.erase(found);
  return kind;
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
  std::ranges::sort(others, {}, [&](Term other) -> Word { return found->second.at(other).number; });
  return others;
}

std::vector<Term> Signals::links_of(Term pid) {
  const Hold hold(mutex_);
  std::vector<Term> links = sorted_links(pid);
  std::erase_if(links, [&](Term other) {
    const std::shared_ptr<Port> port = other.is_port() ? runtime_.ports().find(other) : nullptr;
    return port != nullptr && port->settings.is_hidden;
  });
  return links;
}

// None takes the name away. False if it is given one and has one.
bool Signals::give_name(Term party, Term name) {
  const auto assign = [name](Term& own) {
    if (!name.is_none() && !own.is_none()) return false;
    own = name;
    return true;
  };
  if (party.is_port()) return assign(port_relations_[party].name);
  bool is_done = false;
  runtime_.processes().with_slot(party, [&](ProcessSlot& slot) { is_done = assign(slot.name); });
  return is_done;
}

bool Signals::register_name(Term name, Term pid) {
  const Hold hold(mutex_);
  if (names_.contains(name) || !relate(pid) || !give_name(pid, name)) return false;
  names_.emplace(name, pid);
  ++names_version_;
  return true;
}

bool Signals::unregister_name(Term name) {
  const Hold hold(mutex_);
  const auto found = names_.find(name);
  if (found == names_.end()) return false;
  give_name(found->second, Term::none());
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
  port_relations_.clear();
  ++names_version_;
}

}  // namespace clause
