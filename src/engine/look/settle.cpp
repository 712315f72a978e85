#include "engine/look/settle.hpp"

#include "base/text.hpp"
#include "device/abilities.hpp"
#include "screen/identity/fingerprint.hpp"
#include "screen/layout/order.hpp"

namespace tapsight {
namespace {

constexpr Millis k_between_reads = 80ms;
/// An app may take a moment before it visibly reacts to input.
constexpr Millis k_quiet_after_input = 250ms;
/// Where one read is to serve as the answer, the app gets this long before it.
constexpr Millis k_head_start = 160ms;
/// A hit test shows motion only if it comes a few frames after the read began.
constexpr Millis k_few_frames = 60ms;

/// Why the screen is not yet idle, by the rules that all devices share; empty if it is idle.
std::string busy_reason(const Reading& reading, const Settling& settling) {
  const Signs signs = signs_in(reading.tree);
  // A page reports its own loading, so a spinner that it opens with is probably permanent.
  const bool may_spin = settling.after_input && !(settling.before.opened && reading.tree.conventions.is_document);
  // A spinner in the top bar of a new screen may be permanent too.
  const bool spins =
      signs.title == settling.before.title
          ? signs.spinners > settling.before.spinners
          : signs.spinners - signs.spinners_in_bar > settling.before.spinners - settling.before.spinners_in_bar;
  return reading.app.busy                        ? "the app says that it is busy"
         : !reading.unsettled.empty()            ? reading.unsettled
         : may_spin && spins                     ? "a spinner has appeared"
         : signs.blank && !settling.before.blank ? "the screen is blank, and may be loading"
                                                 : "";
}

/// The fallback for a device that cannot detect idleness: the trees have been equal, ignoring digits, for long enough.
class EqualTrees {
 public:
  explicit EqualTrees(Millis quiet) : m_quiet(quiet) {}

  bool are_stable(const Tree& tree, Instant asked) {
    if (const uint64_t shape = layout_hash(tree); std::exchange(m_shape, shape) != shape) {
      m_since = asked;
      return false;
    }
    return asked - m_since >= m_quiet;
  }

  void restart() { m_shape = 0; }

 private:
  Millis m_quiet;
  uint64_t m_shape = 0;
  Instant m_since;
};

/// A tree costs far more than a hit test, so this spares the second read that `EqualTrees` needs.
Result<bool> is_idle_by_hit_test(HitTester& tester, const Tree& tree, const Settling& settling, Instant asked,
                                 const Cancel& cancel) {
  if (!settling.after_input) {
    return layout_hash(tree) == settling.seen->idle_layout;
  }
  cancel.wait_until(asked + k_few_frames);
  return has_come_to_rest(tester, tree, *settling.seen, cancel);
}

}  // namespace

uint64_t layout_hash(const Tree& tree) {
  uint64_t shape = 1;
  for (const Node& node : tree.nodes) {
    // A spinner's frame may grow as it turns, and a clock's as its digits change.
    const bool drifts = node.role == Role::progress || (!node.touchable() && without_digits(node.label) != node.label);
    shape = node.role == Role::text_field ? hash_text(node.value, shape) : shape;
    shape = mix(hash_text(without_digits(node.label), shape), node.role, node.checked, rounded(node.frame.centre().y),
                drifts ? 0 : rounded(node.frame.x));
  }
  return shape;
}

Signs signs_in(const Tree& tree) {
  Signs signs{.blank = true};
  const double band = band_height(tree.screen);
  bool has_page = false;
  for (const Node& node : tree.nodes) {
    if (!node.hidden && !(node.measured ? node.measured->visible : node.frame.intersect(tree.screen)).empty()) {
      const bool spinner = node.role == Role::progress && without_digits(node.value) == node.value;
      signs.spinners += spinner ? 1 : 0;
      const bool at_top = node.frame.centre().y < band;
      signs.spinners_in_bar += spinner && at_top ? 1 : 0;
      if (signs.title == 0 && at_top && (node.role == Role::text || node.role == Role::heading) &&
          (!tree.conventions.has_status_bar || node.frame.centre().y > band / 3)) {
        signs.title = hash_text(without_digits(node.label));
      }
      has_page = has_page || node.origin.web;
      signs.blank = signs.blank && (spinner || (node.ticking && !node.origin.web) ||
                                    (!is_control(node.role) && node.label.empty() && node.text.empty()));
    }
  }
  signs.blank = signs.blank && (signs.spinners > 0 || (!tree.conventions.is_document && !has_page));
  return signs;
}

Result<Reading> read_settled(Device& device, const Settling& settling, const Cancel& cancel) {
  auto* detector = dynamic_cast<IdleDetector*>(&device);
  detector = detector != nullptr && detector->detects_idle(cancel) ? detector : nullptr;
  EqualTrees trees(settling.after_input ? k_quiet_after_input : 0ms);
  auto* tester = settling.seen != nullptr ? dynamic_cast<HitTester*>(&device) : nullptr;
  if (tester != nullptr && detector == nullptr && settling.after_input) {
    device.idle(std::min(std::max(after(k_between_reads), settling.last_input + k_head_start), settling.deadline),
                cancel);
  }
  for (bool again = false;; again = true) {
    const Instant asked = Clock::now();
    Reading reading =
        TRY(detector != nullptr
                ? detector->read_when_idle(settling.request, settling.after_input || again, settling.deadline, cancel)
                : device.read(settling.request, cancel));
    reading.unsettled = busy_reason(reading, settling);
    if (!reading.unsettled.empty()) {
      trees.restart();
    } else if (detector == nullptr) {
      reading.idle_is_guess =
          trees.are_stable(reading.tree, asked) ||
          (tester != nullptr && !again && TRY(is_idle_by_hit_test(*tester, reading.tree, settling, asked, cancel)));
      reading.unsettled = reading.idle_is_guess ? "" : "the screen keeps changing";
    } else if (tester != nullptr && layout_hash(reading.tree) == settling.seen->idle_layout) {
      reading.has_looping_animation = false;  // Nothing has moved since the last look.
    }
    if (reading.unsettled.empty() || passed(settling.deadline)) {
      return reading;
    }
    device.idle(std::min(after(k_between_reads), settling.deadline), cancel);
    if (cancel.raised()) {
      return fail(Code::cancelled, "cancelled");
    }
  }
}

}  // namespace tapsight
