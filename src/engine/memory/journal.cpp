#include "engine/memory/journal.hpp"

#include <re2/re2.h>

#include <unordered_map>

#include "base/secret_names.hpp"
#include "base/text.hpp"
#include "engine/values/read_back.hpp"
#include "screen/identity/line.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_notices = 5;

/// A frame's file and position. A script's path within its project is kept whole, since files there share names.
std::string frame_location(const std::string& frame) {
  static const RE2 in_project(R"(\s*at (?:.* \()?([^/\s:][^\s:]*:\d+)(?:(:\d+)\)?)?)");
  std::string location;
  std::string column;
  if (RE2::FullMatch(frame, in_project, &location, &column)) {
    return location + column;
  }
  location = normalize_space(frame.substr(frame.find_last_of("/( ") + 1));
  std::erase(location, ')');
  return location;
}

}  // namespace

std::string error_summary(const std::string& trace, int frames) {
  const std::vector<std::string> lines = split(trace, '\n');
  std::string summary = cut(lines[0], 200);
  int count = 0;
  for (const std::string& line : lines) {
    // A frame with no file is of no use, and may belong to the page agent.
    if (count < frames && normalize_space(line).starts_with("at ") && line.find("(<anonymous>:") == std::string::npos) {
      summary += (count++ == 0 ? " at " : " < ") + cut(frame_location(line), 80);
    }
  }
  return summary;
}

std::vector<Report> Journal::errors_after(uint64_t count) const {
  std::vector<Report> errors;
  const auto newer = static_cast<ptrdiff_t>(std::min<uint64_t>(lines.size(), written - std::min(written, count)));
  std::copy_if(lines.end() - newer, lines.end(), std::back_inserter(errors),
               [](const Report& line) { return line.level == Report::Level::error; });
  return errors;
}

bool Journal::check_field(std::string_view typed, std::string_view now) {
  const bool has_changed = !has_same_meaning(typed, now);
  if (has_changed) {
    notify({Notice::Kind::field, describe_rewrite(typed, now), std::string(now)});
  }
  return has_changed;
}

void Journal::add(Report report) {
  using Kind = Report::Kind;
  switch (report.kind) {
    case Kind::rewrite:
      if (check_field(report.typed, report.text)) {
        last_rewrite = std::move(report);
      }
      return;
    case Kind::new_page:
      page_start = written;
      return;
    case Kind::chooser:
      notify({Notice::Kind::chooser, std::move(report.text)});
      return;
    case Kind::download:
      notify({Notice::Kind::download, std::move(report.text)});
      return;
    case Kind::request:
      notify({Notice::Kind::request, std::move(report.text)});
      return;
    case Kind::toast:
      notify({Notice::Kind::toast, normalize_space(without_glyphs(report.text))});
      return;
    case Kind::notification:
      notify({Notice::Kind::notification, normalize_space(without_glyphs(report.text))});
      return;
    case Kind::note:
      notify({Notice::Kind::device, normalize_space(without_glyphs(report.text))});
      return;
    default:
      break;
  }
  report.text = redact_body(report.text);  // The log is saved to disk, so it is redacted now.
  if (report.kind == Kind::crash) {
    notify({Notice::Kind::crash, error_summary(report.text, 3)});
  } else if (report.kind != Kind::log) {
    notify({Notice::Kind::error, error_summary(report.text, 1)});
  }
  const auto is_same = [&](const Report& line) { return line.text == report.text; };
  if (report.kind == Kind::build_error && std::ranges::any_of(errors_after(page_start), is_same)) {
    return;
  }
  lines.push_back(std::move(report));
  ++written;
  if (lines.size() > k_max_log_lines) {
    lines.pop_front();
  }
}

void Journal::mask_prefixes(const std::string& secret, uint64_t first_line) {
  constexpr size_t k_min_length = 3;
  const auto mask = [&](std::string& text) {
    for (size_t at = 0;
         secret.size() > k_min_length && (at = text.find(secret.substr(0, k_min_length), at)) != std::string::npos;
         ++at) {
      const auto length =
          static_cast<size_t>(std::ranges::mismatch(secret, std::string_view(text).substr(at)).in1 - secret.begin());
      // Only a prefix that ends a word is masked here. The whole secret is masked at the output.
      const size_t end = at + length;
      if (end < text.size() && std::string_view(" \"',)}]\n").find(text[end]) == std::string_view::npos) {
        continue;
      }
      text.replace(at, length, bullets(count_characters(secret.substr(0, length))));
    }
  };
  for (size_t i = lines.size() - std::min<size_t>(lines.size(), written - std::min(written, first_line));
       i < lines.size(); ++i) {
    mask(lines[i].text);
  }
}

void Journal::restart_log() {
  lines.clear();
  written = 0;
  page_start = 0;
  read_up_to.clear();
}

void Journal::notify(Notice notice) {
  if (const auto same = std::ranges::find(notices, notice.text, &Notice::text); same != notices.end()) {
    if (notice.kind == Notice::Kind::field) {  // This kind stops a batch, so another kind must not hide it.
      *same = std::move(notice);
    }
    return;
  }
  if (notices.size() < k_max_notices || notice.kind == Notice::Kind::crash || notice.kind == Notice::Kind::field) {
    notices.push_back(std::move(notice));
  } else {
    ++notices_dropped;
  }
}

void Journal::drop_toasts_on(const Screen& screen, const Shown* before) {
  if (std::ranges::count(notices, Notice::Kind::toast, &Notice::kind) == 0) {
    return;
  }
  std::vector<std::string> printed_texts;
  std::string rewritten;  // The texts of lines that changed in place. A live region may be a part of one.
  std::unordered_map<uint64_t, const ShownLine*> old_lines;
  if (before != nullptr) {
    for (const ShownLine& line : before->lines) {
      old_lines.emplace(line.uid, &line);
    }
  }
  for (const Entry& entry : screen.entries) {
    const auto old = old_lines.find(entry.uid);
    if (screen.visible(entry) &&
        (old == old_lines.end() || old->second->body != entry_body(screen, entry, {.budget = 0}))) {
      for (const std::string& text : line_of(screen, entry).texts) {
        printed_texts.push_back(alphanumerics(text));
        rewritten += old == old_lines.end() ? "" : printed_texts.back();
      }
    }
  }
  const auto is_printed = [&](const std::string& toast) {
    for (auto first = printed_texts.begin(); first != printed_texts.end(); ++first) {
      std::string joined;
      for (auto text = first; text != printed_texts.end() && joined.size() < toast.size(); ++text) {
        joined += *text;
      }
      if (joined == toast) {
        return true;
      }
    }
    return rewritten.find(toast) != std::string::npos;
  };
  std::erase_if(notices, [&](const Notice& notice) {
    return notice.kind == Notice::Kind::toast && is_printed(alphanumerics(notice.text));
  });
}

std::vector<Notice> Journal::take_notices() {
  if (const size_t dropped = std::exchange(notices_dropped, 0); dropped > 0) {
    notices.push_back({Notice::Kind::more, fmt::format("{} left out; errors are in tapsight logs", dropped)});
  }
  return std::exchange(notices, {});
}

}  // namespace tapsight
