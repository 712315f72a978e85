#pragma once

#include <vector>

#include "screen/model/screen.hpp"

namespace tapsight {

/// Two reports of the same element's frame differ by less than this.
inline constexpr double k_frame_slack = 1.5;

bool frames_agree(const Rect& a, const Rect& b);

/// Whether `outer` contains `inner`, within `k_frame_slack`.
bool encloses(const Rect& outer, const Rect& inner);

/// Normalises the text of a hit test's result, as `Tree::finish` does for a tree.
Node normalized_hit(Node hit);

/// Whether a hit is an element that is known already, although its frame may be rounded or cut and its text newer.
bool is_same_element(const Node& known, const Node& hit);

/// The node that an element with this frame belongs under; -1 if none.
int find_parent(const Tree& tree, const std::vector<Place>& places, const Rect& frame);

/// Inserts each element in reading order, under the smallest node or other new element that can contain it.
void merge_into_tree(Tree& tree, const std::vector<Place>& places, std::vector<Node> elements);

}  // namespace tapsight
