#pragma once

#include <functional>
#include <vector>

#include "base/result.hpp"
#include "gesture/touch_path.hpp"

namespace tapsight::private_touch {

/// One message to a simulator's digitizer, which has one phase for all of its fingers.
struct Contact {
  Millis at;
  TouchEvent::Phase phase = TouchEvent::Phase::down;
  std::vector<Point> points;  ///< One or two, from 0 to 1 on the portrait panel.
};

/// Refuses a path that such messages cannot express.
Result<std::vector<Contact>> contacts_of(const TouchPath& path);

class Digitizer {
 public:
  virtual ~Digitizer() = default;

  /// A failure's `sent` is about this contact alone.
  virtual Result<> send(const Contact& contact) = 0;

  /// Returns once the process can end without losing what was sent.
  virtual Result<> drain() = 0;
};

/// Sends each contact once `await_turn` has returned for its index. If that gives false, or a send fails, the fingers
/// lift where they are.
Result<> play_contacts(const std::vector<Contact>& contacts, Digitizer& digitizer,
                       const std::function<bool(size_t)>& await_turn);

}  // namespace tapsight::private_touch
