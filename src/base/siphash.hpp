#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tapsight {

/// SipHash-2-4: a keyed one-way hash.
uint64_t siphash(const std::array<uint64_t, 2>& key, std::string_view text);

}  // namespace tapsight
