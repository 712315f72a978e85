#include "engine/look/settle.hpp"

#include "base/text.hpp"
#include "device/abilities.hpp"
#include "engine/look/transient_ui.hpp"
#include "screen/identity/fingerprint.hpp"
#include "screen/layout/order.hpp"

namespace tapsight {
namespace {

constexpr Millis k_settle_poll_interval = 80ms;
/// An app may take a moment before it visibly reacts to input.
constexpr Millis k_quiet_after_input = 250ms;
/// On a device that is read only once after input, the read comes this long after the input.
constexpr Millis k_delay_before_single_read = 160ms;
/// A hit test shows motion only if it comes a few frames after the read began.
constexpr Millis k_few_frames = 60ms;

/// Adds the pending work that the tree or the app's kit shows.
void add_busy_signs(Reading& reading, const SettleOptions& options) {
  const BusySigns signs = find_busy_signs(reading.tree);
  // A page reports its own loading, so a spinner that it opens with is probably permanent.
  const bool counts_spinners = !(options.before.opened && reading.tree.conventions.is_web_page);
  // A spinner in the top bar of a new screen may be permanent too.
  const bool has_new_spinner =
      signs.title == options.before.title
          ? signs.spinners > options.before.spinners
          : signs.spinners - signs.spinners_in_bar > options.before.spinners - options.before.spinners_in_bar;
  if (reading.app.busy) {
    reading.pending.push_back({Pending::Kind::busy, "the app says that it is busy"});
  }
  if (counts_spinners && has_new_spinner) {
    reading.pending.push_back({Pending::Kind::spinner, "a spinner has appeared"});
  }
  if (signs.blank && !reading.screen_is_off) {
    reading.pending.push_back({Pending::Kind::blank, "the screen is blank, and may be loading"});
  }
}

bool has_kind(const Reading& reading, Pending::Kind kind) {
  return std::ranges::count(reading.pending, kind, &Pending::kind) > 0;
}

void drop_kind(Reading& reading, Pending::Kind kind) {
  std::erase_if(reading.pending, [&](const Pending& one) { return one.kind == kind; });
}

/// Whether there is pending work that may belong to a toast or a countdown.
bool may_be_transient(const Reading& reading) {
  using Kind = Pending::Kind;
  return has_kind(reading, Kind::spinner) || has_kind(reading, Kind::slow_timer) || has_kind(reading, Kind::long_timer);
}

/// Decides which of the timers that are not awaited must be reported. Those become or stay `long_timer`.
void judge_timers(Reading& reading, const Shown& before_input, TransientUi transient_ui) {
  using Kind = Pending::Kind;
  std::vector<Pending>& pending = reading.pending;
  const auto timer = std::ranges::find_first_of(
      pending, std::array{Kind::long_timer, Kind::slow_timer, Kind::lingering}, {}, &Pending::kind);
  const auto long_timer = std::ranges::find(pending, Kind::long_timer, &Pending::kind);
  if (timer == pending.end()) {
    return;
  }
  if (announces_delay(reading, before_input)) {
    if (long_timer == pending.end()) {
      pending.push_back({Kind::long_timer, timer->what});
    }
  } else if (transient_ui == TransientUi::toast && long_timer != pending.end()) {
    pending.erase(long_timer);  // The shortest one will only dismiss the toast.
  }
}

/// The fallback for a device that cannot detect idleness: the trees have been equal, ignoring digits, for long enough.
class EqualTrees {
 public:
  explicit EqualTrees(Millis quiet) : m_quiet(quiet) {}

  bool are_stable(const Tree& tree, Instant read_start) {
    if (const uint64_t hash = layout_hash(tree); hash != m_hash) {
      m_hash = hash;
      m_since = read_start;
      return false;
    }
    return read_start - m_since >= m_quiet;
  }

  void restart() { m_hash = 0; }

 private:
  Millis m_quiet;
  uint64_t m_hash = 0;
  Instant m_since;
};

/// Whether the screen is idle, judged without the second read that `EqualTrees` needs. A hit test is far cheaper.
Result<bool> is_idle_by_hit_test(HitTester& tester, const Tree& tree, const SettleOptions& options, Instant read_start,
                                 const Cancel& cancel) {
  if (!options.look.after_input) {
    return layout_hash(tree) == options.seen->idle_layout;
  }
  cancel.wait_until(read_start + k_few_frames);
  return has_stopped_moving(tester, tree, *options.seen, cancel);
}

}  // namespace

uint64_t layout_hash(const Tree& tree) {
  uint64_t hash = 1;
  for (const Node& node : tree.nodes) {
    // A spinner's frame may grow as it turns, and a clock's as its digits change.
    const bool drifts = node.role == Role::progress || (!node.touchable() && without_digits(node.label) != node.label);
    if (node.role == Role::text_field) {
      hash = hash_text(node.value, hash);
    }
    hash = hash_of(hash_text(without_digits(node.label), hash), node.role, node.checked, rounded(node.frame.centre().y),
                   drifts ? 0 : rounded(node.frame.x));
  }
  return hash;
}

BusySigns find_busy_signs(const Tree& tree) {
  BusySigns signs{.blank = true};
  const double top_bar_height = band_height(tree.screen);
  for (const Node& node : tree.nodes) {
    if (!node.hidden && !(node.measured ? node.measured->visible : node.frame.intersect(tree.screen)).empty()) {
      const bool spinner = node.role == Role::progress && without_digits(node.value) == node.value;
      signs.spinners += spinner ? 1 : 0;
      const bool at_top = node.frame.centre().y < top_bar_height;
      signs.spinners_in_bar += spinner && at_top ? 1 : 0;
      if (signs.title == 0 && at_top && (node.role == Role::text || node.role == Role::heading) &&
          (!tree.conventions.has_status_bar || node.frame.centre().y > top_bar_height / 3)) {
        signs.title = hash_text(without_digits(node.label));
      }
      // Only a page's pictures count as content, because a native surface exists before its first frame is drawn.
      const bool is_picture =
          node.origin.web && (node.role == Role::image || node.role == Role::canvas ||
                              (node.role == Role::web_view && node.end == &node - tree.nodes.data() + 1));
      const bool is_content = is_picture || is_control(node.role) || (node.origin.web && node.touchable()) ||
                              !node.label.empty() || !node.text.empty() || !node.value.empty();
      const bool is_scrolled = node.position && node.position->offset.y > 0;  // The content is further up.
      signs.blank = signs.blank && !is_scrolled && (spinner || (node.ticking && !node.origin.web) || !is_content);
    }
  }
  return signs;
}

Result<Settled> read_settled(Device& device, const SettleOptions& options, const Cancel& cancel) {
  using Kind = Pending::Kind;
  const LookOptions& look = options.look;
  IdleContext context{look.after_input, look.awaits_slow_work, look.for_screenshot, options.before.blank};
  ReadRequest request = look.request;
  request.awaited = blocking_kinds(context);
  if (look.max_wait == 0ms) {
    Reading reading = TRY(device.read(request, cancel));
    add_busy_signs(reading, options);
    drop_kind(reading, Kind::unconfirmed);
    std::string reason = decide_idle(reading.pending, {.for_screenshot = look.for_screenshot}).reason;
    return Settled{std::move(reading), std::move(reason)};
  }
  auto* detector = dynamic_cast<IdleControl*>(&device);
  if (detector != nullptr && !detector->detects_idle(cancel)) {
    detector = nullptr;
  }
  EqualTrees trees(look.after_input && detector == nullptr ? k_quiet_after_input : 0ms);
  auto* tester = options.seen != nullptr ? dynamic_cast<HitTester*>(&device) : nullptr;
  if (tester != nullptr && detector == nullptr && look.after_input) {
    device.idle(std::min(std::max(after(k_settle_poll_interval), options.last_input + k_delay_before_single_read),
                         options.deadline),
                cancel);
  }
  std::string missed_tap;
  for (bool is_retry = false;; is_retry = true) {
    const Instant read_start = Clock::now();
    Reading reading = TRY(
        detector != nullptr ? detector->read_when_idle(request, look.after_input || is_retry, options.deadline, cancel)
                            : device.read(request, cancel));
    if (missed_tap.empty()) {
      missed_tap = reading.missed_tap;  // A device reports a missed tap only once.
    }
    reading.missed_tap = missed_tap;
    add_busy_signs(reading, options);
    if (options.before_input != nullptr && may_be_transient(reading)) {
      context.transient_ui = find_transient_ui(reading, *options.before_input);
    }
    if (options.before_input != nullptr) {
      judge_timers(reading, *options.before_input, context.transient_ui);
    }
    const bool needs_equal_trees = detector == nullptr || has_kind(reading, Kind::unconfirmed);
    drop_kind(reading, Kind::unconfirmed);
    if (decide_idle(reading.pending, context).step == IdleDecision::Step::wait) {
      trees.restart();
    } else if (needs_equal_trees) {
      const bool is_still = trees.are_stable(reading.tree, read_start) ||
                            (tester != nullptr && !is_retry &&
                             TRY(is_idle_by_hit_test(*tester, reading.tree, options, read_start, cancel)));
      if (!is_still) {
        reading.pending.push_back({Kind::motion, "the screen keeps changing"});
      } else if (detector == nullptr) {
        reading.pending.push_back({Kind::unseen});
      }
    } else if (tester != nullptr && layout_hash(reading.tree) == options.seen->idle_layout) {
      drop_kind(reading, Kind::looping);  // Nothing has moved since the last look.
    }
    context.timed_out = passed(options.deadline);
    IdleDecision decision = decide_idle(reading.pending, context);
    if (decision.step != IdleDecision::Step::wait) {
      return Settled{std::move(reading), std::move(decision.reason)};
    }
    // A device that detects idleness has waited for a few frames by itself.
    device.idle(
        std::min(after(detector == nullptr ? k_settle_poll_interval : k_settle_poll_interval / 4), options.deadline),
        cancel);
    if (cancel.raised()) {
      return fail(Code::cancelled, "cancelled");
    }
  }
}

}  // namespace tapsight
