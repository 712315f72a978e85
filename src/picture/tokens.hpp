#pragma once

#include "picture/image.hpp"

namespace tapsight {

/// How a family of models converts an image to tokens. The image is scaled down to the limits, and each square patch
/// then costs one token. The figures are estimates.
struct ImagePricing {
  int patch_size = 0;
  int max_edge = 0;
  int max_tokens = 0;
};

inline constexpr ImagePricing k_claude_pricing{28, 1568, 1600};
inline constexpr ImagePricing k_claude_large_pricing{28, 2576, 4784};  ///< Opus 4.7 and later.
inline constexpr ImagePricing k_openai_pricing{32, 2048, 1536};
inline constexpr ImagePricing k_openai_original_pricing{32, 6000, 10000};

inline int image_tokens(Size size, const ImagePricing& pricing) {
  double scale = std::min(1.0, static_cast<double>(pricing.max_edge) / std::max(size.width, size.height));
  const auto patches = [&](int length) {
    return static_cast<int>(std::ceil(std::max(1.0, std::floor(length * scale + 1e-6)) / pricing.patch_size));
  };
  while (patches(size.width) * patches(size.height) > pricing.max_tokens) {
    scale *= 0.995;
  }
  return patches(size.width) * patches(size.height);
}

}  // namespace tapsight
