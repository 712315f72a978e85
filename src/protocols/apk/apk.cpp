#include "protocols/apk/apk.hpp"

#include <re2/re2.h>
#include <unzip.h>

#include "base/text.hpp"
#include "protocols/apk/binary_xml.hpp"

namespace tapsight {
namespace {

constexpr uintmax_t k_max_apk_bytes = 1'000'000'000;
constexpr size_t k_max_manifest_bytes = size_t{8} << 20U;
constexpr const char* k_whole_apk_hint = "build one whole APK: ./gradlew assembleDebug";

// Android knows an attribute by its id in android.R.attr. Its name may have been stripped.
constexpr uint32_t k_name_attribute = 0x01010003;
constexpr uint32_t k_debuggable_attribute = 0x0101000f;
constexpr uint32_t k_min_sdk_attribute = 0x0101020c;
constexpr uint32_t k_split_required_attribute = 0x01010591;
constexpr uint32_t k_required_splits_attribute = 0x0101064e;

struct ApkContents {
  std::string manifest;
  bool has_code = false;
  bool has_other_apks = false;
};

/// Returns false if the entry is damaged or too large.
bool read_zip_entry(unzFile zip, uint64_t size, std::string& bytes) {
  if (size > k_max_manifest_bytes || unzOpenCurrentFile(zip) != UNZ_OK) {
    return false;
  }
  bytes.resize(size);
  const int count = unzReadCurrentFile(zip, bytes.data(), size);
  return unzCloseCurrentFile(zip) == UNZ_OK && std::cmp_equal(count, size);
}

/// Returns nothing if the file is not a whole zip archive.
std::optional<ApkContents> list_apk(const Path& file, Apk& apk) {
  static const RE2 library(R"(lib/[^/]+/([^/]+\.so))");
  const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen64(file.c_str()), unzClose);
  ApkContents contents;
  int status = zip ? unzGoToFirstFile(zip.get()) : UNZ_BADZIPFILE;
  for (; status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
    unz_file_info64 entry{};
    std::array<char, 256> buffer{};
    unzGetCurrentFileInfo64(zip.get(), &entry, buffer.data(), buffer.size() - 1, nullptr, 0, nullptr, 0);
    const std::string name = buffer.data();
    if (name == "AndroidManifest.xml" && !read_zip_entry(zip.get(), entry.uncompressed_size, contents.manifest)) {
      return std::nullopt;
    }
    if (std::string library_name; RE2::FullMatch(name, library, &library_name)) {
      apk.native_libraries.insert(library_name);
    }
    contents.has_code = contents.has_code || name == "classes.dex";
    contents.has_other_apks = contents.has_other_apks || name.ends_with(".apk") || name == "BundleConfig.pb";
  }
  return status == UNZ_END_OF_LIST_OF_FILE ? std::optional(contents) : std::nullopt;
}

/// Returns whether the manifest is that of a whole app, which needs no other APK.
bool read_manifest(const std::vector<XmlAttribute>& attributes, Apk& apk) {
  bool is_whole = true;
  for (const auto& [element, id, name, text, number] : attributes) {
    if (element == "manifest" && name == "package") {
      apk.package = text;
    } else if (element == "manifest" && (name == "split" || id == k_required_splits_attribute)) {
      is_whole = is_whole && text.empty();
    } else if (id == k_split_required_attribute) {
      is_whole = is_whole && number == 0;
    } else if (element == "uses-sdk" && id == k_min_sdk_attribute) {
      apk.min_sdk = static_cast<int>(number);
    } else if (element == "application" && id == k_debuggable_attribute) {
      apk.debuggable = number != 0;
    } else if (element.starts_with("uses-permission") && id == k_name_attribute) {
      apk.permissions.insert(text);
    }
  }
  return is_whole;
}

}  // namespace

bool is_android_package_file(const std::string& name) {
  return RE2::FullMatch(name, R"((?is)(file:.*|[^:]*)\.(apk|aab|apks|xapk|apkm))");
}

Result<Apk> read_apk(const Path& file) {
  const auto refuse = [&](std::string_view cause, const char* hint) {
    return fail(Code::bad_input, fmt::format("{} {}", display_path(file), cause), hint);
  };
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(file, error);
  if (error || !open_file(file, O_RDONLY)) {
    return fail_errno("read " + display_path(file), error ? error.value() : errno);
  }
  if (size > k_max_apk_bytes) {
    return refuse("is larger than 1 GB", "build it with fewer assets");
  }
  Apk apk;
  const std::optional<ApkContents> contents = list_apk(file, apk);
  if (!contents) {
    return refuse("is damaged, or is not an APK", "build it again, and wait until the build has finished");
  }
  if (contents->manifest.empty() && contents->has_other_apks) {
    return refuse("is a bundle, not an APK", k_whole_apk_hint);
  }
  const bool is_whole = read_manifest(read_binary_xml(contents->manifest), apk);
  if (!RE2::FullMatch(apk.package, R"([A-Za-z]\w*(\.\w+)+)") || apk.package.size() > 223) {
    return refuse("has no valid AndroidManifest.xml", k_whole_apk_hint);
  }
  if (!is_whole) {
    return refuse("is only one part of a split app", k_whole_apk_hint);
  }
  return contents->has_code ? Result<Apk>(apk) : refuse("has no code", k_whole_apk_hint);
}

}  // namespace tapsight
