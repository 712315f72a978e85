#pragma once

#include "engine/look/locate.hpp"

namespace tapsight {

/// The last check before a touch: the element is still what the caller thinks it is.
///
/// A ref, a row number or a name must still mean what the caller was last shown. Any other target must still match, and
/// the text of a dialog that the caller has seen must be unchanged.
class Proof {
 public:
  enum class Verdict : uint8_t {
    holds,
    may_be_counter,  ///< The proof holds if everything that differs then changes again by itself.
    fails,
  };

  /// `named` is what the target matched, before anything was scrolled. A caller that `waits` expects a change.
  Proof(Session& session, const Target& target, const Found& named, bool waits);

  /// For an element that this command has chosen by itself, from one of its looks.
  Proof(Session& session, const Screen& screen, const Entry& chosen);

  /// Checks the element on a screen. Unless that is the `last` before the touch, clipped text is not a mismatch.
  Verdict judge(const Screen& screen, bool last);

  /// The error that describes the element as last judged. Records that the caller has now been shown this.
  Failure refuse();
  bool has_refused() const { return m_latest.warned; }

 private:
  Discrepancy compare(const Meanings& meanings, const Meaning& expected, const Entry& entry) const;

  bool changes_by_itself(const Discrepancy::Spot& spot) const;

  Session& m_session;
  const Target* m_selector = nullptr;  ///< The target, if it is a selector and not a ref, a row or a name.
  uint64_t m_uid;
  std::string m_name;
  Meaning m_expected;
  Meaning m_latest;
  Discrepancy m_mismatch;
  bool m_watching = false;
  std::set<Discrepancy::Spot> m_self_changing;  ///< The spots that were seen to change by themselves.
};

}  // namespace tapsight
