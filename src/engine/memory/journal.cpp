#include "engine/memory/journal.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_notices = 5;

/// An error's message and the innermost frames of its trace, which are given by file name alone.
std::string error_summary(const std::string& trace, int frames) {
  const std::vector<std::string> lines = split(trace, '\n');
  std::string summary = cut(lines[0], 200);
  int count = 0;
  for (const std::string& line : lines) {
    if (count < frames && squash(line).starts_with("at ")) {
      std::string place = squash(line.substr(line.find_last_of("/( ") + 1));
      std::erase(place, ')');
      summary += (count++ == 0 ? " at " : " < ") + cut(place, 80);
    }
  }
  return summary;
}

}  // namespace

std::string Notice::line() const {
  return fmt::format("! {} {}", kind, quote(text));
}

void Journal::add(Report report) {
  if (report.kind == Report::Kind::download || report.kind == Report::Kind::request) {
    notify({report.kind == Report::Kind::download ? "download" : "request", std::move(report.text)});
    return;
  }
  if (report.kind == Report::Kind::toast || report.kind == Report::Kind::note) {
    notify({report.kind == Report::Kind::toast ? "toast" : "device", squash(without_glyphs(report.text))});
    return;
  }
  if (report.kind != Report::Kind::log) {
    const bool crash = report.kind == Report::Kind::crash;
    notify({crash ? "crash" : "error", error_summary(report.text, crash ? 3 : 1)});
  }
  lines.push_back(std::move(report));
  ++written;
  if (lines.size() > k_kept_log_lines) {
    lines.pop_front();
  }
}

void Journal::restart_log() {
  lines.clear();
  written = 0;
  read_up_to.clear();
}

void Journal::notify(Notice notice) {
  if (std::ranges::any_of(notices, [&](const Notice& other) { return other.text == notice.text; })) {
    return;
  }
  if (notices.size() < k_most_notices || notice.kind == "crash") {
    notices.push_back(std::move(notice));
  } else {
    ++notices_dropped;
  }
}

void Journal::drop_toasts_on(const Screen& screen) {
  if (notices.empty()) {
    return;
  }
  std::string shown;
  for (int i = 0; i < screen.tree.size(); ++i) {
    shown += screen.places[i].sight == Sight::visible ? alphanumerics(screen.tree.nodes[i].label) : "";
  }
  std::erase_if(notices, [&](const Notice& notice) {
    return notice.kind == "toast" && shown.find(alphanumerics(notice.text)) != std::string::npos;
  });
}

std::vector<Notice> Journal::take_notices() {
  if (const size_t dropped = std::exchange(notices_dropped, 0); dropped > 0) {
    notices.push_back({"more", fmt::format("{} left out; errors are in tapsight logs", dropped)});
  }
  return std::exchange(notices, {});
}

}  // namespace tapsight
