#include "engine/look/hit_check.hpp"

#include "base/text.hpp"
#include "engine/recover/merge.hpp"
#include "screen/identity/fingerprint.hpp"
#include "screen/layout/visibility.hpp"

namespace tapsight {
namespace {

uint64_t name_and_position(const Node& node) {
  return hash_of(hash_text(without_digits(node.label)), node.role, rounded(node.frame.x), rounded(node.frame.y));
}

}  // namespace

std::unordered_set<uint64_t> element_hashes(const Tree& tree) {
  std::unordered_set<uint64_t> elements;
  std::ranges::transform(tree.nodes, std::inserter(elements, elements.end()), name_and_position);
  return elements;
}

Result<bool> is_still_there(HitTester& tester, const Node& node, Point point, const Cancel& cancel) {
  Result<std::optional<Node>> answer = tester.hit_test(point, cancel);
  if (!answer && answer.error().code != Code::device_unavailable) {
    return Failure(answer.error());
  }
  if (!answer || !*answer) {
    return false;
  }
  const Node hit = normalized_hit(**std::move(answer));
  return (hit.frame.origin() - node.frame.origin()).length() < 0.5 && frames_agree(hit.frame, node.frame) &&
         hit.label == node.label && hit.disabled == node.disabled && hit.checked == node.checked &&
         hit.selected == node.selected;
}

Result<bool> has_stopped_moving(HitTester& tester, const Tree& tree, const SeenTree& before, const Cancel& cancel) {
  const std::vector<Place> places = compute_places(tree);
  int sample = -1;
  bool anything_new = false;
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    if (node.end != i + 1 || node.role == Role::progress || before.elements.contains(name_and_position(node))) {
      continue;
    }
    anything_new = true;
    // Prefer an element in the content, because a bar's title is in place while the content still slides.
    const auto in_content = [&](int one) { return places[one].scroller >= 0; };
    if (places[i].is_hittable() && places[i].visible == node.frame && !node.label.empty() &&
        (sample < 0 || (in_content(i) && !in_content(sample)))) {
      sample = i;
    }
  }
  return sample < 0 ? Result<bool>(!anything_new)
                    : is_still_there(tester, tree.nodes[sample], tree.nodes[sample].frame.centre(), cancel);
}

}  // namespace tapsight
