#include "platforms/saved_state.hpp"

#include "base/text.hpp"

namespace tapsight {

bool SavedState::exists() const {
  return std::filesystem::exists(path);
}

Json SavedState::load() const {
  Json saved = parse_json(read_file(path, size_t{1} << 20U).value_or(""));
  return member(saved, "version") == version ? saved : Json();
}

void SavedState::save(Json state, const Environment& settings) const {
  state["version"] = version;
  state["settings"] = settings;
  std::ignore = write_file(path, json_line(state));
}

void SavedState::remove() const {
  remove_path(path);
}

Result<> SavedState::check(const Environment& settings) const {
  const Json saved = load();
  for (const auto& [name, value] : settings) {
    if (const std::string stored = text_at(member(saved, "settings"), name.c_str());
        !saved.is_null() && stored != value) {
      return fail(Code::usage, fmt::format("the device is in use with {}={}", name, quote(stored)),
                  "release it first: tapsight daemon stop");
    }
  }
  return {};
}

Result<Environment> SavedState::settings() const {
  Environment settings;
  if (!read_member(load(), "settings", settings)) {
    remove();
    return fail(Code::no_device, "the device is not in use");
  }
  return settings;
}

}  // namespace tapsight
