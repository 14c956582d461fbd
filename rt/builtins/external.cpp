// term_to_binary, binary_to_term and their kin.
#include "rt/term/external.h"

#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/sizes.h"
#include "rt/process/process.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

// Sets `field` if `option` is {name, 0..max}.
bool read_numeric_option(Term option, Term name, std::size_t max, int& field) {
  if (!is_tuple_of_size(option, 2) || option.as_tuple()[0] != name) return false;
  const std::optional<std::size_t> value = size_up_to(option.as_tuple()[1], max);
  if (value) field = static_cast<int>(*value);
  return value.has_value();
}

// `local` allows any format that this node can read back, so it gets the usual one.
std::optional<EncodeOptions> read_encode_options(Term list) {
  constexpr int kDefaultCompressionLevel = 6;
  EncodeOptions options;
  bool is_local = false;
  for (; list.is_cons(); list = list.tail()) {
    const Term option = list.head();
    if (option == "compressed"_atom) {
      options.compression_level = kDefaultCompressionLevel;
    } else if (option == "deterministic"_atom) {
      options.is_deterministic = true;
    } else if (option == "local"_atom) {
      is_local = true;
    } else if (!read_numeric_option(option, "compressed"_atom, 9, options.compression_level) &&
               !read_numeric_option(option, "minor_version"_atom, 2, options.minor_version)) {
      return std::nullopt;
    }
  }
  return list.is_nil() && !(is_local && options.is_deterministic) ? std::optional(options) : std::nullopt;
}

Term encode(Caller& caller, Term term, const EncodeOptions& options) {
  const Term binary = encode_external(caller.heap, term, options);
  if (binary.is_none()) return caller.system_limit();
  charge_bytes(caller, byte_size(binary));
  return binary;
}

Term term_to_binary(Caller& caller, Term term, Term option_list) {
  const std::optional<EncodeOptions> options = read_encode_options(option_list);
  return options ? encode(caller, term, *options) : caller.badarg();
}

Term term_to_iovec(Caller& caller, Term term, Term option_list) {
  const Term binary = term_to_binary(caller, term, option_list);
  return binary.is_none() ? binary : list_of(caller.heap, binary);
}

// An upper bound, so it takes no account of compression.
Term external_size(Caller& caller, Term term, Term option_list) {
  std::optional<EncodeOptions> options = read_encode_options(option_list);
  if (!options) return caller.badarg();
  options->compression_level = 0;
  const Term binary = encode(caller, term, *options);
  return binary.is_none() ? binary : size_term(byte_size(binary));
}

class ProcessFunResolver final : public FunResolver {
 public:
  ProcessFunResolver(Process& process, bool is_safe) : process_(process), is_safe_(is_safe) {}

  const Module* module(Term name) override { return find_or_load_module(process_, name); }

  // An export is never freed, so safe decoding adds none for a function that does not exist.
  const Function* exported(const Mfa& name) override {
    return !is_safe_ || exists(name) ? &export_function(process_, name) : nullptr;
  }

 private:
  bool exists(const Mfa& name) {
    if (find_builtin(name) != nullptr) return true;
    const Module* const owner = module(name.module);
    return owner != nullptr && std::ranges::any_of(owner->exports, [&](const Function* function) {
             return function->name == name;
           });
  }

  Process& process_;
  bool is_safe_;
};

Term binary_to_term(Process& process, Term binary, Term options) {
  bool is_safe = false;
  bool reports_used = false;
  for (; options.is_cons(); options = options.tail()) {
    if (options.head() != "safe"_atom && options.head() != "used"_atom) return bad_option(process);
    (options.head() == "safe"_atom ? is_safe : reports_used) = true;
  }
  if (!options.is_nil()) return bad_option(process);
  if (!is_binary(binary)) return process.badarg();

  ProcessFunResolver funs(process, is_safe);
  const DecodedTerm decoded = decode_external(process.heap, BinaryBytes(binary).view(), funs, is_safe);
  if (decoded.term.is_none()) return decoded.is_out_of_atoms ? process.system_limit() : process.badarg();
  charge_bytes(process, decoded.used_bytes);
  return reports_used ? tuple_of(process.heap, decoded.term, size_term(decoded.used_bytes)) : decoded.term;
}

template <auto Body, typename Receiver = Caller>
Term without_options(Receiver& receiver, Term argument) {
  return Body(receiver, argument, Term::nil());
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "term_to_binary", without_options<term_to_binary>>(kPure, Type::kBits),
    builtin<"erlang", "term_to_binary", term_to_binary>(kPure, Type::kBits),
    builtin<"erlang", "term_to_iovec", without_options<term_to_iovec>>(kPure, Type::kCons),
    builtin<"erlang", "term_to_iovec", term_to_iovec>(kPure, Type::kCons),
    builtin<"erlang", "external_size", without_options<external_size>>(kPure, Type::kSmall),
    builtin<"erlang", "external_size", external_size>(kPure, Type::kSmall),
    builtin<"erlang", "binary_to_term", without_options<binary_to_term, Process>>(kImpure),
    builtin<"erlang", "binary_to_term", binary_to_term>(kImpure),
};

}  // namespace

std::span<const Builtin> external_builtins() { return kRows; }

}  // namespace clause
