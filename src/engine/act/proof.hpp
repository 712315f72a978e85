#pragma once

#include "engine/act/line_changes.hpp"
#include "engine/look/locate.hpp"

namespace tapsight {

/// The last check before a touch: the element, and each line of its row, card or dialog, still reads as it was printed
/// to this caller. Only what the caller's own steps changed, and what was seen to change by itself, is subtracted.
class Proof {
 public:
  enum class Verdict : uint8_t {
    holds,
    may_be_live,  ///< The proof holds if everything that differs is then seen to change by itself.
    fails,
  };

  enum class Waiting : uint8_t {
    no,
    allowed,  ///< The caller expects something to come, but the target was ready at once.
    done,     ///< The target has become ready during the wait, and what is near it may have changed with it.
  };

  /// `named` is what the target matched, before anything was scrolled.
  Proof(const Session& session, const Target& target, const Found& named, Waiting waiting = Waiting::no);

  /// For an element that this command has chosen by itself, from one of its looks.
  Proof(const Session& session, const Screen& screen, const Entry& chosen);

  /// For a target that had to be matched again: goes on with the element that it now names.
  void follow(const Found& found);

  /// Checks the element on a screen. Unless that is the `last` before the touch, clipped text is not a mismatch.
  Verdict judge(const Screen& screen, bool last);

  /// Whether the words of its row, dialog, heading or title differed when it was last judged.
  bool has_other_subject() const;

  /// How long after the last new difference it is worth watching for one to change again.
  Millis watch_time() const;
  size_t differences_seen() const { return m_self_changes.size(); }

  /// Whether lines that were printed have since been scrolled out of the viewport.
  bool needs_whole_tree(const Screen& screen) const;

  /// Records what was learnt about the element's live parts.
  void accept(Record& record) const;

  /// The error that describes the element as it was last judged. Records that the caller has now been shown this.
  Failure refuse(Record& record, const Screen& screen);
  bool has_refused() const { return m_has_refused; }

 private:
  void expect(const Record& record, const KnownLine& known);
  void expect_as_labelled(const Found& named, Waiting waiting);
  std::vector<LineChange> compare(const ExpectedLines& expected, const Screen& screen, const Context& context) const;
  void count(const std::vector<LineChange>& changes);
  bool is_live(const LineChange& change) const;
  std::string describe(const Screen& screen, const Entry& entry) const;

  const Session& m_session;
  const Record* m_record;              ///< The caller's, or that of the caller who passed the ref on.
  const Target* m_selector = nullptr;  ///< The target, if it is a selector and not a ref, a row or a name.
  uint64_t m_uid;
  uint64_t m_heading = 0;  ///< The uid of the screen's heading, if that has changed by itself.
  std::string m_name;
  ExpectedLines m_expected;
  std::optional<ExpectedLines> m_latest;  ///< From the last look of a watch.
  std::vector<LineChange> m_changes;
  std::map<uint64_t, int> m_self_changes;
  bool m_compares_nearby = false;
  bool m_names_label = false;  ///< The caller has typed the label, so that is known whatever was printed.
  bool m_was_warned = false;   ///< The caller knows that it is live, from a refusal.
  bool m_is_unknown = false;   ///< The caller cannot know it, whatever it reads.
  bool m_is_unnamed = false;   ///< The selector no longer matches it.
  bool m_has_refused = false;
};

}  // namespace tapsight
