#include "inspect/saved/similarity.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr double k_min_screen_similarity = 0.4;

/// A line's place counts apart from its text, so that a screen with other data is still close.
std::set<std::string> screen_features(const SavedScreen& screen) {
  std::set<std::string> features;
  for (const SavedLine& line : screen.lines) {
    features.insert(without_digits(role_and_label_of(line.text)));
    features.insert(fmt::format("{} {} {}", role_of(line.text), rounded(line.frame.x), line.colours));
  }
  return features;
}

}  // namespace

size_t count_common(const std::set<std::string>& a, const std::set<std::string>& b) {
  return static_cast<size_t>(std::ranges::count_if(a, [&](const std::string& one) { return b.contains(one); }));
}

double similarity(const std::set<std::string>& a, const std::set<std::string>& b) {
  const size_t common = count_common(a, b);
  return a.empty() && b.empty() ? 1 : static_cast<double>(common) / static_cast<double>(a.size() + b.size() - common);
}

std::optional<size_t> most_similar_screen(const std::vector<SavedScreen>& saved, const SavedScreen& screen) {
  const std::set<std::string> features = screen_features(screen);
  std::optional<size_t> best;
  double best_similarity = k_min_screen_similarity;
  for (size_t i = 0; i < saved.size(); ++i) {
    if (const double score = similarity(screen_features(saved[i]), features); score > best_similarity) {
      best = i;
      best_similarity = score;
    }
  }
  return best;
}

}  // namespace tapsight
