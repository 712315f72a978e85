#include "engine/settle.hpp"

#include "base/text.hpp"
#include "device/abilities.hpp"
#include "screen/fingerprint.hpp"

namespace tapsight {
namespace {

constexpr Millis k_between_reads = 80ms;
/// An app may take a moment before it shows anything of its answer.
constexpr Millis k_quiet_after_input = 250ms;

uint64_t shape_of(const Tree& tree) {
  uint64_t shape = 0;
  for (const Node& node : tree.nodes) {
    // A spinner's box may swell as it turns, and a clock's with its digits.
    const bool drifts = node.role == Role::progress || (!node.touchable() && without_digits(node.label) != node.label);
    shape = node.role == Role::text_field ? hash_text(node.value, shape) : shape;
    shape = mix(hash_text(without_digits(node.label), shape), node.role, node.checked, rounded(node.frame.centre().y),
                drifts ? 0 : rounded(node.frame.x));
  }
  return shape;
}

}  // namespace

Result<Reading> read_settled(Device& device, const ReadRequest& request, bool after_input, Instant deadline,
                             const Cancel& cancel) {
  if (auto* stillness = dynamic_cast<Stillness*>(&device); stillness != nullptr && stillness->knows_stillness(cancel)) {
    return stillness->read_when_still(request, after_input, deadline, cancel);
  }
  Instant since = Clock::now();
  Reading reading = TRY(device.read(request, cancel));
  while (!passed(deadline)) {
    const uint64_t before = shape_of(reading.tree);
    device.idle(after(k_between_reads), cancel);
    const Instant asked = Clock::now();
    reading = TRY(device.read(request, cancel));
    if (shape_of(reading.tree) != before || reading.app.busy || !reading.unsettled.empty()) {
      since = asked;
    } else if (!after_input || asked - since >= k_quiet_after_input) {
      reading.guessed_still = true;
      return reading;
    }
  }
  reading.unsettled = reading.app.busy ? "the app says that it is busy" : "the screen keeps changing";
  return reading;
}

}  // namespace tapsight
