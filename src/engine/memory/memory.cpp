#include "engine/memory/memory.hpp"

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
                                   before, after, texts, title_text, list_size, twins, wordless, region)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Known, print, uid, owner, seen, ref, name, anchor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Identities, known, reads, next_uid, next_ref)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShownLine, uid, name, body, list, row, ticking, centre)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shown, header, more, lines, scroller, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Phrase, exact, stem, numbers, ticking)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Meaning, parts, state, frame, clipped, scrolled, warned)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Baseline, shown, values, read, question)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Secrets, salt, marks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, kind, level, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Notice, kind, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal, lines, written, read_up_to, notices, notices_dropped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeTuning, max_probes, min_cell, seed_width, seed_height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Named, uid, container, looks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Names, given, repeats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PastStep, line, caveat, opens)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, steps, variables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signs, spinners, spinners_in_bar, title, blank, opened)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShownMeanings::Record, caller, meaning)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShownMeanings, records)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Memory, identities, baselines, secrets, journal, tuning, names, history, told, signs)

namespace {

/// Raise it with any change to the lists above, and extend `upgrade`.
constexpr int k_memory_version = 5;

int saved_next_ref(const Path& folder) {
  return std::max(1, rounded(parse_number(read_file(folder / "refs", 100).value_or("")).value_or(1)));
}

/// Adds to a version 4 file the members that were introduced later.
void upgrade(Json& saved) {
  saved.update({{"version", k_memory_version}, {"told", ShownMeanings()}, {"signs", Signs()}});
  try {
    for (Json& known : saved.at("identities").at("known")) {
      known.at("print").update({{"wordless", false}, {"region", 0}});
    }
    for (Json& baseline : saved.at("baselines")) {
      baseline["question"] = Json::array();
      for (Json& line : baseline.at("shown").at("lines")) {
        line["centre"] = Point();
      }
    }
  } catch (const Json::exception&) {
    saved.erase("identities");
  }
}

bool is_consistent(const Identities& identities) {
  uint64_t uid = 0;
  return std::ranges::all_of(identities.known, [&](const Known& one) {
    return std::exchange(uid, one.uid) < one.uid && one.uid < identities.next_uid && one.ref < identities.next_ref &&
           one.print.title_text < std::ssize(one.print.texts);
  });
}

}  // namespace

void save_memory(const Path& folder, const Memory& memory) {
  Json saved = memory;
  saved["version"] = k_memory_version;
  std::ignore = write_file(folder / "memory.json", json_line(saved));
}

Memory load_memory(const Path& folder) {
  Json saved = parse_shallow_json(read_file(folder / "memory.json", size_t{256} << 20U).value_or(""), 200);
  remove_path(folder / "memory.json");
  if (member(saved, "version") == 4) {
    upgrade(saved);
  }
  Memory memory;
  if (member(saved, "version") == k_memory_version) {
    // These members share uids, so they are restored together or not at all.
    if (!read_member(saved, "identities", memory.identities) || !is_consistent(memory.identities) ||
        !read_member(saved, "baselines", memory.baselines) || !read_member(saved, "names", memory.names) ||
        !read_member(saved, "told", memory.told)) {
      memory = {};
    }
    read_member(saved, "journal", memory.journal);
    read_member(saved, "tuning", memory.tuning);
    read_member(saved, "history", memory.history);
    read_member(saved, "signs", memory.signs);
  }
  memory.secrets = load_secrets(folder);
  read_member(member(saved, "secrets"), "salt", memory.secrets.salt);
  read_member(member(saved, "secrets"), "marks", memory.secrets.marks);
  memory.identities.next_ref = std::max(memory.identities.next_ref, saved_next_ref(folder));
  return memory;
}

bool save_next_ref(const Path& folder, int next_ref) {
  // Overwrite in place, which works even on a full disk.
  const Fd file = open_file(folder / "refs", O_WRONLY | O_CREAT | O_NOFOLLOW);
  return file && write_all(file.get(), fmt::format("{:010}", next_ref), after(1s)) == Io::done;
}

void forget_memory(const Path& folder) {
  remove_path(folder / "memory.json");
}

}  // namespace tapsight
