// What only a stream shows of packets: input in pieces, the state of HTTP, and headers for output.
#include "rt/packet/packet.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "rt/term/print.h"

namespace clause {
namespace {

using namespace std::string_view_literals;
using enum PacketType;
using enum PacketExtent::Status;
using Packets = std::vector<std::string>;

// The printed packets of a stream that arrives `piece_bytes` at a time.
Packets receive(PacketType type, std::string_view stream, std::size_t piece_bytes) {
  Heap heap;
  PacketFormat format{.type = type};
  Packets packets;
  std::string pending;
  for (std::size_t at = 0; at < stream.size(); at += piece_bytes) {
    std::size_t searched = pending.size();
    pending += stream.substr(at, piece_bytes);
    while (true) {
      const PacketExtent extent = measure_packet(format, pending, std::exchange(searched, 0));
      if (extent.status != kComplete) break;
      packets.push_back(print_term(make_packet_term(heap, format, extent.body(pending))));
      pending.erase(0, extent.total_bytes);
    }
  }
  return packets;
}

void expect_in_any_pieces(PacketType type, std::string_view stream, const Packets& expected) {
  for (std::size_t piece_bytes = 1; piece_bytes <= stream.size(); ++piece_bytes)
    EXPECT_EQ(receive(type, stream, piece_bytes), expected) << piece_bytes << " bytes at a time";
}

TEST(Packet, SplitInputGivesTheSamePackets) {
  expect_in_any_pieces(kLength2, "\0\2ab\0\0\0\1c\0"sv, {R"(<<"ab">>)", "<<>>", R"(<<"c">>)"});
  expect_in_any_pieces(kLine, "ab\nc\nd", {R"(<<"ab\n">>)", R"(<<"c\n">>)"});
}

TEST(Packet, HttpGoesFromStartLineToHeadersAndBack) {
  expect_in_any_pieces(
      kHttp, "bad\r\nGET * HTTP/1.1\r\nhost: a\r\n b\r\n\r\nHTTP/1.0 200 OK\r\n",
      {R"({http_error,"bad\r\n"})", "{http_request,'GET','*',{1,1}}",
       R"({http_header,14,'Host',"host","a\r\n b"})", "http_eoh", R"({http_response,{1,0},200,"OK"})"});
}

TEST(Packet, HugeDeclaredSizeIsReportedOrRefusedFromTheHeaderAlone) {
  const PacketExtent largest = measure_packet({.type = kLength4}, "\x7F\xFF\xFF\xFB");
  EXPECT_EQ(largest.status, kIncomplete);
  EXPECT_EQ(largest.total_bytes, kMaxPacketBytes);
  EXPECT_EQ(measure_packet({.type = kLength4}, "\x7F\xFF\xFF\xFC").status, kInvalid);
  EXPECT_EQ(measure_packet({.type = kLength4}, "\xFF\xFF\xFF\xFF").status, kInvalid);
  EXPECT_EQ(measure_packet({.type = kLength2, .max_body_bytes = 256}, "\1\1").status, kInvalid);
}

TEST(Packet, HeaderRefusesASizeThatDoesNotFit) {
  const auto header = [](PacketType type, std::size_t size) {
    const std::optional<PacketHeader> made = packet_header(type, size);
    return made ? std::string(made->view()) : "refused";
  };
  EXPECT_EQ(header(kLength1, 255), "\xFF");
  EXPECT_EQ(header(kLength1, 256), "refused");
  EXPECT_EQ(header(kLength2, 0x0102), "\1\2");
  EXPECT_EQ(header(kLength2, 0x10000), "refused");
  EXPECT_EQ(header(kLength4, 0x01020304), "\1\2\3\4");
  EXPECT_EQ(header(kLength4, std::size_t{1} << 32), "refused");
  EXPECT_EQ(header(kLine, std::size_t{1} << 32), "");
}

}  // namespace
}  // namespace clause
