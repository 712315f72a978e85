#include "explore/survey/likeness.hpp"

#include <algorithm>

#include "inspect/saved/similarity.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_looks = 30;
constexpr size_t k_max_known_texts = 500;
constexpr double k_min_control_similarity = 0.7;

/// The share of `seen` that is known.
double known_share(const std::set<std::string>& seen, const std::set<std::string>& known, bool may_be_empty) {
  if (seen.empty()) {
    return may_be_empty ? 1 : 0;
  }
  return static_cast<double>(count_common(seen, known)) / static_cast<double>(seen.size());
}

void add_texts(std::set<std::string>& known, const std::set<std::string>& seen) {
  if (known.size() < k_max_known_texts) {
    known.insert(seen.begin(), seen.end());
  }
}

}  // namespace

void Likeness::add(const Survey& survey) {
  if (m_controls.empty()) {
    m_first_page = survey.page;
    m_layer = survey.layer;
    m_shape = survey.shape;
  }
  if (m_controls.size() < k_max_looks && std::ranges::count(m_controls, survey.controls) == 0) {
    m_controls.push_back(survey.controls);
  }
  add_texts(m_routes, {survey.route});
  add_texts(m_menu, survey.menu);
  add_texts(m_headings, survey.headings);
  m_was_without_menu = m_was_without_menu || survey.menu.empty();
  m_was_without_headings = m_was_without_headings || survey.headings.empty();
}

double Likeness::control_similarity(const Survey& survey) const {
  double best = 0;
  for (const std::set<std::string>& controls : m_controls) {
    best = std::max(best, similarity(controls, survey.controls));
  }
  return best;
}

double Likeness::match(const Survey& survey) const {
  if (!m_routes.contains(survey.route) || survey.layer != m_layer) {
    return 0;
  }
  const double controls = control_similarity(survey);
  const double menu = known_share(survey.menu, m_menu, m_was_without_menu);
  const double headings = known_share(survey.headings, m_headings, m_was_without_headings);
  // Two addresses with one route are one screen with other data, unless they are built quite differently.
  const bool has_other_data =
      survey.page != m_first_page && survey.layer.empty() && survey.route.find('*') != std::string::npos;
  const bool is_same =
      has_other_data ? controls >= 0.5 : controls >= k_min_control_similarity && menu > 0.5 && headings >= 0.5;
  return is_same ? controls + menu + headings : 0;
}

bool Likeness::has_same_shape(const Survey& survey) const {
  const std::string& route = *m_routes.begin();
  const bool is_like_route =
      route == survey.route ||
      (route.starts_with('/') && std::ranges::count(route, '/') == std::ranges::count(survey.route, '/'));
  return is_like_route && survey.layer == m_layer && survey.shape == m_shape &&
         known_share(survey.menu, m_menu, m_was_without_menu) > 0.5 &&
         control_similarity(survey) >= k_min_control_similarity;
}

}  // namespace tapsight
