#include "base/siphash.hpp"

#include <bit>

namespace tapsight {

uint64_t siphash(const std::array<uint64_t, 2>& key, std::string_view text) {
  uint64_t a = key[0] ^ 0x736f6d6570736575U;
  uint64_t b = key[1] ^ 0x646f72616e646f6dU;
  uint64_t c = key[0] ^ 0x6c7967656e657261U;
  uint64_t d = key[1] ^ 0x7465646279746573U;
  const auto sip_rounds = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      a += b;
      c += d;
      b = std::rotl(b, 13) ^ a;
      d = std::rotl(d, 16) ^ c;
      a = std::rotl(a, 32) + d;
      c += b;
      b = std::rotl(b, 17) ^ c;
      d = std::rotl(d, 21) ^ a;
      c = std::rotl(c, 32);
    }
  };
  for (size_t at = 0; at <= text.size(); at += 8) {
    const std::string_view bytes = text.substr(at, 8);
    uint64_t word = bytes.size() < 8 ? uint64_t{text.size()} << 56U : 0;
    for (size_t i = 0; i < bytes.size(); ++i) {
      word |= uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    }
    d ^= word;
    sip_rounds(2);
    a ^= word;
  }
  c ^= 0xffU;
  sip_rounds(4);
  return a ^ b ^ c ^ d;
}

}  // namespace tapsight
