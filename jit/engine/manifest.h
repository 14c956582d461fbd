// Whether a cache entry still stands for its source. It holds no path that the code does not, so it can be
// moved.
#pragma once

#include "jit/syntax/front_end.h"

namespace clause::engine {

// What one reading of a source gave.
struct Manifest {
  Digest key;                      // of the records that lowering made
  std::vector<std::string> files;  // as ast::Module has them
};

std::string write_manifest(const Manifest& manifest, const syntax::Provenance& provenance);

// Nothing, unless reading `file` again would give the same module. Its own text is known to be the same.
// Each header is looked for as the preprocessor would, so one that has appeared earlier on the path counts
// too.
std::optional<Manifest> check_manifest(std::string_view record, const std::filesystem::path& file,
                                       const syntax::Options& options);

}  // namespace clause::engine
