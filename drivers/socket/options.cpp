#include "drivers/socket/options.h"

#include <net/if.h>
#include <netinet/tcp.h>

#include <cstring>
#include <utility>

#include "drivers/socket/address.h"
#include "rt/builtins/sizes.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"

namespace clause::drivers {
namespace {

constexpr std::size_t kMaxRawOptionBytes = 64 << 10;

// The values that an option takes.
enum class Form : std::uint8_t {
  kFlag,
  kInteger,
  kCount,
  kTimeout,
  kActive,
  kPacket,
  kMode,
  kDeliver,
  kDelimiter,
  kLinger,
  kInterface,
  kMembership,
  kBinary,
  kRaw,
  kAncillary,
};
enum class Scope : std::uint8_t { kAny, kStream, kDatagram };

// It is kept in a member of the settings, or by the kernel, or has code of its own.
struct Option {
  Term name;
  Form form;
  int level = 0;
  int number = 0;  // no option of the kernel's is 0
  bool SocketSettings::* flag = nullptr;
  int SocketSettings::* integer = nullptr;
  Scope scope = Scope::kAny;
};

constexpr Option kept(Term name, bool SocketSettings::* flag, Scope scope = Scope::kAny) {
  return {.name = name, .form = Form::kFlag, .flag = flag, .scope = scope};
}

constexpr Option kept(Term name, Form form, int SocketSettings::* integer, Scope scope = Scope::kAny) {
  return {.name = name, .form = form, .integer = integer, .scope = scope};
}

using enum Form;
using Settings = SocketSettings;

// The most used come first.
constexpr Option kOptions[] = {
    {"active"_atom, kActive},
    {"packet"_atom, kPacket},
    {"mode"_atom, kMode},
    {"deliver"_atom, kDeliver},
    {"packet_size"_atom, kCount},
    {"line_delimiter"_atom, kDelimiter},
    {"raw"_atom, kRaw},
    kept("buffer"_atom, kInteger, &Settings::buffer),
    kept("header"_atom, kCount, &Settings::header),
    kept("high_watermark"_atom, kInteger, &Settings::high_watermark, Scope::kStream),
    kept("low_watermark"_atom, kInteger, &Settings::low_watermark, Scope::kStream),
    kept("high_msgq_watermark"_atom, kInteger, &Settings::high_msgq_watermark),
    kept("low_msgq_watermark"_atom, kInteger, &Settings::low_msgq_watermark),
    kept("send_timeout"_atom, kTimeout, &Settings::send_timeout, Scope::kStream),
    kept("read_packets"_atom, kCount, &Settings::read_packets, Scope::kDatagram),
    kept("exit_on_close"_atom, &Settings::exit_on_close),
    kept("send_timeout_close"_atom, &Settings::send_timeout_close, Scope::kStream),
    kept("show_econnreset"_atom, &Settings::show_econnreset, Scope::kStream),
    kept("read_ahead"_atom, &Settings::read_ahead, Scope::kStream),
    kept("delay_send"_atom, &Settings::delay_send, Scope::kStream),
    kept("non_block_send"_atom, &Settings::non_block_send),
    kept("debug"_atom, &Settings::debug),
    kept("exclusiveaddruse"_atom, &Settings::exclusiveaddruse),
    {"reuseaddr"_atom, kFlag, SOL_SOCKET, SO_REUSEADDR},
    {"reuseport"_atom, kFlag, SOL_SOCKET, SO_REUSEPORT},
    {"reuseport_lb"_atom, kFlag, SOL_SOCKET, SO_REUSEPORT},
    {"keepalive"_atom, kFlag, SOL_SOCKET, SO_KEEPALIVE},
    {"dontroute"_atom, kFlag, SOL_SOCKET, SO_DONTROUTE},
    {"broadcast"_atom, kFlag, SOL_SOCKET, SO_BROADCAST},
    {"linger"_atom, kLinger, SOL_SOCKET, SO_LINGER},
    {"sndbuf"_atom, kInteger, SOL_SOCKET, SO_SNDBUF},
    {"recbuf"_atom, kInteger, SOL_SOCKET, SO_RCVBUF},
    {"priority"_atom, kInteger, SOL_SOCKET, SO_PRIORITY},
    {"bind_to_device"_atom, kBinary, SOL_SOCKET, SO_BINDTODEVICE},
    {"nodelay"_atom, kFlag, IPPROTO_TCP, TCP_NODELAY},
    {"nopush"_atom, kFlag, IPPROTO_TCP, TCP_CORK},
    {"keepcnt"_atom, kInteger, IPPROTO_TCP, TCP_KEEPCNT},
    {"keepidle"_atom, kInteger, IPPROTO_TCP, TCP_KEEPIDLE},
    {"keepintvl"_atom, kInteger, IPPROTO_TCP, TCP_KEEPINTVL},
    {"user_timeout"_atom, kCount, IPPROTO_TCP, TCP_USER_TIMEOUT},
    {"tos"_atom, kInteger, IPPROTO_IP, IP_TOS},
    {"ttl"_atom, kInteger, IPPROTO_IP, IP_TTL},
    {"recvtos"_atom, kFlag, IPPROTO_IP, IP_RECVTOS},
    {"recvttl"_atom, kFlag, IPPROTO_IP, IP_RECVTTL},
    {"pktoptions"_atom, kAncillary, IPPROTO_IP, IP_PKTOPTIONS},
    {"multicast_ttl"_atom, kInteger, IPPROTO_IP, IP_MULTICAST_TTL},
    {"multicast_loop"_atom, kFlag, IPPROTO_IP, IP_MULTICAST_LOOP},
    {"multicast_if"_atom, kInterface, IPPROTO_IP, IP_MULTICAST_IF},
    {"add_membership"_atom, kMembership, IPPROTO_IP, IP_ADD_MEMBERSHIP},
    {"drop_membership"_atom, kMembership, IPPROTO_IP, IP_DROP_MEMBERSHIP},
    {"tclass"_atom, kInteger, IPPROTO_IPV6, IPV6_TCLASS},
    {"recvtclass"_atom, kFlag, IPPROTO_IPV6, IPV6_RECVTCLASS},
    {"ipv6_v6only"_atom, kFlag, IPPROTO_IPV6, IPV6_V6ONLY},
    {"netns"_atom, kBinary},
};

// Where an IPv6 socket has its own in place of one above.
constexpr Option kIpv6Options[] = {
    {"pktoptions"_atom, kAncillary, IPPROTO_IPV6, IPV6_2292PKTOPTIONS},
    {"multicast_ttl"_atom, kInteger, IPPROTO_IPV6, IPV6_MULTICAST_HOPS},
    {"multicast_loop"_atom, kFlag, IPPROTO_IPV6, IPV6_MULTICAST_LOOP},
    {"multicast_if"_atom, kInterface, IPPROTO_IPV6, IPV6_MULTICAST_IF},
    {"add_membership"_atom, kMembership, IPPROTO_IPV6, IPV6_JOIN_GROUP},
    {"drop_membership"_atom, kMembership, IPPROTO_IPV6, IPV6_LEAVE_GROUP},
};

const Option* find_option(Term name, int family = AF_INET) {
  const auto find_in = [&](std::span<const Option> table) {
    const auto found = std::ranges::find(table, name, &Option::name);
    return found == table.end() ? nullptr : &*found;
  };
  const Option* const special = family == AF_INET6 ? find_in(kIpv6Options) : nullptr;
  return special != nullptr ? special : find_in(kOptions);
}

bool is_flag(Term term) { return term == boolean(true) || term == boolean(false); }
bool is_int(Term term) {
  return term.is_small() && term.as_small() >= INT32_MIN && term.as_small() <= UINT32_MAX;
}
int as_int(Term term) { return static_cast<int>(std::min<std::int64_t>(term.as_small(), INT32_MAX)); }

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// {Group, Interface} or {Group, Interface, Index}; for IPv6, {Group, Index}.
std::optional<std::string> read_membership(Term value) {
  if (!is_tuple_of_size(value, 2) && !is_tuple_of_size(value, 3)) return std::nullopt;
  const std::span<const Term> parts = value.as_tuple();
  if (const std::optional<in6_addr> group = read_ipv6(parts[0]);
      group && parts.size() == 2 && is_int(parts[1]))
    return bytes_of(ipv6_mreq{*group, static_cast<unsigned>(as_int(parts[1]))});
  const std::optional<in_addr> group = read_ipv4(parts[0]);
  const std::optional<in_addr> interface = read_ipv4(parts[1]);
  const Term index = parts.size() == 3 ? parts[2] : Term::small(0);
  if (!group || !interface || !is_int(index)) return std::nullopt;
  return bytes_of(ip_mreqn{*group, *interface, as_int(index)});
}

bool has_form(Form form, Term value) {
  switch (form) {
    case kFlag: return is_flag(value);
    case kInteger: return is_int(value);
    case kCount: return is_int(value) && value.as_small() >= 0;
    case kTimeout: return value == "infinity"_atom || is_int(value);
    case kActive:
      return is_flag(value) || value == "once"_atom ||
             (value.is_small() && std::in_range<std::int16_t>(value.as_small()));
    case kPacket: return packet_type_from(value).has_value();
    case kMode: return value == "list"_atom || value == "binary"_atom;
    case kDeliver: return value == "port"_atom || value == "term"_atom;
    case kDelimiter: return size_up_to(value, UINT8_MAX).has_value();
    case kLinger:
      return is_tuple_of_size(value, 2) && is_flag(value.as_tuple()[0]) && is_int(value.as_tuple()[1]);
    case kInterface: return is_int(value) || read_ipv4(value);
    case kMembership: return read_membership(value).has_value();
    case kBinary: return is_binary(value);
    case kRaw:
      return is_tuple_of_size(value, 3) && is_int(value.as_tuple()[0]) && is_int(value.as_tuple()[1]) &&
             is_binary(value.as_tuple()[2]);
    case kAncillary: return false;
  }
  std::unreachable();
}

// The kernel's form of a valid value.
std::string encode(Form form, Term value) {
  switch (form) {
    case kFlag: return bytes_of(value == boolean(true) ? 1 : 0);
    case kLinger:
      return bytes_of(
          linger{value.as_tuple()[0] == boolean(true) && as_int(value.as_tuple()[1]) == 0 ? 1 : 0, 0});
    case kMembership: return read_membership(value).value_or("");
    case kBinary: return std::string(BinaryBytes(value).view());
    default: return is_int(value) ? bytes_of(as_int(value)) : bytes_of(read_ipv4(value).value_or(in_addr{}));
  }
}

bool set_in_kernel(const OptionTarget& target, int level, int number, std::string_view bytes) {
  return target.descriptor == -1 || setsockopt(target.descriptor, level, number, bytes.data(),
                                               static_cast<socklen_t>(bytes.size())) == 0;
}

// `bytes` gives the room, and what the kernel is to find there.
bool get_from_kernel(const OptionTarget& target, int level, int number, std::string& bytes) {
  auto size = static_cast<socklen_t>(bytes.size());
  if (getsockopt(target.descriptor, level, number, bytes.data(), &size) != 0) return false;
  bytes.resize(size);
  return true;
}

bool set_activity(Settings& settings, Term value, bool& has_run_out) {
  if (!value.is_small()) {
    settings.active_count = 0;
    settings.activity = value == boolean(true) ? Activity::kActive : Activity::kPassive;
    if (value == "once"_atom) settings.activity = Activity::kOnce;
    return true;
  }
  const int count = settings.active_count + as_int(value);
  if (count > INT16_MAX) return false;
  has_run_out = count <= 0;
  settings.active_count = std::max(count, 0);
  settings.activity = has_run_out ? Activity::kPassive : Activity::kCounted;
  return true;
}

// What setting one option does to the others.
void follow_up(Settings& settings, Term name, Term value) {
  if (name == "buffer"_atom) {
    settings.buffer = std::max(settings.buffer, 1);
    settings.is_buffer_chosen = true;
  } else if (name == "recbuf"_atom && !settings.is_buffer_chosen) {
    settings.buffer = std::max(settings.buffer, as_int(value));
  } else if (name == "priority"_atom) {
    settings.priority = as_int(value);
  } else if (name == "high_watermark"_atom) {
    settings.high_watermark = std::max(settings.high_watermark, 0);
    settings.low_watermark = std::min(settings.low_watermark, settings.high_watermark);
  } else if (name == "low_watermark"_atom) {
    settings.low_watermark = std::max(settings.low_watermark, 0);
    settings.high_watermark = std::max(settings.low_watermark, settings.high_watermark);
  }
}

bool set_option(const OptionTarget& target, const Option& option, Term value, bool& has_run_out) {
  Settings& settings = target.settings;
  switch (option.form) {
    case kActive: return set_activity(settings, value, has_run_out);
    case kPacket: settings.format.type = packet_type_from(value).value_or(PacketType::kRaw); return true;
    case kMode: settings.is_binary = value == "binary"_atom; return true;
    case kDeliver: settings.delivers_as_port = value == "port"_atom; return true;
    case kDelimiter: settings.format.line_delimiter = static_cast<char>(value.as_small()); return true;
    case kRaw: {
      // As on OTP, the kernel's refusal of a raw option is no error.
      const std::span<const Term> parts = value.as_tuple();
      set_in_kernel(target, as_int(parts[0]), as_int(parts[1]), BinaryBytes(parts[2]).view());
      return true;
    }
    case kLinger:
      settings.lingers = value.as_tuple()[0] == boolean(true);
      settings.linger_seconds = std::max(as_int(value.as_tuple()[1]), 0);
      break;
    default: break;
  }
  if (option.name == "netns"_atom) return false;
  if (option.name == "packet_size"_atom)
    settings.format.max_body_bytes = static_cast<std::uint32_t>(value.as_small());
  if (option.flag != nullptr) settings.*option.flag = value == boolean(true);
  if (option.integer != nullptr)
    settings.*option.integer = value.is_small() ? as_int(value) : Settings::kForever;
  follow_up(settings, option.name, value);
  // Code that is written for TCP also runs on other sockets, and on older kernels.
  return option.number == 0 ||
         set_in_kernel(target, option.level, option.number, encode(option.form, value)) ||
         option.level == IPPROTO_TCP;
}

// Calls `use(name, value)` for each option, and says whether all were well formed and used.
bool for_each_option(Term options, auto use) {
  for (; options.is_cons(); options = options.tail()) {
    const Term option = options.head();
    bool is_used = false;
    if (option == "binary"_atom || option == "list"_atom) {
      is_used = use("mode"_atom, option);
    } else if (is_tuple_of_size(option, 2)) {
      is_used = use(option.as_tuple()[0], option.as_tuple()[1]);
    } else if (is_tuple_of_size(option, 4) && option.as_tuple()[0] == "raw"_atom) {
      Heap scratch;
      is_used = use("raw"_atom, tuple_from(scratch, option.as_tuple().subspan(1)));
    }
    if (!is_used) return false;
  }
  return options.is_nil();
}

Term activity_term(const Settings& settings) {
  if (settings.activity == Activity::kCounted) return Term::small(settings.active_count);
  return settings.activity == Activity::kOnce ? "once"_atom : boolean(settings.activity == Activity::kActive);
}

Term kernel_value(Heap& heap, const OptionTarget& target, const Option& option) {
  constexpr std::size_t kRoomBytes = 256;
  const bool is_short = option.form != kBinary && option.form != kAncillary;
  std::string bytes(is_short ? sizeof(int) : kRoomBytes, '\0');
  if (option.number == 0 || !get_from_kernel(target, option.level, option.number, bytes)) return Term::none();
  if (option.form == kBinary) return make_binary(heap, std::string_view(bytes).substr(0, bytes.find('\0')));
  if (option.form == kAncillary) {
    msghdr message{};
    message.msg_control = bytes.data();
    message.msg_controllen = bytes.size();
    return ancillary_term(heap, message);
  }
  int number = 0;
  std::memcpy(&number, bytes.data(), bytes.size());
  if (option.form == kInterface && option.level == IPPROTO_IP)
    return ip_term(heap, std::bit_cast<in_addr>(number));
  return option.form == kFlag ? boolean(number != 0) : Term::small(number);
}

// None if this socket does not have the option.
Term option_value(Heap& heap, const OptionTarget& target, const Option& option) {
  const Settings& settings = target.settings;
  if (option.scope == (target.is_stream ? Scope::kDatagram : Scope::kStream)) return Term::none();
  switch (option.form) {
    case kActive: return activity_term(settings);
    case kPacket: return packet_type_term(settings.format.type);
    case kMode: return settings.is_binary ? "binary"_atom : "list"_atom;
    case kDeliver: return settings.delivers_as_port ? "port"_atom : "term"_atom;
    case kLinger: return tuple_of(heap, boolean(settings.lingers), Term::small(settings.linger_seconds));
    case kTimeout: return settings.send_timeout < 0 ? "infinity"_atom : Term::small(settings.send_timeout);
    default: break;
  }
  if (option.name == "packet_size"_atom) return Term::small(settings.format.max_body_bytes);
  if (option.flag != nullptr) return boolean(settings.*option.flag);
  if (option.integer != nullptr) return Term::small(settings.*option.integer);
  return kernel_value(heap, target, option);
}

// `parts` are the level, the number, and a size or a binary. False if they are not.
bool push_raw_option(Heap& heap, ListBuilder& list, const OptionTarget& target, std::span<const Term> parts) {
  if (parts.size() == 1 && parts[0].is_tuple()) parts = parts[0].as_tuple();
  if (parts.size() != 3 || !is_int(parts[0]) || !is_int(parts[1])) return false;
  const std::optional<std::size_t> size = size_up_to(parts[2], kMaxRawOptionBytes);
  if (!size && !is_binary(parts[2])) return false;
  std::string bytes = size ? std::string(*size, '\0') : std::string(BinaryBytes(parts[2]).view());
  if (get_from_kernel(target, as_int(parts[0]), as_int(parts[1]), bytes))
    list.push(tuple_of(heap, "raw"_atom, parts[0], parts[1], make_binary(heap, bytes)));
  return true;
}

}  // namespace

bool is_valid_option(Term name, Term value) {
  const Option* const option = find_option(name);
  return option != nullptr && has_form(option->form, value);
}

bool set_options(const OptionTarget& target, Term options, bool& has_run_out) {
  return for_each_option(options, is_valid_option) && for_each_option(options, [&](Term name, Term value) {
           return set_option(target, *find_option(name, target.family), value, has_run_out);
         });
}

Term get_options(Heap& heap, const OptionTarget& target, Term names) {
  ListBuilder list(heap);
  for (; names.is_cons(); names = names.tail()) {
    const Term name = names.head();
    if (name.is_tuple() && !name.as_tuple().empty() && name.as_tuple()[0] == "raw"_atom) {
      if (!push_raw_option(heap, list, target, name.as_tuple().subspan(1))) return Term::none();
      continue;
    }
    const Option* const option = find_option(name, target.family);
    if (option == nullptr || option->form == kDelimiter || option->form == kMembership ||
        option->form == kRaw)
      return Term::none();
    if (const Term value = option_value(heap, target, *option); !value.is_none())
      list.push(tuple_of(heap, name, value));
  }
  return names.is_nil() ? list.finish() : Term::none();
}

Term ancillary_term(Heap& heap, msghdr& message) {
  ListBuilder list(heap);
  for (cmsghdr* item = CMSG_FIRSTHDR(&message); item != nullptr; item = CMSG_NXTHDR(&message, item)) {
    for (const Term name : {"tos"_atom, "ttl"_atom, "tclass"_atom}) {
      const Option& option = *find_option(name);
      if (item->cmsg_level != option.level || item->cmsg_type != option.number) continue;
      int value = *CMSG_DATA(item);
      if (item->cmsg_len == CMSG_LEN(sizeof value)) std::memcpy(&value, CMSG_DATA(item), sizeof value);
      list.push(tuple_of(heap, name, Term::small(value)));
    }
  }
  return list.finish();
}

std::optional<std::string> read_ancillary(Term items) {
  std::string bytes;
  const bool are_valid = for_each_option(items, [&](Term name, Term value) {
    if ((name != "tos"_atom && name != "ttl"_atom && name != "tclass"_atom) || !is_int(value)) return false;
    const Option& option = *find_option(name);
    bytes += bytes_of(cmsghdr{CMSG_LEN(sizeof(int)), option.level, option.number}) + bytes_of(as_int(value));
    bytes.resize(CMSG_ALIGN(bytes.size()));
    return true;
  });
  return are_valid ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace clause::drivers
