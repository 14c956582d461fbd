// The builtins beneath the standard I/O servers.
#include <sys/ioctl.h>
#include <unistd.h>

#include "drivers/drivers.h"
#include "drivers/io/posix.h"
#include "rt/base/standard_streams.h"
#include "rt/builtins/sizes.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"

namespace clause::drivers {
namespace {

std::optional<int> standard_descriptor(Term number) {
  return size_up_to(number, kStandardError).transform([](std::size_t value) {
    return static_cast<int>(value);
  });
}

Term write_bytes(Caller& caller, Term number, Term bytes) {
  const std::optional<int> descriptor = standard_descriptor(number);
  if (!descriptor || !is_binary(bytes)) return caller.badarg();
  charge_bytes(caller, byte_size(bytes));
  const int error = write_to_descriptor(*descriptor, BinaryBytes(bytes).view());
  return error == 0 ? "ok"_atom : posix_error(caller.heap, error);
}

// {Columns, Rows}, or false if it is no terminal.
Term terminal_size(Caller& caller, Term number) {
  const std::optional<int> descriptor = standard_descriptor(number);
  if (!descriptor) return caller.badarg();
  winsize size{};
  if (ioctl(*descriptor, TIOCGWINSZ, &size) == -1) return boolean(false);
  return tuple_of(caller.heap, Term::small(size.ws_col), Term::small(size.ws_row));
}

// How many bytes the first line has, with its line feed; 0 if there is none.
Term line_size(Caller& caller, Term binary) {
  if (!is_binary(binary)) return caller.badarg();
  return size_term(BinaryBytes(binary).view().find('\n') + 1);
}

constexpr Builtin kRows[] = {
    builtin<"clause_system", "write", write_bytes>(kImpure),
    builtin<"clause_system", "terminal_size", terminal_size>(kReads),
    builtin<"clause_system", "line_size", line_size>(kPure, Type::kSmall),
};

}  // namespace

std::span<const Builtin> standard_io_builtins() { return kRows; }

}  // namespace clause::drivers
