// Hides parts of real screens, and counts what three searches find again and the hit tests that they take.

#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "base/text.hpp"
#include "blind_screen.hpp"
#include "dumps/dump.hpp"
#include "quadtree.hpp"

namespace tapsight {
namespace {

constexpr int k_trials = 60;
constexpr int k_grid_step = 10;

/// In points, with the bars and scrollers marked that a simulator's tree has as plain groups.
void adapt(Tree& tree) {
  const double scale = tree.screen.short_side() > 500 ? 400 / tree.screen.short_side() : 1;
  tree.screen = tree.screen.scaled(scale);
  for (Node& node : tree.nodes) {
    node.frame = node.frame.scaled(scale);
  }
  for (const int child : tree.conventions.has_flat_rows ? tree.children(0) : std::vector<int>()) {
    Node& node = tree.nodes[child];
    const bool container = node.end > child + 1 || !node.label.empty();
    if (node.role == Role::group && container && node.frame.width >= tree.screen.width * 0.9) {
      node.occludes = node.frame.height <= 100;
      node.scrollable = !node.occludes && node.end > child + 1;
      node.role = node.occludes ? Role::bar : node.role;
    }
  }
}

/// Without the wrappers and unseen nodes that XCTest lists and the accessibility API does not. The quadtree would
/// spend most of its budget on them.
Tree flattened(const Tree& tree) {
  const Screen screen = build_screen(tree);
  Tree flat = tree;
  flat.nodes.clear();
  std::vector<int> now(tree.nodes.size(), -1);
  for (int i = 0; i < tree.size(); ++i) {
    Node node = tree.nodes[i];
    const int parent = node.parent < 0 ? -1 : now[node.parent];
    const bool wrapper = node.role >= Role::window && node.label.empty() && !node.scrollable && !node.occludes &&
                         screen.entry_of(i) == nullptr;
    node.end = 0;
    now[i] = i > 0 && (wrapper || screen.places[i].visibility != Visibility::visible)
                 ? parent
                 : flat.add(std::move(node), parent);
  }
  flat.finish();
  return flat;
}

struct Score {
  int found = 0;
  int probes = 0;
  int duplicates = 0;

  void add(const BlindScreen& blind, const std::vector<Node>& nodes, int hit_tests) {
    for (const Node* control : blind.hidden_controls()) {
      found += copies_in(nodes, *control) > 0 ? 1 : 0;
    }
    probes += hit_tests;
    duplicates += duplicates_in(nodes);
  }
};

struct Totals {
  int trials = 0;
  int hidden = 0;
  int dearer = 0;  ///< Trials in which a first read took more hit tests than the quadtree.
  Score grid, quadtree, first, repeat;

  void add(const Totals& more) {
    trials += more.trials;
    hidden += more.hidden;
    dearer += more.dearer;
    for (const auto part : {&Totals::grid, &Totals::quadtree, &Totals::first, &Totals::repeat}) {
      (this->*part).found += (more.*part).found;
      (this->*part).probes += (more.*part).probes;
      (this->*part).duplicates += (more.*part).duplicates;
    }
  }

  void print(std::string_view name) const {
    std::string line = fmt::format("{:<36.36} {:>6}", name, hidden);
    for (const Score& score : {grid, quadtree, first, repeat}) {
      line += fmt::format(" {:>6.1f}% {:>6.1f}", hidden == 0 ? 100 : 100.0 * score.found / hidden,
                          static_cast<double>(score.probes) / trials);
    }
    fmt::print("{} {:>5} {:>5.0f}%\n", line, first.duplicates + repeat.duplicates, 100.0 * dearer / trials);
  }
};

void run_grid(const BlindScreen& blind, Score& score) {
  const Rect& area = blind.whole.tree.screen;
  std::set<const Entry*> hit;
  int probes = 0;
  for (int y = k_grid_step / 2; y < area.height; y += k_grid_step) {
    for (int x = k_grid_step / 2; x < area.width; x += k_grid_step, ++probes) {
      hit.insert(blind.entry_at({area.x + x, area.y + y}));
    }
  }
  hit.erase(nullptr);
  std::vector<Node> nodes;
  std::ranges::transform(hit, std::back_inserter(nodes), [&](const Entry* entry) { return blind.whole.node(*entry); });
  score.add(blind, nodes, probes);
}

Totals run_trial(const BlindScreen& blind) {
  Totals totals{.trials = 1, .hidden = static_cast<int>(blind.hidden_controls().size())};
  run_grid(blind, totals.grid);

  // A named leaf is an element. Only a group that has or had children, or has no name, counts as an AXGroup.
  const auto is_group = [&](const Node& node) {
    const auto had_children = [&](const Node& other) {
      return other.parent >= 0 && blind.whole.tree.nodes[other.parent].frame == node.frame;
    };
    return node.role >= Role::web_view && node.role != Role::keyboard &&
           (node.role != Role::group || node.label.empty() ||
            std::ranges::any_of(blind.whole.tree.nodes, had_children));
  };
  int probes = 0;
  const std::vector<Node> found = quadtree_search(blind.tree(), is_group, [&](Point point) {
    ++probes;
    return blind.hit(point);
  });
  totals.quadtree.add(blind, found, probes);

  Recovery recovery;
  for (Score* score : {&totals.first, &totals.repeat}) {
    Tree tree = blind.tree();
    const ProbeStats probed = recovery.recover(tree, blind.hit_test()).value();
    score->add(blind, tree.nodes, probed.probes);
  }
  totals.dearer = totals.first.probes > totals.quadtree.probes ? 1 : 0;
  return totals;
}

using Samples = std::map<std::string, Tree>;

/// Files that are no dumps are passed over.
Samples read_samples(const Path& folder) {
  Samples samples;
  for (const Path& file : std::filesystem::directory_iterator(folder)) {
    if (Result<Tree> tree = read_dump(file); tree && !tree->nodes.empty()) {
      adapt(*tree);
      samples.emplace(file.filename().string(), *std::move(tree));
    }
  }
  return samples;
}

Samples generate_samples(unsigned seed) {
  std::mt19937 random(seed);
  Samples samples;
  for (int i = 0; i < 10; ++i) {
    samples.emplace(fmt::format("generated {}", i), generated_tree(random));
  }
  return samples;
}

void run_samples(const Samples& samples, unsigned seed) {
  fmt::print("{} screens, {} trials each from seed {}: hidden controls found, and hit tests a read\n", samples.size(),
             k_trials, seed);
  fmt::print("{:<36} {:>6} {:>14} {:>14} {:>14} {:>14} {:>5} {:>6}\n", "", "hidden", "10 pt grid", "quadtree",
             "first read", "repeat", "twice", "dearer");
  for (const bool flat : {false, true}) {
    Totals all;
    std::array<Totals, 3> by_blank;
    for (const auto& [name, tree] : samples) {
      const Screen screen = build_screen(flat ? flattened(tree) : tree);
      Totals own;
      for (int trial = 0; trial < k_trials; ++trial) {
        std::mt19937 random(hash_text(name, seed + trial));
        BlindScreen blind(screen, static_cast<Blank>(trial % 3));
        blind.hide_at_random(random);
        const Totals totals = run_trial(blind);
        own.add(totals);
        by_blank[trial % 3].add(totals);
      }
      if (!flat) {
        own.print(name);
      }
      all.add(own);
    }
    all.print(flat ? "All, without wrappers" : "All");
    by_blank[0].print("  where a blank gives nothing");
    by_blank[1].print("  where it gives the container");
    by_blank[2].print("  where it gives the application");
  }
}

int run_bench(const std::vector<std::string>& words) {
  const std::optional<double> number = words.size() == 2 ? parse_number(words[1]) : 1000;
  std::error_code error;
  if (words.size() > 2 || !number || *number < 0 ||
      (!words.empty() && !std::filesystem::is_directory(words[0], error))) {
    fmt::print(stderr, "usage: recovery_bench [FOLDER-OF-DUMPS [SEED]]\n");
    return 64;
  }
  const unsigned seed = rounded(*number);
  const Samples samples = words.empty() ? generate_samples(seed) : read_samples(words[0]);
  if (samples.empty()) {
    fmt::print(stderr, "{} holds no screen dump\n", words[0]);
    return 65;
  }
  run_samples(samples, seed);
  return 0;
}

}  // namespace
}  // namespace tapsight

int main(int argc, char** argv) {
  return tapsight::run_bench({argv + 1, argv + argc});
}
