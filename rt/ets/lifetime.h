// What the runtime and the executor need of ETS: the beginning and the end of its tables.
#pragma once

#include <memory>

namespace clause {

class Process;
class Runtime;
struct Worker;

namespace ets {

class Registry;

std::shared_ptr<Registry> make_registry(Runtime& runtime);
// For a process that is ending, before anybody hears of that: its tables pass to their heirs or are deleted.
void release_tables_of(Process& process, Worker& worker);
// When no process is left.
void delete_all_tables(Runtime& runtime);

}  // namespace ets
}  // namespace clause
