#include "verbs/spec/numbered_files.hpp"

#include <map>

#include "base/geometry.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_kept_outputs = 100;

std::multimap<int, Path> numbered_files(const Path& folder, std::string_view stem) {
  std::multimap<int, Path> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (const std::vector<std::string> parts = split(entry.path().stem().string(), '-');
        parts.size() > 1 && parts[0] == stem) {
      files.emplace(rounded(parse_number(parts[1]).value_or(0)), entry.path());
    }
  }
  return files;
}

}  // namespace

Path next_numbered_path(const Path& folder, std::string_view stem, std::string_view extension) {
  const std::multimap<int, Path> files = numbered_files(folder, stem);
  return folder / fmt::format("{}-{}{}", stem, files.empty() ? 1 : files.rbegin()->first + 1, extension);
}

Path next_output_path(const Path& device_folder, std::string_view stem, std::string_view extension) {
  const Path folder = device_folder / "out";
  std::error_code ignored;
  std::filesystem::create_directory(folder, ignored);
  for (auto files = numbered_files(folder, stem); files.size() >= k_max_kept_outputs; files.erase(files.begin())) {
    remove_path(files.begin()->second);
  }
  return next_numbered_path(folder, stem, extension);
}

}  // namespace tapsight
