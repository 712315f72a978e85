#include "engine/verify/gone.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "engine/act/scroll.hpp"
#include "screen/layout/scrollers.hpp"
#include "screen/query/match.hpp"
#include "screen/query/purposes.hpp"
#include "screen/query/quantities.hpp"

namespace tapsight {
namespace {

/// A visible text that is the label with other punctuation, or the label and then a count or a sign of progress. A
/// check that a text is gone must not pass because of how the text was spelt.
const Entry* near_match(const Screen& screen, const Target& target) {
  const std::string wanted = alphanumerics(target.text);
  if (target.kind != Target::Kind::label || alphanumerics(without_digits(wanted)).empty()) {
    return nullptr;
  }
  const std::string start = fold_case(target.text.substr(0, target.text.find_last_not_of(". ") + 1));
  const RE2 in_progress(RE2::QuoteMeta(start.substr(0, start.find("..."))) +
                        R"((?:(?:\PL.*)?(?:\.\.\.|\d ?%)\)?| \(\d+\)| [x×]\d+))");
  const auto is_near = [&](const std::string& text) {
    const bool same_numbers = numbers_in(text) == numbers_in(target.text);
    return (same_numbers && alphanumerics(text) == wanted) || RE2::FullMatch(fold_case(text), in_progress);
  };
  // A sentence with a link in it is split over several outline lines, so consecutive lines are joined.
  const auto starts_matching_run = [&](const Entry& first) {
    std::string run;
    for (const Entry* entry = &first; entry <= &screen.entries.back() && screen.visible(*entry) &&
                                      !entry->label.empty() && wanted.starts_with(run) && run.size() < wanted.size();
         ++entry) {
      run += alphanumerics(entry->label);
      if (run == wanted && entry != &first) {
        return screen.node(*entry).parent == screen.node(first).parent ||
               screen.node(*entry).frame.y < screen.node(first).frame.bottom();
      }
    }
    return false;
  };
  const auto found = std::ranges::find_if(screen.entries, [&](const Entry& entry) {
    return screen.visible(entry) && passes_filters(screen, entry, target) &&
           (is_near(entry.label) || starts_matching_run(entry) || std::ranges::any_of(entry.texts, is_near));
  });
  return found == screen.entries.end() ? nullptr : &*found;
}

/// Whether the label has been a whole line of this screen.
bool was_a_line(const Record& record, const Target& target) {
  const auto is_label = [&](const std::string& text) { return text_matches(target.text, text, true); };
  return std::ranges::any_of(record.lines, [&](const auto& known) {
    return !known.second.earlier && std::ranges::any_of(known.second.line.texts, is_label);
  });
}

/// Whether a label that was never a line may be in an Android view that is known to draw its own content.
bool may_be_self_drawn(const Record& record, const Screen& screen, const Target& target) {
  const auto is_self_drawn = [&](const Entry& entry) {
    const Node& node = screen.node(entry);
    return entry.opaque && screen.visible(entry) && node.role == Role::canvas &&
           node.origin.type == "android.view.View";
  };
  return target.kind == Target::Kind::label && target.beside.empty() &&
         std::ranges::any_of(screen.entries, is_self_drawn) && !was_a_line(record, target);
}

/// A visible line that contains the label's words, if the label was never a whole line. The caller probably means that
/// line, and the check must not pass while the line is there.
const Entry* longer_match(const Record& record, const Screen& screen, const Target& target) {
  if (target.kind != Target::Kind::label || !target.beside.empty() ||
      alphanumerics(without_digits(target.text)).empty() || was_a_line(record, target)) {
    return nullptr;
  }
  const auto contains_label = [&](const std::string& text) { return contains_words(text, target.text); };
  const auto found = std::ranges::find_if(screen.entries, [&](const Entry& entry) {
    return screen.visible(entry) && passes_filters(screen, entry, target) &&
           (contains_label(entry.label) || std::ranges::any_of(entry.texts, contains_label) ||
            (screen.node(entry).multiline && contains_label(screen.node(entry).value)));
  });
  return found == screen.entries.end() ? nullptr : &*found;
}

/// For `Row >> Label`: a visible match if either part may be only some words of a line, as "Uploading" is of
/// "Uploading 40%".
const Entry* near_match_in_row(const Screen& screen, const Target& target) {
  Target loose = target;
  if (target.kind == Target::Kind::label) {
    loose.kind = Target::Kind::label_contains;
  }
  std::vector<Target> rows = {target.beside[0]};
  if (rows[0].kind == Target::Kind::label && match_target(screen, rows[0]).empty()) {
    for (const Entry& entry : screen.entries) {
      if (screen.visible(entry) && contains_words(entry.label, target.beside[0].text)) {
        rows.push_back({.text = entry.label});
      }
    }
  }
  for (const Target& row : rows) {
    loose.beside = {row};
    for (const Entry& entry : match_target(screen, loose)) {
      if (screen.visible(entry) &&
          (loose.kind == target.kind || contains_words(full_text(screen, entry), target.text))) {
        return screen.entry_of(entry.node);
      }
    }
  }
  return nullptr;
}

/// Whether the tree has only a dialog, as under a browser's alert, and the target was on the screen behind it.
bool is_left_out_by_dialog(const Identities& identities, const Screen& screen, const Target& target) {
  const ContextFinder contexts(screen);
  const auto is_in_dialog = [&](const Entry& entry) { return contexts.dialog_around(entry.node) >= 0; };
  if (screen.entries.empty() || !std::ranges::all_of(screen.entries, is_in_dialog)) {
    return false;
  }
  uint64_t last_read = 0;
  for (const KnownElement& known : identities.known) {
    if (known.fingerprint.dialog == 0) {
      last_read = std::max(last_read, known.last_read);
    }
  }
  return std::ranges::any_of(identities.known, [&](const KnownElement& known) {
    if (known.fingerprint.dialog != 0 || known.last_read != last_read) {
      return false;
    }
    if (target.kind == Target::Kind::ref) {
      return known.ref == target.number;
    }
    return target.kind != Target::Kind::label ||
           fold_case(known.fingerprint.label) == fold_case(cut(target.text, k_max_stored_label_length));
  });
}

bool is_under_dialog(const Screen& screen, const Entry& entry) {
  return !screen.place(entry).cover.empty() && std::ranges::any_of(screen.entries, [&](const Entry& other) {
    return other.role == Role::dialog && screen.visible(other) &&
           screen.node(other).frame.area() < screen.tree.screen.area() * 0.8;
  });
}

/// Whether the entry is under a layer that nearly fills the screen, as the next screen of an app covers the last one.
bool is_under_next_screen(const Screen& screen, const Entry& entry) {
  constexpr double k_min_screen_share = 0.75;
  const Node& covered = screen.node(entry);
  if (covered.measured && covered.measured->is_behind_screen) {
    return true;
  }
  for (int index = 0; index < screen.tree.size(); ++index) {
    const Node& window = screen.tree.nodes[index];
    const Rect& visible = screen.places[index].visible;
    if (window.occludes && !window.measured && window.role != Role::keyboard && visible.overlaps(covered.frame) &&
        visible.area() >= screen.tree.screen.area() * k_min_screen_share && !screen.tree.contains(index, entry.node)) {
      return true;
    }
  }
  return false;
}

/// Where a match that cannot be seen still is. Empty if it has gone, so that no scroll can bring it back.
std::string hidden_location(const Screen& screen, const Entry& entry) {
  if (is_under_dialog(screen, entry)) {
    return "under a dialog";
  }
  const Place& place = screen.place(entry);
  if (place.visibility == Visibility::covered) {
    return is_under_next_screen(screen, entry) ? "" : "under " + place.cover;
  }
  if (is_on_other_slide(screen, entry.node)) {
    return "on another slide";
  }
  return plan_reveal(screen, entry.node) ? "out of view" : "";
}

}  // namespace

Result<> expect_gone(const Session& session, const Matches& matches, const Target& target) {
  const Screen& screen = matches.view.screen;
  const Memory& memory = session.memory();
  if (matches.is_visible()) {
    return not_met(fmt::format("{} is still on screen", entry_name(screen, matches.entries[0])));
  }
  for (const Entry& entry : matches.entries) {
    if (const std::string where = hidden_location(screen, entry); !where.empty()) {
      return not_met(fmt::format("{} is still there, {}", entry_name(screen, entry), where),
                     "to check only that it cannot be seen, use --state offscreen or --state covered");
    }
  }
  if (target.kind == Target::Kind::ref && target.number >= memory.identities.next_ref) {
    return fail(Code::usage, fmt::format("@{} is not a ref on this device", target.number), "tapsight ui");
  }
  if (target.kind == Target::Kind::name && memory.names.find(target.text) == nullptr) {
    return fail(Code::usage, target.name() + " is not a ref on this device", "tapsight snapshot");
  }
  const Entry* near = target.beside.empty() ? near_match(screen, target) : near_match_in_row(screen, target);
  if (near == nullptr) {
    near = longer_match(session.record(), screen, target);
  }
  if (near != nullptr) {
    return not_met(fmt::format("{} is still on screen, which is nearly {}", entry_name(screen, *near), target.name()),
                   "if that is another text, name one that differs more");
  }
  const auto inconclusive = [&](const std::string& cause) {
    return not_met(fmt::format("{}, so it does not show whether {} has gone", cause, target.name()));
  };
  if (matches.view.has(Pending::Kind::blank)) {
    return inconclusive("the screen is blank");
  }
  if (screen.tree.is_server_error()) {
    return inconclusive(fmt::format("the page is an HTTP {} error", screen.tree.http_status));
  }
  if (is_left_out_by_dialog(memory.identities, screen, target)) {
    return inconclusive("the screen is behind a dialog");
  }
  if (matches.entries.empty() && may_be_self_drawn(session.record(), screen, target)) {
    return inconclusive("the screen has an opaque view that the app draws itself");
  }
  return {};
}

}  // namespace tapsight
