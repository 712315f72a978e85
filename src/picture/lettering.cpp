#include "picture/lettering.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_glyph_names = "0123456789sm";
constexpr size_t k_glyph_pitch = 4;
constexpr auto k_glyph_rows = std::to_array<std::string_view>({
    "### .#. ### ### #.# ### ### ### ### ### ... .....",
    "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# .## ####.",
    "#.# .#. ### .## ### ### ### ..# ### ### ##. #.#.#",
    "#.# .#. #.. ..# ..# ..# #.# .#. #.# ..# ..# #.#.#",
    "### ### ### ### ..# ### ### .#. ### ### ##. #.#.#",
});

std::string_view glyph_row(char character, size_t row) {
  const size_t index = k_glyph_names.find(character);
  if (index == std::string_view::npos) {
    return ".";
  }
  const std::string_view rest = k_glyph_rows.at(row).substr(index * k_glyph_pitch);
  return rest.substr(0, rest.find(' '));
}

/// The distance from a character to the next, in dots.
double glyph_advance(char character) {
  return static_cast<double>(glyph_row(character, 0).size() + 1);
}

}  // namespace

Point lettering_size(std::string_view text, double dot_size) {
  double width = -1;
  for (const char character : text) {
    width += glyph_advance(character);
  }
  return Point{width, k_glyph_rows.size()} * dot_size;
}

void draw_lettering(Image& image, std::string_view text, Point corner, double dot_size) {
  for (const char character : text) {
    for (int row = 0; row < std::ssize(k_glyph_rows); ++row) {
      const std::string_view dots = glyph_row(character, row);
      for (int column = 0; column < std::ssize(dots); ++column) {
        if (dots[column] == '#') {
          fill(image, {corner.x + column * dot_size, corner.y + row * dot_size, dot_size, dot_size}, {255, 255, 255});
        }
      }
    }
    corner.x += glyph_advance(character) * dot_size;
  }
}

}  // namespace tapsight
