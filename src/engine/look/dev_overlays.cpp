#include "engine/look/dev_overlays.hpp"

#include <re2/re2.h>

#include <cmath>

#include "base/text.hpp"

namespace tapsight {
namespace {

// From the styles in React Native's Libraries/LogBox.
constexpr double k_banner_height = 48;
constexpr double k_banner_margin = 10;
constexpr double k_banner_max_width = 600;
constexpr double k_banner_close_inset = 22;  ///< From the banner's trailing edge to the middle of its close button.

constexpr size_t k_max_overlay_message = 160;

using Entries = std::vector<const Entry*>;

std::string all_texts(const Entry& entry) {
  return entry.texts.empty() ? entry.label : entry.label + ", " + join(entry.texts, ", ");
}

std::string tap_command(const Entry& entry) {
  return entry.ref != 0 ? fmt::format("tap @{}", entry.ref)
                        : fmt::format("tap {},{}", rounded(entry.tap.x), rounded(entry.tap.y));
}

Entries::const_iterator with_label(const Entries& entries, const RE2& pattern) {
  return std::ranges::find_if(entries, [&](const Entry* entry) { return RE2::FullMatch(entry->label, pattern); });
}

/// The first source position among the entries, as " at App.js:12".
std::string first_position(Entries::const_iterator begin, Entries::const_iterator end) {
  static const RE2 position(R"(([^\s/,]+\.[cm]?[jt]sx?)(?: \(|:)(\d+))");
  std::string file;
  std::string line;
  const auto has_it = [&](const Entry* entry) { return RE2::PartialMatch(all_texts(*entry), position, &file, &line); };
  return std::any_of(begin, end, has_it) ? fmt::format(" at {}:{}", file, line) : "";
}

/// The full-screen view of a log, which JavaScript draws.
std::optional<DevOverlay> log_box(const Entries& entries) {
  static const RE2 header(R"(Log \d+ of \d+|Failed to compile)");
  static const RE2 title("Console (Warning|Error)|(Uncaught|Syntax|Render) Error");
  static const RE2 footer(R"(Dismiss|This error cannot be dismissed\.)");
  const auto heading = with_label(entries, title);
  const auto button = with_label(entries, footer);
  if (with_label(entries, header) == entries.end() || heading == entries.end() || button == entries.end() ||
      heading + 1 >= button) {
    return std::nullopt;
  }
  const Entry& message = **(heading + 1);
  const std::string way_out =
      (*button)->label == "Dismiss" ? tap_command(**button) + " dismisses it" : "it stays until the code is fixed";
  return DevOverlay{message.uid, fmt::format("React Native's red box, {}: {}{}; {}", (*heading)->label,
                                             cut(message.label, k_max_overlay_message),
                                             first_position(heading + 2, button), way_out)};
}

/// The box that the native side draws when JavaScript cannot.
std::optional<DevOverlay> native_red_box(const Screen& screen, const Entries& entries) {
  const auto with_id = [&](std::string_view android, std::string_view ios) {
    return std::ranges::find_if(entries, [&](const Entry* entry) {
      const auto parts = std::span(screen.tree.nodes).subspan(entry->node, screen.node(*entry).end - entry->node);
      return std::ranges::any_of(parts, [&](const Node& part) {
        return !entry->label.empty() && (part.id.ends_with(android) || part.id == ios);
      });
    });
  };
  const auto button = with_id("rn_redbox_dismiss_button", "redbox-dismiss");
  const auto message = with_id("catalyst_redbox_title", "redbox-error");
  if (button == entries.end() || message == entries.end()) {
    return std::nullopt;
  }
  return DevOverlay{(*message)->uid, fmt::format("React Native's red box: {}{}; {} dismisses it",
                                                 cut((*message)->label, k_max_overlay_message),
                                                 first_position(message + 1, entries.end()), tap_command(**button))};
}

/// A banner is one element, whose label joins a count and a message. iOS does not list the close button inside it.
std::optional<DevOverlay> banner(const Screen& screen, const Entries& entries, const Entry& entry) {
  static const RE2 label(R"((?:!|\d+), (.+))");
  const Rect& frame = screen.node(entry).frame;
  const Rect& bounds = screen.tree.screen;
  const double width = bounds.width - 2 * k_banner_margin;
  const bool has_width = std::abs(frame.width - width) < 2 ||
                         (width > k_banner_max_width && std::abs(frame.width - k_banner_max_width) < 2);
  std::string message;
  if (!has_width || std::abs(frame.height - k_banner_height) > 2 || frame.y < bounds.height / 2 ||
      !RE2::FullMatch(entry.label.find(", ") == std::string::npos ? all_texts(entry) : entry.label, label, &message)) {
    return std::nullopt;
  }
  const auto close = std::ranges::find_if(entries, [&](const Entry* inner) {
    return inner->ref != 0 && inner->label.empty() && screen.tree.contains(entry.node, inner->node);
  });
  const double x = screen.right_to_left ? frame.x + k_banner_close_inset : frame.x + frame.width - k_banner_close_inset;
  const std::string command =
      tap_command(close == entries.end() ? Entry{.tap = {x, frame.y + frame.height / 2}} : **close);
  return DevOverlay{entry.uid, fmt::format("React Native's banner: {}; {} dismisses it",
                                           cut(message, k_max_overlay_message), command)};
}

}  // namespace

std::vector<DevOverlay> find_dev_overlays(const Screen& screen) {
  Entries entries;
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry) && !screen.node(entry).origin.web) {
      entries.push_back(&entry);
    }
  }
  std::vector<DevOverlay> found;
  const auto add = [&](std::optional<DevOverlay> overlay) {
    if (overlay) {
      found.push_back(*std::move(overlay));
    }
  };
  add(log_box(entries));
  add(native_red_box(screen, entries));
  for (const Entry* entry : entries) {
    add(banner(screen, entries, *entry));
  }
  return found;
}

}  // namespace tapsight
