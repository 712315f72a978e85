#include "engine/memory/memory.hpp"

#include <fcntl.h>

#include "base/text.hpp"
#include "engine/memory/secret_store.hpp"

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& out, const std::optional<Value>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<Value>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<Value>());
  }
};

namespace tapsight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowText, exact, stem, length, distinctive, distinctive_stem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fingerprint, is_row, role, handle, id, key, content, label, frame, offset,
                                   in_scroller, clipped, focused, navigation, in_flat_row, whole_row, page, title,
                                   heading, context, before, after, texts, title_text, list_size, identical_count,
                                   textless, region, dialog)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KnownElement, fingerprint, uid, owner, last_read, ref, name, anchor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Identities, known, reads, next_uid, next_ref)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShownLine, uid, name, body, list, row, ticking, centre, is_control)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShownPrintedLine, uid, name, text, refs, band, ticking, disabled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shown, header, more, lines, printed_lines, scroller, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Line, uid, texts, checked, expanded, icon, ticking)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Placement, frame, clipped, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ByPart<std::vector<uint64_t>>, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KnownLine, line, is_control, context, placement, in_view, current, removed, unseen,
                                   alone, outdated, renamed, refused, self_changes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Baseline, shown, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, baseline, lines, filled, quiet_targets, focus, tapped_field, has_quiet_steps,
                                   last_use)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Overrides, conditions, mocks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, kind, level, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal, lines, written, read_up_to, notices, notices_dropped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeTuning, max_probes, min_cell, seed_width, seed_height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NamedElement, uid, container, signature)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NamedRefs, given, last_suffixes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PastStep, line, caveat, opens, in_dialog, caller)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BusySigns, spinners, spinners_in_bar, title, blank, opened)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Memory, identities, records, journal, tuning, names, history, signs, flow_start)

namespace {

/// Raise this version when the lists above change, unless a new member has a default. A file of another version is
/// dropped.
constexpr int k_memory_version = 9;

int saved_next_ref(const Path& folder) {
  return std::max(1, rounded(parse_number(read_file(folder / "refs", 100).value_or("")).value_or(1)));
}

Json read_saved(const Path& folder) {
  Json saved = parse_shallow_json(read_file(folder / "memory.json", size_t{256} << 20U).value_or(""), 200);
  return member(saved, "version") == k_memory_version ? saved : Json();
}

/// In the history, secrets become variables instead of bullets, so that it can still be replayed.
void write_saved(const Path& folder, Memory& memory, bool only_history) {
  for (PastStep& step : memory.history.steps) {
    step.line = replace_secrets_with_variables(memory.secrets, step.line);
  }
  Json saved = only_history ? Json::object() : Json(memory);
  for (auto& [caller, record] : memory.records) {
    if (!only_history && record.baseline) {
      memory.secrets.redact_json(saved["records"][caller]["baseline"]["values"]);
    }
  }
  memory.secrets.redact_answer(saved);
  saved.update({{"version", k_memory_version}, {"history", memory.history}});
  std::ignore = write_file(folder / "memory.json", json_line(saved));
}

bool is_consistent(const Identities& identities) {
  uint64_t uid = 0;
  return std::ranges::all_of(identities.known, [&](const KnownElement& one) {
    const bool is_ascending = uid < one.uid;
    uid = one.uid;
    return is_ascending && one.uid < identities.next_uid && one.ref < identities.next_ref &&
           one.fingerprint.title_text < std::ssize(one.fingerprint.texts);
  });
}

}  // namespace

std::string replace_secrets_with_variables(Secrets& secrets, std::string_view text,
                                           std::string (*write)(std::string_view)) {
  const auto written = [&](std::string_view part) { return write == nullptr ? std::string(part) : write(part); };
  std::string out;
  size_t done = 0;
  for (const Secrets::Span& span : secrets.find(text)) {
    if (span.begin > done) {
      out += written(text.substr(done, span.begin - done));
    }
    out += secrets.variable_for(std::string(text.substr(span.begin, span.end - span.begin)), span.characters == 0);
    done = span.end;
  }
  return out + (done == text.size() && !out.empty() ? "" : written(text.substr(done)));
}

void forget_unknown_lines(Memory& memory) {
  for (auto& [caller, record] : memory.records) {
    std::erase_if(record.lines, [&](const auto& line) { return memory.identities.find_by_uid(line.first) == nullptr; });
  }
}

void save_memory(const Path& folder, Memory& memory, Millis max_wait) {
  write_saved(folder, memory, false);
  hand_over_secrets(folder, memory.secrets, max_wait);
}

void save_history(const Path& folder, Memory& memory) {
  write_saved(folder, memory, true);
}

History saved_history(const Path& folder) {
  History history;
  read_member(read_saved(folder), "history", history);
  return history;
}

Memory load_memory(const Path& folder) {
  const Json saved = read_saved(folder);
  remove_path(folder / "memory.json");
  Memory memory;
  // These members share uids, so they are restored together or not at all.
  if (!read_member(saved, "identities", memory.identities) || !is_consistent(memory.identities) ||
      !read_member(saved, "records", memory.records) || !read_member(saved, "names", memory.names)) {
    memory = {};
  }
  read_member(saved, "journal", memory.journal);
  read_member(saved, "tuning", memory.tuning);
  read_member(saved, "history", memory.history);
  read_member(saved, "signs", memory.signs);
  read_member(saved, "flow_start", memory.flow_start);
  memory.secrets = take_secrets(folder);
  memory.identities.next_ref = std::max(memory.identities.next_ref, saved_next_ref(folder));
  return memory;
}

bool save_next_ref(const Path& folder, int next_ref) {
  // Overwrite in place, which works even on a full disk.
  const Fd file = open_file(folder / "refs", O_WRONLY | O_CREAT | O_NOFOLLOW);
  return file && write_all(file.get(), fmt::format("{:010}", next_ref), after(1s)) == Io::done;
}

void forget_memory(const Path& folder) {
  take_secrets(folder);
  remove_path(folder / "memory.json");
}

}  // namespace tapsight
