// OpenSSL's libcrypto, beneath erlib/clause_crypto.erl. erlib/clause_openssl.erl describes each builtin.
//
// It is loaded at first use, so a program that needs none of it neither waits for it nor needs it installed.
// Clause has a library context of its own, so a host's use of OpenSSL is not affected.
#pragma once

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <openssl/rand.h>

#include <string>
#include <vector>

#include "rt/term/atom.h"

namespace clause::drivers {

// Those that the installed library has, by the names that `crypto` gives them.
template <typename Algorithm>
struct Algorithms {
  // Null if there is none.
  Algorithm* find(Term name) const {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == name) return fetched[i];
    }
    return nullptr;
  }

  std::vector<Term> names;
  std::vector<Algorithm*> fetched;
};

struct OpenSsl {
  // If it could not be loaded there are no algorithms, and no function may be called.
  bool is_loaded() const { return context != nullptr; }

  std::string failure;
  OSSL_LIB_CTX* context = nullptr;
  Algorithms<EVP_MD> digests;
  Algorithms<EVP_CIPHER> ciphers;
  Algorithms<EVP_MAC> macs;

  // NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define CLAUSE_OPENSSL_FUNCTION(name) decltype(&::name) name = nullptr;
#include "drivers/crypto/openssl.def"
#undef CLAUSE_OPENSSL_FUNCTION
};

// Any thread. It is never unloaded.
const OpenSsl& openssl();

// What a builtin gives when OpenSSL refuses. It empties this thread's queue of OpenSSL errors.
Term refused(Term answer = "false"_atom);

}  // namespace clause::drivers
