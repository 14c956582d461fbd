// The environment that programs see and children get.
//
// It is a copy, made at first use, since setenv() is not safe beside other threads and the real one is the
// host's. Threads: any.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace clause::drivers {

using Environment = std::map<std::string, std::string>;

Environment copy_environment();
std::optional<std::string> get_variable(const std::string& name);
// Without a value, it is removed.
void set_variable(const std::string& name, std::optional<std::string> value);

}  // namespace clause::drivers
