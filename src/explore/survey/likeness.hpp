#pragma once

#include "explore/survey/survey.hpp"

namespace tapsight {

/// The looks that one screen has had, by which it is known again. A wrong match changes only the map and the order of
/// the walk: new texts are checked, and new controls are tried, on whichever screen they are taken to be.
class Likeness {
 public:
  void add(const Survey& survey);

  /// How well the survey matches, up to 3. It is 0 for another screen.
  double match(const Survey& survey) const;

  /// Whether the survey differs at most in its data, as the targets of two rows do.
  bool has_same_shape(const Survey& survey) const;

 private:
  double control_similarity(const Survey& survey) const;

  std::set<std::string> m_routes;
  std::string m_first_page;
  std::string m_layer;
  uint64_t m_shape = 0;
  std::vector<std::set<std::string>> m_controls;
  std::set<std::string> m_menu;
  std::set<std::string> m_headings;
  bool m_was_without_menu = false;
  bool m_was_without_headings = false;
};

}  // namespace tapsight
