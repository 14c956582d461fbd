// erlang:decode_packet/3.
#include "rt/packet/packet.h"

#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/options.h"
#include "rt/builtins/sizes.h"
#include "rt/term/bits.h"

namespace clause {
namespace {

bool read_format_option(PacketFormat& format, Term name, Term value) {
  const std::optional<std::size_t> number = size_up_to(value, UINT32_MAX);
  if (!number) return false;
  switch (name.word()) {
    case "packet_size"_atom.word(): format.max_body_bytes = static_cast<std::uint32_t>(*number); return true;
    case "line_length"_atom.word(): format.max_line_bytes = static_cast<std::uint32_t>(*number); return true;
    case "line_delimiter"_atom.word():
      format.line_delimiter = static_cast<char>(*number);
      return format.type == PacketType::kLine && *number <= UINT8_MAX;
    default: return false;
  }
}

Term decode_packet(Caller& caller, Term type_option, Term binary, Term options) {
  const std::optional<PacketType> type = packet_type_from(type_option);
  if (!type) return bad_option(caller);
  if (!is_binary(binary)) return caller.badarg();
  PacketFormat format{.type = *type};
  if (!read_options(options, [&](Term name, Term value) { return read_format_option(format, name, value); }))
    return caller.badarg();

  Heap& heap = caller.heap;
  // The rest is then aligned too, so a loop over many packets copies once.
  if (bit_address(binary) % 8 != 0) binary = make_bits(heap, bit_address(binary), bit_size(binary));
  const BinaryBytes bytes(binary);
  const PacketExtent extent = measure_packet(format, bytes.view());
  if (extent.status == PacketExtent::Status::kInvalid) return tuple_of(heap, "error"_atom, "invalid"_atom);
  const std::size_t size = extent.total_bytes;
  if (is_http(*type) || *type == PacketType::kLine) charge_bytes(caller, size == 0 ? bytes.size() : size);
  if (extent.status == PacketExtent::Status::kIncomplete)
    return tuple_of(heap, "more"_atom, size == 0 ? "undefined"_atom : size_term(size));
  const Term packet = make_packet_term(heap, format, extent.body(bytes.view()), Term::nil(), binary);
  return tuple_of(heap, "ok"_atom, packet, slice_binary(heap, binary, size, bytes.size() - size));
}

constexpr Builtin kRows[] = {builtin<"erlang", "decode_packet", decode_packet>(kPure, Type::kTuple)};

}  // namespace

std::span<const Builtin> packet_builtins() { return kRows; }

}  // namespace clause
