#include "engine/memory.hpp"

#include <fcntl.h>

#include "base/text.hpp"

template <>
struct nlohmann::adl_serializer<std::optional<tapsight::Point>> {
  static void to_json(json& out, const std::optional<tapsight::Point>& point) { out = point ? json(*point) : json(); }
  static void from_json(const json& in, std::optional<tapsight::Point>& point) {
    point = in.is_null() ? std::nullopt : std::optional(in.get<tapsight::Point>());
  }
};

namespace tapsight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowText, exact, stem, length, distinctive, distinctive_stem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fingerprint, is_row, role, handle, id, key, content, label, frame, offset, rides,
                                   clipped, focused, navigation, on_line, whole_row, page, title, heading, context,
                                   before, after, texts, title_text, list_size, twins)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Known, print, uid, owner, seen, ref, name, anchor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Identities, known, reads, next_uid, next_ref)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShownLine, uid, name, body, list, row, ticking)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shown, header, more, lines, scroller, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Baseline, shown, values, read)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Secrets, salt, marks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, kind, level, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Notice, kind, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal, lines, written, read_up_to, notices, notices_dropped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeTuning, max_probes, min_cell, seed_width, seed_height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Named, uid, container, looks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Names, given, repeats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PastStep, line, caveat, opens)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, steps, variables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Memory, identities, baselines, secrets, journal, tuning, names, history)

namespace {

/// Raise it with any change to the lists above. It is a cache: of another version, only the secrets are kept.
constexpr int k_memory_version = 4;

int saved_next_ref(const Path& folder) {
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(folder / "refs", missing);
  if (missing || std::filesystem::file_time_type::clock::now() - written > 24h) {
    return 1;
  }
  return std::max(1, rounded(parse_number(read_file(folder / "refs", 100).value_or("")).value_or(1)));
}

}  // namespace

void save_memory(const Path& folder, const Memory& memory) {
  Json saved = memory;
  saved["version"] = k_memory_version;
  std::ignore = write_file(folder / "memory.json", json_line(saved));
}

Memory load_memory(const Path& folder) {
  const Json saved = parse_json(read_file(folder / "memory.json", size_t{256} << 20U).value_or(""));
  remove_path(folder / "memory.json");
  Memory memory;
  if (member(saved, "version") == k_memory_version) {
    saved.get_to(memory);
  } else if (saved.contains("secrets")) {
    saved["secrets"].get_to(memory.secrets);
  }
  memory.identities.next_ref = std::max(memory.identities.next_ref, saved_next_ref(folder));
  return memory;
}

bool save_next_ref(const Path& folder, int next_ref) {
  // In place, which a full disk still allows.
  const Fd file = open_file(folder / "refs", O_WRONLY | O_CREAT | O_NOFOLLOW);
  return file && write_all(file.get(), fmt::format("{:010}", next_ref), after(1s)) == Io::done;
}

void forget_memory(const Path& folder, bool refs_too) {
  remove_path(folder / "memory.json");
  if (refs_too) {
    remove_path(folder / "refs");
  }
}

}  // namespace tapsight
