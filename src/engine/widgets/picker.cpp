#include "engine/widgets/picker.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "engine/answer/answer.hpp"
#include "gesture/paths.hpp"
#include "screen/query/dates.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

/// Whether an entry is a sentence about the whole popup, as opposed to one option's description.
bool is_popup_message(const Screen& popup, const Entry& entry) {
  const int parent = popup.node(entry).parent;
  const auto is_beside = [&](const Entry& other) {
    return is_control(other.role) && parent >= 0 && popup.tree.contains(parent, other.node);
  };
  return !is_control(entry.role) && entry.parent < 0 && popup.visible(entry) && is_sentence(entry.label) &&
         std::ranges::count_if(popup.entries, is_beside) != 1;
}

}  // namespace

bool is_sentence(const std::string& text) {
  return RE2::PartialMatch(text, R"([?？。]|\pL \pL+ \p{Sc}\d|\pL \S+.*\S\S[.!](?:$| \p{Lu}\pL* ))") &&
         !is_date_or_time(text);
}

Picker::Picker(Session& session, Found widget)
    : m_session(session), m_widget(std::move(widget)), m_before(m_widget.view.screen) {}

Result<View> Picker::open() {
  // Read the whole page first, so that content that is out of view is not mistaken for the popup.
  if (m_widget.node().origin.web && m_widget.view.screen.more.any()) {
    View whole = TRY(m_session.look({{.whole = true}, 0ms}));
    const Entry* same = whole.screen.entry_with_uid(m_widget.entry.uid);
    if (same != nullptr && (same->tap - m_widget.entry.tap).length() > 1) {
      return fail(Code::moving, m_widget.name() + " keeps moving", "try again once it rests");
    }
    m_before = std::move(whole.screen);
  }
  m_has_opened = true;
  TRY(m_session.touch(press_path({m_widget.entry.tap})));
  return m_session.look({.request = {.whole = true}, .after_input = true});
}

void Picker::adopt(const std::vector<Entry>& entries) {
  std::ranges::transform(entries, std::inserter(m_adopted, m_adopted.end()), &Entry::uid);
}

bool Picker::is_in_popup(const Screen& screen, const Entry& entry) const {
  if (m_adopted.contains(entry.uid)) {
    return true;
  }
  const Entry* before = m_before.entry_with_uid(entry.uid);
  if (before == nullptr) {
    // An element that was only redrawn in the same place is not a part of the popup.
    return std::ranges::none_of(m_before.entries, [&](const Entry& old) {
      return old.label == entry.label && old.role == entry.role &&
             m_before.node(old).frame == screen.node(entry).frame && screen.entry_with_uid(old.uid) == nullptr &&
             m_before.visible(old) && screen.place(entry).cover == m_before.place(old).cover &&
             ContextFinder(screen).dialog_around(entry.node) < 0;
    });
  }
  // A closed sheet may be in the tree, off screen. Content that the main scroller brings into view is not a popup.
  const int scroller = m_before.place(*before).scroller;
  return !m_before.visible(*before) && (scroller < 0 || scroller != m_before.main_scroller) &&
         (screen.visible(entry) ||
          (screen.place(entry).scroller >= 0 && scroller >= 0 &&
           screen.places[screen.place(entry).scroller].is_hittable() && !m_before.places[scroller].is_hittable()));
}

Screen Picker::popup_in(Screen screen) const {
  std::vector<Entry> entries;
  std::ranges::copy_if(screen.entries, std::back_inserter(entries),
                       [&](const Entry& entry) { return is_in_popup(screen, entry); });
  screen.entries = std::move(entries);
  return screen;
}

void Picker::record_popup(const Screen& screen, const Entry& choice) {
  // The popup is the largest part of the tree around the choice that contains no old element.
  std::vector<int> old_nodes;
  for (const Entry& entry : screen.entries) {
    if (!is_in_popup(screen, entry) && entry.role != Role::backdrop) {
      old_nodes.push_back(entry.node);
    }
  }
  int popup = choice.node;
  for (int ancestor = screen.node(choice).parent; ancestor >= 0; ancestor = screen.tree.nodes[ancestor].parent) {
    if (std::ranges::any_of(old_nodes, [&](int node) { return screen.tree.contains(ancestor, node); })) {
      break;
    }
    popup = ancestor;
  }
  // In a tree with no containers, the popup's lines are the choice's siblings.
  if (popup == choice.node && !screen.node(choice).origin.web) {
    popup = std::max(0, screen.node(choice).parent);
  }
  m_ok_buttons.clear();
  const Screen content = popup_in(screen);
  for (const Entry& entry : content.entries) {
    if (m_has_opened && is_popup_message(content, entry)) {  // The popup may close before anything is printed.
      m_session.memory().journal.notify({Notice::Kind::toast, entry.label});
    }
    m_popup_uids.insert(entry.uid);
    m_popup_texts.insert(entry.label);
    if (screen.tree.contains(popup, entry.node) && entry.role == Role::button && entry.uid != choice.uid &&
        has_purpose(screen, entry, Purpose::confirm)) {
      m_ok_buttons.push_back(entry);
    }
  }
}

/// Whether an entry says something that was not on screen before the choice.
bool Picker::is_new_text(const Screen& screen, const Entry& entry,
                         const std::function<bool(const std::string&)>& is_echo) const {
  const auto was_there = [&](const Entry& old) { return old.label == entry.label && m_before.visible(old); };
  // "Selected: none" may become "Selected: 9 May".
  const size_t colon = entry.label.find(':');
  const auto has_caption = [&](const std::string& old) { return old.starts_with(entry.label.substr(0, colon + 1)); };
  if (is_echo && colon != std::string::npos && std::ranges::any_of(m_popup_texts, has_caption) &&
      is_echo(normalize_space(entry.label.substr(colon + 1)))) {
    return false;
  }
  return screen.place(entry).is_hittable() && !is_control(entry.role) && !entry.label.empty() && !entry.ticking &&
         !m_popup_texts.contains(entry.label) && std::ranges::none_of(m_before.entries, was_there) &&
         !(is_echo && is_echo(entry.label));
}

Failure Picker::question_error(View& view, const std::string& words) {
  return with_screen_diff(m_session, view,
                          fail(Code::covered,
                               fmt::format("{} is not set yet: the app asks {}, and that was left unanswered",
                                           m_widget.name(), quote(cut(words, 300))),
                               "answer it with tap, if that is what you want"));
}

Result<> Picker::refuse_question(View& view, const std::function<bool(const std::string&)>& is_echo) {
  const Screen& screen = view.screen;
  const ContextFinder contexts(screen);
  const int dialog = contexts.frontmost_dialog();
  if (dialog < 0) {
    return {};
  }
  std::vector<std::string> words;
  for (const Entry* entry : contexts.within(dialog)) {
    const Entry* before = m_before.entry_with_uid(entry->uid);
    if (entry->uid == m_widget.entry.uid ||
        (before != nullptr && is_control(entry->role) && m_before.place(*before).is_hittable() && m_adopted.empty())) {
      return {};  // This dialog is the form that contains the widget.
    }
    if (is_new_text(screen, *entry, is_echo)) {
      words.push_back(entry->label);
    }
  }
  return words.empty() ? Result<>() : question_error(view, join(words, " "));
}

Result<View> Picker::finish(const std::function<bool(const std::string&)>& is_echo, bool may_confirm) {
  View view = TRY(look_for_answer(m_session, {}));
  TRY(refuse_question(view, is_echo));
  const Screen& screen = view.screen;
  std::vector<Entry> ok_buttons;
  for (const Entry& old : m_ok_buttons) {
    const Entry* same = screen.entry_with_uid(old.uid);
    if (same != nullptr && same->label == old.label && screen.place(*same).is_hittable()) {
      ok_buttons.push_back(*same);
    }
  }
  if (ok_buttons.empty() || !may_confirm || !m_has_opened) {
    return view;
  }
  if (ok_buttons.size() > 1) {
    return fail(Code::ambiguous,
                fmt::format("{} is not set yet: {} buttons may confirm the choice", m_widget.name(), ok_buttons.size()),
                "tap one by its ref:" + show_candidates(m_session, screen, ok_buttons));
  }
  // If the choice has added text to the popup or replaced its options, OK would now answer a question.
  const Screen popup = popup_in(screen);
  const auto kept =
      std::ranges::count_if(popup.entries, [&](const Entry& entry) { return m_popup_uids.contains(entry.uid); });
  for (const Entry& entry : popup.entries) {
    if (is_new_text(screen, entry, is_echo) || is_popup_message(popup, entry)) {
      return question_error(view, entry.label);
    }
  }
  if (kept <= 2 && kept < std::ssize(m_popup_uids) - 1) {
    return question_error(view, ok_buttons[0].label);
  }
  TRY(tap_entry(m_session, screen, ok_buttons[0]));
  view = TRY(look_for_answer(m_session, {}));
  TRY(refuse_question(view, is_echo));
  return view;
}

}  // namespace tapsight
