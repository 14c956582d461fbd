// Single functions of OTP's modules whose work a module of erlib/ does instead, so that the rest of such a
// module runs unchanged. The body becomes a tail call to the function of the same name and arity there.
#pragma once

#include "rt/code/function.h"
#include "rt/term/atom.h"

namespace clause::lower {

struct Replacement {
  Mfa function;
  Term module;
};

constexpr Replacement of_crypto(Term name, std::uint32_t arity) {
  return {{"crypto"_atom, name, arity}, "clause_crypto"_atom};
}

inline constexpr Replacement kReplacements[] = {
    // It would ask file_server_2, which only a boot starts.
    {{"file"_atom, "call"_atom, 2}, "clause_file"_atom},
    // The library reads settings everywhere, which must not start the application controller.
    {{"application"_atom, "get_env"_atom, 1}, "clause_environment"_atom},
    {{"application"_atom, "get_env"_atom, 2}, "clause_environment"_atom},
    {{"application"_atom, "get_env"_atom, 3}, "clause_environment"_atom},
    {{"erts_internal"_atom, "check_process_code"_atom, 3}, "clause_code"_atom},
    // The NIFs of crypto, and the function that would load them.
    of_crypto("on_load"_atom, 0),
    of_crypto("info_nif"_atom, 0),
    of_crypto("info_lib"_atom, 0),
    of_crypto("info_fips"_atom, 0),
    of_crypto("enable_fips_mode_nif"_atom, 1),
    of_crypto("hash_algorithms"_atom, 0),
    of_crypto("cipher_algorithms"_atom, 0),
    of_crypto("mac_algorithms"_atom, 0),
    of_crypto("pubkey_algorithms"_atom, 0),
    of_crypto("kem_algorithms_nif"_atom, 0),
    of_crypto("curve_algorithms"_atom, 0),
    of_crypto("rsa_opts_algorithms"_atom, 0),
    of_crypto("hash_info_nif"_atom, 1),
    of_crypto("hash_nif"_atom, 2),
    of_crypto("hash_init_nif"_atom, 1),
    of_crypto("hash_update_nif"_atom, 2),
    of_crypto("hash_final_nif"_atom, 1),
    of_crypto("hash_final_xof_nif"_atom, 2),
    of_crypto("mac_nif"_atom, 4),
    of_crypto("mac_init_nif"_atom, 3),
    of_crypto("mac_update_nif"_atom, 2),
    of_crypto("mac_final_nif"_atom, 1),
    of_crypto("pbkdf2_hmac_nif"_atom, 5),
    of_crypto("cipher_info_nif"_atom, 1),
    of_crypto("ng_crypto_init_nif"_atom, 4),
    of_crypto("ng_crypto_update_nif"_atom, 2),
    of_crypto("ng_crypto_final_nif"_atom, 1),
    of_crypto("ng_crypto_get_data_nif"_atom, 1),
    of_crypto("ng_crypto_one_time_nif"_atom, 5),
    of_crypto("aead_cipher_nif"_atom, 7),
    of_crypto("aead_cipher_init_nif"_atom, 4),
    of_crypto("aead_cipher_nif"_atom, 4),
    of_crypto("strong_rand_bytes_nif"_atom, 1),
    of_crypto("strong_rand_range_nif"_atom, 1),
    of_crypto("rand_uniform_nif"_atom, 2),
    of_crypto("rand_seed_nif"_atom, 1),
    of_crypto("hash_equals_nif"_atom, 2),
    of_crypto("do_exor"_atom, 2),
};

}  // namespace clause::lower
