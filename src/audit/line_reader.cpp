#include "audit/line_reader.hpp"

namespace tapsight {
namespace {

/// Enough for a JPEG whose size comes after its EXIF data and a colour profile.
constexpr size_t k_kept_base64 = size_t{192} << 10U;

bool is_base64(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '/' && c <= '9') || c == '+';
}

}  // namespace

Result<> each_transcript_line(const Path& path, const std::function<void(std::string_view line, bool whole)>& visit) {
  std::string line;
  size_t run = 0;
  bool first = true;
  const auto end_line = [&] {
    visit(line, line.size() <= k_longest_transcript_line);
    line.clear();
  };
  TRY(each_chunk(path, [&](std::string_view chunk) -> Result<> {
    if (std::exchange(first, false) && (chunk.starts_with("\xFF\xFE") || chunk.starts_with("\xFE\xFF"))) {
      return fail(Code::bad_input, fmt::format("{} is UTF-16, and transcripts are UTF-8", file_label(path)),
                  "copy the original file, or save it as UTF-8");
    }
    for (const char c : chunk) {
      run = is_base64(c) ? run + 1 : 0;
      if (c == '\n') {
        end_line();
      } else if (run <= k_kept_base64 && line.size() <= k_longest_transcript_line) {
        line += c;
      }
    }
    return {};
  }));
  end_line();
  return {};
}

}  // namespace tapsight
