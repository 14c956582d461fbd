// The part of Signals that concerns ports.
//
// A port closes in two halves. Port::shut() ends its driver, without the mutex, since a driver may link and
// send. Then its name, links and monitors go, under the mutex. So whoever hears of its end finds its
// descriptor closed.
#include "rt/executor/mail.h"
#include "rt/port/port.h"
#include "rt/runtime.h"

namespace clause {

bool Signals::watch_port(Term port, Term watcher, Word reference) {
  const Hold hold(mutex_);
  if (runtime_.ports().find(port) == nullptr) return false;
  port_relations_[port].watchers.emplace(reference, watcher);
  return true;
}

void Signals::unwatch_port(Term port, Word reference) {
  const Hold hold(mutex_);
  if (const auto found = port_relations_.find(port); found != port_relations_.end())
    found->second.watchers.erase(reference);
}

Signals::PortRelations Signals::relations_of_port(Term port) {
  const Hold hold(mutex_);
  const auto found = port_relations_.find(port);
  return found == port_relations_.end() ? PortRelations() : found->second;
}

void Signals::close_port(Worker& worker, Port& port, Term reason) {
  Cascade cascade{worker};
  close_port(cascade, port, reason);
  finish_victims(cascade);
}

void Signals::close_port(Cascade& cascade, Port& port, Term reason) {
  if (!port.shut(&cascade.worker)) return;
  const Hold hold(mutex_);
  announce_port_end(cascade, port, reason);
}

void Signals::signal_from_port(Worker& worker, Term port, Term target, Term reason) {
  Cascade cascade{worker};
  signal(cascade, port, target, reason, Force::kOrdinary);
  finish_victims(cascade);
}

void Signals::announce_port_end(Cascade& cascade, const Port& port, Term reason) {
  if (reason == "kill"_atom) reason = "killed"_atom;
  PortRelations relations;
  if (const auto found = port_relations_.find(port.id); found != port_relations_.end()) {
    relations = std::move(found->second);
    port_relations_.erase(found);
  }
  if (names_.erase(relations.name) != 0) ++names_version_;
  for (const Term pid : sorted_links(port.id)) {
    const Letter::Kind kind = forget_link(pid, port.id);
    if (!port.settings.is_hidden) signal(cascade, port.id, pid, reason, Force::kOrdinary, kind);
  }
  links_.erase(port.id);
  for (const auto& [reference, watcher] : relations.watchers)
    deliver(runtime_, cascade.worker, watcher, {reason, Letter::Kind::kDown, reference});
}

std::vector<std::shared_ptr<Port>> Signals::ports_ending_with(Term pid, Term reason) {
  std::vector<std::shared_ptr<Port>> ports;
  const auto found = links_.find(pid);
  if (found == links_.end()) return ports;
  for (const auto& [other, number] : found->second) {
    std::shared_ptr<Port> port = other.is_port() ? runtime_.ports().find(other) : nullptr;
    if (port != nullptr && (reason != "normal"_atom || port->owner() == pid))
      ports.push_back(std::move(port));
  }
  return ports;
}

}  // namespace clause
