#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "picture/image.hpp"

namespace tapsight {

enum class ImageFormat { jpeg, png };

inline constexpr int k_jpeg_quality = 85;
inline constexpr int64_t k_max_pixels = 50'000'000;

/// Detects the format from the file's first bytes.
std::optional<ImageFormat> format_of(std::string_view bytes);

/// Reads only the header, so the start of a file is enough.
std::optional<Size> size_of(std::string_view bytes);

Result<Image> decode_image(std::string_view bytes);
Result<std::string> encode_image(const Image& image, ImageFormat format, int quality = k_jpeg_quality);

}  // namespace tapsight
