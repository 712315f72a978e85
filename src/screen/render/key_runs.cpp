#include "screen/render/key_runs.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr ptrdiff_t k_min_keys = 20;
constexpr size_t k_min_run = 3;

}  // namespace

void fold_keys(const Screen& screen, std::vector<PrintedLine>& lines) {
  const auto is_key = [&](const PrintedLine& line) {
    const Entry* key = line.entry;
    return key != nullptr && line.others.empty() && key->ref != 0 && is_control(key->role) && key->texts.empty() &&
           count_characters(key->label) == 1 && screen.node(*key).value.empty() && screen.states(*key).empty();
  };
  if (std::ranges::count_if(lines, is_key) < k_min_keys) {
    return;
  }
  const auto continues = [&](const PrintedLine& before, const PrintedLine& line) {
    return is_key(before) && is_key(line) && line.sign == before.sign && line.entry->ref == before.entry->ref + 1 &&
           line.entry->role == before.entry->role && line.entry->band == before.entry->band &&
           share_a_line(screen.node(*before.entry).frame, screen.node(*line.entry).frame);
  };
  std::vector<PrintedLine> folded;
  for (size_t first = 0, end = 1; first < lines.size(); first = end++) {
    while (end < lines.size() && continues(lines[end - 1], lines[end])) {
      ++end;
    }
    if (end - first < k_min_run) {
      end = first + 1;
      folded.push_back(std::move(lines[first]));
      continue;
    }
    PrintedLine run{.entry = lines[first].entry, .sign = lines[first].sign};
    std::string labels = run.entry->label;
    for (size_t i = first + 1; i < end; ++i) {
      run.others.push_back(lines[i].entry);
      labels += " " + lines[i].entry->label;
    }
    run.text = fmt::format("@{}..{} {} keys {}", run.entry->ref, run.others.back()->ref, role_name(run.entry->role),
                           quote(labels));
    folded.push_back(std::move(run));
  }
  lines = std::move(folded);
}

}  // namespace tapsight
