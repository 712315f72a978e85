#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/geometry.hpp"
#include "screen/model/conventions.hpp"
#include "screen/model/role.hpp"

namespace tapsight {

/// A state such as checked or expanded. `none` means that it does not apply to the element.
enum class Tristate : uint8_t { none, no, yes, mixed };

inline Tristate tristate(bool value) {
  return value ? Tristate::yes : Tristate::no;
}

struct ScrollPosition {
  Point offset;
  Point limit;  ///< The largest offset on each axis; 0 where it does not scroll.
};

/// Which ways a scroller can still go along its axis, on a platform that gives no offset.
struct ScrollRoom {
  bool back = false;
  bool on = false;
};

/// A slider's ends, in the units of its value.
struct ValueRange {
  double min = 0;
  double max = 0;
  bool reversed = false;  ///< `min` is at the right end.
};

/// What a device that can hit-test has found out about a node. Without it, geometry decides.
struct Measured {
  Rect visible;       ///< The largest part that is inside every clip and under nothing. Empty if there is none.
  std::string cover;  ///< What lies on top, where that hides the node or would take a touch meant for it.
};

/// How a page draws an element, for finding its faults. A native tree says none of this.
struct Drawn {
  std::vector<Rect> lines;  ///< A text's lines, before any clipping.
  std::string caption;      ///< The words of a label, whose node has none because its control has them.
  Rect shown;               ///< What is inside every clip, whatever lies on top.
  std::optional<Rect> cut;  ///< What is left to it by ancestors that clip, and give no way to see the rest.
  double font_size = 0;
  std::array<uint8_t, 3> colour{};
  double opacity = 0;    ///< 0 if only pixels can tell the text's colour.
  uint64_t surface = 0;  ///< Texts on different surfaces may cross, as a badge and its button do.
  bool bold = false;
  bool cut_is_meant = false;  ///< It ends in an ellipsis or a fade, or is on a carousel's track.
  bool decorative = false;    ///< Disabled, a watermark, or hidden from screen readers.
  bool spoken = false;        ///< A screen reader reads the word that its icon font draws as a picture.
  bool broken = false;
  bool reaches_further = false;  ///< A touch beside it, or on its label, reaches it too.
  bool is_inline = false;        ///< A link in a sentence.
};

/// An element's raw platform attributes, which other tools' locators use.
struct Origin {
  std::string type;  ///< A class, an XCUIElementType or a tag.
  std::string id;    ///< resource-id, or iOS's name.
  std::string name;  ///< content-desc, iOS's label, or aria-label.
  std::string text;  ///< Empty for a text field.
  std::string css;   ///< For web content that was read with `locators`, outside frames and shadow roots.
  std::string xpath;
  int64_t order = 0;  ///< The position in the source, for trees that reorder their nodes.
  bool web = false;
};

/// One element, as its platform declares it.
struct Node {
  int parent = -1;
  int end = 0;  ///< The node's descendants are those after it, up to this index.
  Role role = Role::group;
  Rect frame;
  std::string label;
  std::string text;  ///< Drawn text, where it differs from the label.
  std::string value;
  std::string hint;  ///< A field's placeholder.
  std::string id;
  std::string icon;     ///< The name of the glyph that it shows, if known.
  std::string key;      ///< Never shown: the data item that it represents, such as a link's URL.
  uint64_t handle = 0;  ///< The platform's own object, or 0. Objects get recycled, so it is only evidence of identity.
  std::vector<std::string> options;  ///< The choices of a `Select` whose list opens outside the tree.
  std::vector<Rect> cells;           ///< Those of a declared table's row, the empty ones too.
  std::optional<ScrollPosition> position;
  std::optional<ScrollPosition> last_position;  ///< From the last scroll event: fine to print, not to scroll by.
  std::optional<ScrollRoom> room;
  std::optional<ValueRange> range;
  std::optional<Measured> measured;
  Tristate checked = Tristate::none;
  Tristate expanded = Tristate::none;
  bool clickable = false;
  bool scrollable = false;
  bool recycles = false;  ///< A list whose rows exist only while they are in view.
  bool sideways = false;  ///< It is declared to scroll horizontally.
  bool disabled = false;
  bool selected = false;
  bool focused = false;
  bool password = false;
  bool dated = false;      ///< A date or time field, whose keystrokes depend on the locale. Its hint is the format.
  bool navigates = false;  ///< It is inside a declared navigation region.
  bool submenu = false;
  bool wheel = false;  ///< A picker wheel: a `Select` whose middle row is its value.
  bool readonly = false;
  bool multiline = false;  ///< A page's field that takes line breaks.
  int max_length = 0;      ///< Of a page's field; 0 if it has no limit.
  bool invalid = false;
  bool struck = false;
  bool heads_table = false;
  bool takes_file = false;
  bool highlighted = false;    ///< It is drawn unlike its siblings, and declares no state.
  bool has_selection = false;  ///< A page's field whose next key would replace some of its text.
  bool is_editor = false;      ///< A page's editor that hides its real field. Its value is only what it draws.
  bool after_divider = false;  ///< A page draws a rule just before it.
  bool hidden = false;         ///< The platform says that it is invisible. Children do not inherit this.
  bool solid = false;          ///< A bar, keyboard or window that hides what lies beneath it.
  bool of_system = false;      ///< A window that is no app's, such as the status bar.
  bool grabs = false;          ///< It consumes drags, so a scroll must not start on it.
  bool ticking = false;        ///< Its text changes all the time, with no input.
  bool drifting = false;       ///< It moves constantly, so its position is unreliable.
  bool recovered = false;      ///< The tree left it out, and a hit test found it.
  bool css_match = false;      ///< It matches the CSS selector or the XPath that the read asked about.
  Origin origin;
  std::optional<Drawn> drawn;  ///< Only if the read asked for it.
  std::string secret;          ///< A password field's real text, if the platform reports it. It is never printed.

  bool touchable() const { return clickable || is_control(role) || checked != Tristate::none; }
};

/// One read of a screen.
struct Tree {
  Conventions conventions = k_page_conventions;
  std::string app;   ///< The name for the header.
  std::string page;  ///< Where in the app this is (a URL, an activity), if known.
  Rect screen;
  double pixels_per_unit = 1;
  uint64_t instance = 0;    ///< Differs each time that the app or the page is started, if the platform can tell.
  int http_status = 0;      ///< Of a page's document; 0 if it is unknown.
  std::vector<Node> nodes;  ///< In document order, parents first.

  /// Appends a node. All of a node's descendants must be added before its next sibling.
  int add(Node node, int parent);

  /// Completes the tree once all nodes are in: sets each `end`, cleans all text and masks passwords.
  void finish();

  bool is_server_error() const { return http_status >= 500; }
  int size() const { return static_cast<int>(nodes.size()); }
  bool holds(int outer, int inner) const { return inner >= outer && inner < nodes[outer].end; }

  /// The children of a node, or the roots for -1.
  std::vector<int> children(int parent) const;
};

/// A slider's track: the node's own frame, or an ancestor's frame if the node is only the knob.
Rect track_of(const Tree& tree, int slider);

}  // namespace tapsight
