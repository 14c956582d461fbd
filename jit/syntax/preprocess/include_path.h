// Where -include and -include_lib look.
#pragma once

#include "jit/syntax/front_end.h"

namespace clause::syntax {

struct IncludeRequest {
  std::string name;  // may start with $VARIABLE
  bool is_library;
  std::filesystem::path including_file;
  std::filesystem::path main_file;
};

// As erlc looks: beside the including file, in the working folder, beside the main file, in the
// include folders, and for -include_lib last in the application that the name starts with.
std::optional<std::filesystem::path> find_include(const IncludeRequest& request, const Options& options);

}  // namespace clause::syntax
