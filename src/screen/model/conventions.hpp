#pragma once

#include <string_view>

namespace tapsight {

/// The format that a tree was read from. It decides what `Origin` holds, and how the tree is written for other tools.
enum class Markup { html, uiautomator, xcuitest };

/// How a tree is structured. Set by the tree's reader. Higher layers check these flags, never the platform's name.
struct Conventions {
  std::string_view platform;  ///< Only for printing.
  Markup markup = Markup::xcuitest;

  /// The whole tree is one web document. Tree order is then reading order, the title is a heading, toolbars may scroll
  /// with the content, roots after the first are overlays, and the device reports what is loading.
  bool is_web_page = false;

  bool has_status_bar = false;
  bool in_pixels = false;           ///< Frames are in device pixels, and the density is unknown.
  bool omits_offscreen = false;     ///< Offscreen nodes are omitted; a node is scrollable only if it overflows.
  bool names_hidden_pages = false;  ///< A browser's inaccessible page appears as an empty group with a label.
  bool has_flat_rows = false;       ///< A list's row may have no node, so the parts of all rows are siblings.
  bool orders_by_centre = false;    ///< Elements on one line are aligned by their centres, not their tops.
  bool has_wide_switches = false;   ///< A switch has the frame of its whole row, but only the far end takes a touch.
  bool name_is_label = false;       ///< `Origin::name` repeats the label, and is not a developer's identifier.
};

inline constexpr Conventions k_page_conventions{.platform = "web", .markup = Markup::html, .is_web_page = true};

}  // namespace tapsight
