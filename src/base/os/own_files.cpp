#include "base/os/own_files.hpp"

#include <fcntl.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>

namespace tapsight {

Result<> check_replaceable(const Path& path, std::string_view signature) {
  constexpr uintmax_t k_end_bytes = 1024;
  std::error_code no_file;
  const uintmax_t size = std::filesystem::file_size(path, no_file);
  if (no_file || size == 0) {
    return {};
  }
  const Fd file = open_file(path, O_RDONLY);
  std::string ends;
  for (const uintmax_t offset : {uintmax_t{0}, size - std::min(size, k_end_bytes)}) {
    std::string bytes(k_end_bytes, '\0');
    bytes.resize(std::max<ssize_t>(0, pread(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset))));
    ends += bytes;
  }
  if (RE2::PartialMatch(ends, RE2(std::string(signature), RE2::Latin1))) {
    return {};
  }
  return fail(Code::usage, display_path(path) + " exists, and tapsight did not write it, so it was not replaced",
              "name another path, or delete that file");
}

bool is_inside(const Path& path, const Path& folder) {
  std::error_code ignored;
  const Path relative = std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored)
                            .lexically_relative(std::filesystem::weakly_canonical(folder, ignored));
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace tapsight
