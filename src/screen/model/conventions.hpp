#pragma once

#include <string_view>

namespace tapsight {

/// The markup that an `Origin`'s names come from. Other tools' locators and formats for the tree use it too.
enum class Markup { html, uiautomator, xcuitest };

/// How a tree is structured. Set by the tree's reader. Higher layers check these flags, never the platform's name.
struct Conventions {
  std::string_view platform;  ///< Only for printing.
  Markup markup = Markup::xcuitest;

  /// All of it is one web document. Its order is the reading order, its title is a heading, its toolbars may scroll
  /// with it, its later roots are layers over the first, and it reports what it is loading.
  bool is_document = false;

  bool has_status_bar = false;
  bool in_pixels = false;           ///< Its units are the device's pixels, of an unknown density.
  bool omits_offscreen = false;     ///< Offscreen nodes are omitted; a node is scrollable only if it overflows.
  bool names_hidden_pages = false;  ///< A page that a browser does not expose is an empty group with a name.
  bool has_loose_rows = false;      ///< A row may have no node, so that the parts of all rows are siblings.
  bool orders_by_centre = false;    ///< Elements of one line share their centre more often than their top.
  bool has_wide_switches = false;   ///< A switch has the frame of its whole row, but only the far end takes a touch.
  bool name_is_label = false;       ///< `Origin::name` repeats the label, and is not a developer's identifier.
};

inline constexpr Conventions k_page_conventions{.platform = "web", .markup = Markup::html, .is_document = true};

}  // namespace tapsight
