#pragma once

#include "engine/locate.hpp"

namespace tapsight {

/// The licence for one touch: the element is still what its caller takes it for.
///
/// A ref, a row's number or a name must mean what the caller was last told. Any other target must still match, and the
/// question of a dialog that the caller has seen must stand.
class Proof {
 public:
  enum class Verdict : uint8_t {
    holds,
    may_be_counter,  ///< It holds if all that differs is seen to change again by itself.
    fails,
  };

  /// `named` is what the target matched, before anything was scrolled. A caller that `waits` expects a change.
  Proof(Session& session, const Target& target, const Found& named, bool waits);

  /// For an element that this command has chosen by itself, from one of its looks.
  Proof(Session& session, const Screen& screen, const Entry& chosen);

  /// Judges it on a screen of this command. Until that is the `last` before the touch, what is cut off may yet show.
  Verdict judge(const Screen& screen, bool last);

  /// Says what the element read when it was last judged, and takes the caller to know that from now on.
  Failure refuse();
  bool has_refused() const { return m_latest.warned; }

 private:
  Discrepancy compare(const Meanings& meanings, const Meaning& expected, const Entry& entry) const;

  bool is_live(const Discrepancy::Spot& spot) const;

  Session& m_session;
  const Target* m_description = nullptr;  ///< The target, if it stands for whatever fits it.
  uint64_t m_uid;
  std::string m_name;
  Meaning m_expected;
  Meaning m_latest;
  Discrepancy m_found;
  bool m_watching = false;
  std::set<Discrepancy::Spot> m_live;  ///< What has changed by itself while it was watched.
};

}  // namespace tapsight
