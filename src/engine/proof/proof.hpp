#pragma once

#include "engine/locate/locate.hpp"
#include "engine/proof/line_changes.hpp"

namespace tapsight {

/// The last check before a touch: the element, and each line of its row, card or dialog, still reads as it was printed
/// to this caller. Two kinds of change are allowed: those made by the caller's own steps, and live content, which has
/// been seen to change with no input.
class Proof {
 public:
  enum class Verdict : uint8_t {
    holds,
    may_be_live,  ///< The proof holds if everything that differs is then seen to change by itself.
    fails,
  };

  enum class Waiting : uint8_t {
    no,
    allowed,  ///< The command may wait for the target, but the target was ready at once.
    done,     ///< The target became ready during the wait, so nearby lines may have changed too.
  };

  /// `named` is what the target matched, before anything was scrolled.
  Proof(const Session& session, const Target& target, const Found& named, Waiting waiting = Waiting::no);

  /// For an element that this command has chosen by itself, from one of its looks.
  Proof(const Session& session, const Screen& screen, const Entry& chosen);

  /// If the element was redrawn, switches to the element that the target now matches.
  void follow(const Found& found);

  /// Checks the element on a screen. Clipped text is a mismatch only on the `last` look before the touch.
  Verdict check(const Screen& screen, bool last);

  /// Whether the words of its row, dialog, heading or title differed when it was last checked.
  bool has_identity_changed() const;

  /// How long to wait for a line that differs to change again, which would show that it is live.
  Millis watch_time() const;
  size_t changed_position_count() const { return m_self_changes.size(); }

  /// Whether lines that were printed have since been scrolled out of the viewport.
  bool needs_whole_tree(const Screen& screen) const;

  /// Records what was learnt about the element's live parts.
  void accept(Record& record) const;

  /// The error that describes the element as it was last checked. Records that the caller has now been shown this.
  Failure refuse(Record& record, const Screen& screen);
  bool has_refused() const { return m_has_refused; }

 private:
  void expect(const Record& record, const KnownLine& known);
  void expect_by_label(const Found& named, Waiting waiting);
  std::vector<LineChange> compare(const ExpectedLines& expected, const Screen& screen, const Context& context) const;
  void count(const std::vector<LineChange>& changes);
  bool is_live(const LineChange& change) const;
  std::string describe(const Screen& screen, const Entry& entry) const;

  const Session& m_session;
  const Record* m_record;              ///< The record of the caller who was shown the element.
  const Target* m_selector = nullptr;  ///< The target, if it is a selector and not a ref, a row or a name.
  uint64_t m_uid;
  uint64_t m_changed_heading_uid = 0;  ///< The uid of the screen's heading, if that has changed by itself.
  std::string m_name;
  ExpectedLines m_expected;
  std::optional<ExpectedLines> m_latest;  ///< The lines at the previous check.
  std::vector<LineChange> m_changes;
  std::map<uint64_t, int> m_self_changes;  ///< By `LineChange` key: how often it has changed with no input.
  bool m_compares_nearby = false;          ///< Lines outside the element's row and dialog are compared too.
  bool m_target_is_label = false;          ///< The target is the element's label, so the caller knows the label.
  bool m_was_refused_before = false;       ///< An earlier refusal has told the caller that the lines change.
  bool m_is_unseen = false;                ///< The caller has not seen the element, so the proof fails.
  bool m_selector_mismatch = false;        ///< The selector no longer matches the element.
  bool m_has_refused = false;
};

}  // namespace tapsight
