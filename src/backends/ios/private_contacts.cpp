#include "backends/ios/private_contacts.hpp"

namespace tapsight::private_touch {

Result<std::vector<Contact>> contacts_of(const TouchPath& path) {
  using enum TouchEvent::Phase;
  if (!path.lands || !path.lifts) {
    return fail(Code::unsupported, "fingers cannot stay down between commands");
  }
  std::vector<Contact> contacts;
  size_t on_panel = 0;
  for (const TouchEvent& event : touch_events(path)) {
    if (event.fingers.size() > 2 || on_panel != (event.phase == down ? 0 : event.fingers.size())) {
      return fail(Code::unsupported, "a simulator takes at most two fingers, which land and lift together");
    }
    on_panel = event.phase == up ? 0 : event.fingers.size();
    Contact& contact = contacts.emplace_back(Contact{event.at, event.phase, {}});
    for (const Finger& finger : event.fingers) {
      contact.points.push_back({std::clamp(finger.point.x, 0.0, 1.0), std::clamp(finger.point.y, 0.0, 1.0)});
    }
  }
  return contacts;
}

Result<> play_contacts(const std::vector<Contact>& contacts, Digitizer& digitizer,
                       const std::function<bool(size_t)>& await_turn) {
  using enum TouchEvent::Phase;
  Result<> outcome;
  Sent sent = Sent::no;
  std::vector<Point> on_panel;
  for (size_t i = 0; outcome && i < contacts.size(); ++i) {
    const Contact& contact = contacts[i];
    outcome = await_turn(i) ? digitizer.send(contact) : fail(Code::cancelled, "cancelled");
    const Sent this_one = outcome ? Sent::yes : outcome.error().sent;
    sent = std::max(sent, this_one);
    if (this_one == Sent::yes && contact.phase == up) {
      on_panel.clear();
    } else if (this_one != Sent::no) {
      on_panel = contact.points;
    }
  }
  if (!on_panel.empty() && !digitizer.send({0ms, up, on_panel})) {
    sent = Sent::unknown;
  }
  if (Result<> drained = digitizer.drain(); !drained && sent != Sent::no) {
    sent = Sent::unknown;
    outcome = outcome ? std::move(drained) : std::move(outcome);
  }
  if (!outcome) {
    outcome.error().sent = sent;
  }
  return outcome;
}

}  // namespace tapsight::private_touch
