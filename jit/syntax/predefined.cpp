#include "jit/syntax/predefined.h"

#include "rt/term/atom.h"

namespace clause::syntax {
namespace {

// Each name is followed by its arities, a digit each, and a space.
constexpr std::string_view kArithmeticOperators =
    "+/12 -/12 */2 //2 band/2 bnot/1 bor/2 bsl/2 bsr/2 bxor/2 div/2 rem/2 ";

constexpr std::string_view kOtherGuardOperators =
    "==/2 /=/2 =:=/2 =/=/2 </2 =</2 >/2 >=/2 and/2 not/1 or/2 xor/2 ";

constexpr std::string_view kGuardFunctions =
    "abs/1 binary_part/23 bit_size/1 byte_size/1 ceil/1 element/2 float/1 floor/1 hd/1 is_atom/1 "
    "is_binary/1 is_bitstring/1 is_boolean/1 is_float/1 is_function/12 is_integer/13 is_list/1 is_map/1 "
    "is_map_key/2 is_number/1 is_pid/1 is_port/1 is_record/123 is_reference/1 is_tuple/1 length/1 "
    "map_get/2 map_size/1 max/2 min/2 node/01 round/1 self/0 size/1 tl/1 trunc/1 tuple_size/1 ";

constexpr std::string_view kOtherAutoImports =
    "alias/01 apply/23 atom_to_binary/12 atom_to_list/1 binary_to_atom/12 binary_to_existing_atom/12 "
    "binary_to_float/1 binary_to_integer/12 binary_to_list/13 binary_to_term/12 bitsize/1 "
    "bitstring_to_list/1 check_old_code/1 check_process_code/23 date/0 delete_module/1 demonitor/12 "
    "disconnect_node/1 erase/01 error/123 exit/123 exit_signal/23 float_to_binary/12 float_to_list/12 "
    "garbage_collect/012 get/01 get_keys/01 group_leader/02 halt/012 integer_to_binary/12 "
    "integer_to_list/12 iolist_size/1 iolist_to_binary/1 is_alive/0 is_process_alive/1 link/12 "
    "list_to_atom/1 list_to_binary/1 list_to_bitstring/1 list_to_existing_atom/1 list_to_float/1 "
    "list_to_integer/12 list_to_pid/1 list_to_port/1 list_to_ref/1 list_to_tuple/1 load_module/2 "
    "make_ref/0 module_loaded/1 monitor/23 monitor_node/2 nodes/012 now/0 open_port/2 pid_to_list/1 "
    "port_close/1 port_command/23 port_connect/2 port_control/3 port_to_list/1 pre_loaded/0 "
    "process_flag/23 process_info/12 processes/0 purge_module/1 put/2 ref_to_list/1 register/2 "
    "registered/0 setelement/3 spawn/1234 spawn_link/1234 spawn_monitor/1234 spawn_opt/2345 "
    "spawn_request/12345 spawn_request_abandon/1 split_binary/2 statistics/1 term_to_binary/12 "
    "term_to_iovec/12 throw/1 time/0 tuple_to_list/1 unalias/1 unlink/1 unregister/1 whereis/1 ";

constexpr std::string_view kBuiltInTypes =
    "any/0 arity/0 atom/0 binary/0 bitstring/0 bool/0 boolean/0 byte/0 char/0 dynamic/0 float/0 "
    "function/0 identifier/0 integer/0 iodata/0 iolist/0 list/01 map/0 maybe_improper_list/02 mfa/0 "
    "module/0 neg_integer/0 nil/0 no_return/0 node/0 non_neg_integer/0 none/0 nonempty_binary/0 "
    "nonempty_bitstring/0 nonempty_improper_list/2 nonempty_list/01 nonempty_maybe_improper_list/02 "
    "nonempty_string/0 number/0 pid/0 port/0 pos_integer/0 record/0 reference/0 string/0 term/0 timeout/0 "
    "tuple/0 ";

using NameSet = boost::unordered_flat_set<ast::NameArity>;

template <const std::string_view& List>
bool is_in(ast::NameArity name) {
  [[clang::no_destroy]] static const NameSet instance = [] {
    NameSet names;
    for (std::string_view rest = List; !rest.empty(); rest.remove_prefix(rest.find(' ') + 1)) {
      const std::string_view entry = rest.substr(0, rest.find(' '));
      const std::size_t slash = entry.rfind('/');
      const Term atom = intern_atom(entry.substr(0, slash));
      for (const char digit : entry.substr(slash + 1))
        names.insert({atom, static_cast<std::uint32_t>(digit - '0')});
    }
    return names;
  }();
  return instance.contains(name);
}

}  // namespace

bool is_arithmetic_operator(ast::NameArity name) { return is_in<kArithmeticOperators>(name); }

bool is_guard_operator(ast::NameArity name) {
  return is_in<kOtherGuardOperators>(name) || is_arithmetic_operator(name);
}

bool is_auto_imported(ast::NameArity name) {
  return is_guard_function(name) || is_in<kOtherAutoImports>(name);
}

bool is_guard_function(ast::NameArity name) { return is_in<kGuardFunctions>(name); }

Term renamed_type_test(ast::NameArity name) {
  if (name == ast::NameArity{"record"_atom, 2}) return "is_record"_atom;
  if (name.arity != 1) return Term::none();
  switch (name.name.word()) {
    case "atom"_atom.word(): return "is_atom"_atom;
    case "binary"_atom.word(): return "is_binary"_atom;
    case "float"_atom.word(): return "is_float"_atom;
    case "function"_atom.word(): return "is_function"_atom;
    case "integer"_atom.word(): return "is_integer"_atom;
    case "list"_atom.word(): return "is_list"_atom;
    case "number"_atom.word(): return "is_number"_atom;
    case "pid"_atom.word(): return "is_pid"_atom;
    case "port"_atom.word(): return "is_port"_atom;
    case "reference"_atom.word(): return "is_reference"_atom;
    case "tuple"_atom.word(): return "is_tuple"_atom;
    default: return Term::none();
  }
}

bool is_built_in_type(ast::NameArity name) { return is_in<kBuiltInTypes>(name); }

}  // namespace clause::syntax
