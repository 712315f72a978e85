#pragma once

#include <set>
#include <string>

#include "screen/model/screen.hpp"

namespace tapsight {

struct DurableTarget {
  std::string spelling;      ///< Empty if no target matches only the entry.
  bool is_repeated = false;  ///< It is unique only among what is in view.
};

/// The row of a list that holds the entry, or -1.
int row_around(const Screen& screen, const Entry& entry);

/// The texts and ids by which `durable_target` may name the entries in view.
std::vector<std::string> names_in_view(const Screen& screen);

/// A target that matches only this entry, by text and not by number, so that it still works in another run.
/// `out_of_view` has those of `names_in_view` that also occur in content which the tree leaves out.
DurableTarget durable_target(const Screen& screen, const Entry& entry, const std::set<std::string>& out_of_view = {});

/// A label as a target, with `text=` in front if it could be parsed as another kind of target.
std::string label_target(const std::string& label);

}  // namespace tapsight
