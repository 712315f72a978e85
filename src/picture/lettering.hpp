#pragma once

#include <string_view>

#include "picture/image.hpp"

// A font of square dots, which has only the digits, "m" and "s". Any other character is a space.

namespace tapsight {

Point lettering_size(std::string_view text, double dot_size);

/// Draws in white, from the top left `corner`.
void draw_lettering(Image& image, std::string_view text, Point corner, double dot_size);

}  // namespace tapsight
