#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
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

/// The directions in which a scroller can still scroll, on a platform that reports no offset.
struct ScrollDirections {
  bool backward = false;  ///< Up or left.
  bool forward = false;   ///< Down or right.
};

/// A slider's limits, in the units of its value.
struct ValueRange {
  double min = 0;
  double max = 0;
  bool reversed = false;  ///< `min` is at the right end.
};

/// A node's visibility, as the device measured it by hit tests. Without this, visibility is computed from the frames.
struct Measured {
  Rect visible;                   ///< The largest part that is neither clipped nor covered. Empty if there is none.
  std::string cover;              ///< Names the element that hides the node or intercepts its touches.
  bool is_behind_screen = false;  ///< The cover is solid and nearly fills the viewport, as an app's next screen does.
};

/// How a web page renders an element, which only `check` needs. Native trees do not have this.
struct Drawn {
  std::vector<Rect> lines;  ///< A text's lines, before any clipping.
  std::string caption;      ///< The text of a <label>. The node has no label, because its control took the text.
  Rect shown;               ///< The same as `cut`, with the intended clipping too.
  std::optional<Rect> cut;  ///< The part that remains after clipping by ancestors that do not scroll.
  double font_size = 0;
  std::array<uint8_t, 3> colour{};
  std::array<uint8_t, 3> background{};  ///< As the element's ancestors give it.
  std::vector<std::string> palette;     ///< On a document's root, the colours of its boxes, borders and icons.
  std::string style;                    ///< Words for its texts' colours and sizes, such as `#000000 16px bold`.
  bool is_code = false;
  double hidden_width = 0;           ///< How much of a line something opaque hides, other than a popup.
  bool background_is_plain = false;  ///< For a text out of view: nothing but `background` is behind it.
  double opacity = 0;                ///< 0 if the text's colour can only be found from a screenshot.
  uint64_t surface = 0;              ///< Texts on different surfaces, such as a badge and its button, may overlap.
  bool bold = false;
  bool cut_is_intended = false;      ///< The text ends in an ellipsis or a fade, or is in a carousel.
  bool decorative = false;           ///< Disabled, a watermark, or hidden from screen readers.
  bool icon_is_read_aloud = false;   ///< An icon font draws a word as an icon, and screen readers read the word.
  bool broken = false;               ///< An image that failed to load.
  bool has_larger_hit_area = false;  ///< A touch just outside the frame, or on the label, also works.
  bool is_inline = false;            ///< A link in a sentence.
};

/// An element's raw platform attributes, which other tools' locators use.
struct Origin {
  std::string type;                    ///< A class, an XCUIElementType or a tag.
  std::string id;                      ///< resource-id, or iOS's name.
  std::string name;                    ///< content-desc, iOS's label, or aria-label.
  std::string text;                    ///< Empty for a text field.
  std::string value;                   ///< iOS's value. Empty for a text field.
  std::vector<std::string> other_ids;  ///< A web element's other naming attributes, such as `name` and `title`.
  std::string css;  ///< For web content that was read with `locators`, outside frames and shadow roots.
  std::string xpath;
  int64_t order = 0;  ///< The position in the source, for trees that reorder their nodes.
  bool web = false;
};

/// One element, as its platform declares it.
struct Node {
  int parent = -1;
  int end = 0;  ///< The index after the node's last descendant.
  Role role = Role::group;
  Rect frame;
  std::string label;
  std::string text;         ///< Drawn text, where it differs from the label.
  std::string drawn_label;  ///< The label in the case in which it is drawn, if a style changes that.
  std::string value;
  std::string hint;  ///< A field's placeholder.
  std::string id;
  std::string icon;     ///< The name of the icon that the element shows, if known.
  std::string key;      ///< Identifies the element's data item, as a link's URL does. Never printed.
  std::string link;     ///< A link's whole address, if the page was read whole. Never printed.
  uint64_t handle = 0;  ///< Identifies the platform's object, or is 0. An object may be recycled for other data.
  std::vector<std::string> options;  ///< The choices of a `Select` whose list opens outside the tree.
  std::vector<Rect> cells;           ///< For a table's row, the frames of its cells, including empty ones.
  Rect tap_area;                     ///< If not empty, a tap elsewhere in the frame may do something else.
  std::optional<ScrollPosition> position;
  std::optional<ScrollPosition> last_position;  ///< From the last scroll event, so it may be out of date.
  std::optional<ScrollDirections> can_scroll;
  std::optional<ValueRange> range;
  std::optional<Measured> measured;
  Tristate checked = Tristate::none;
  Tristate expanded = Tristate::none;
  bool clickable = false;
  bool scrollable = false;
  bool recycles = false;    ///< A list whose rows exist only while they are in view.
  bool horizontal = false;  ///< The platform declares that the element scrolls horizontally.
  bool disabled = false;
  bool selected = false;
  bool focused = false;
  bool password = false;
  bool is_date_field = false;  ///< A date or time field. Its hint is the locale's format.
  bool in_navigation = false;  ///< Inside a declared navigation region.
  bool submenu = false;        ///< A menu item that opens another menu.
  bool wheel = false;          ///< A picker wheel: a `Select` whose middle row is its value.
  bool readonly = false;

  // Only web pages report these four, and only text entry reads them.
  bool multiline = false;
  int max_length = 0;          ///< 0 if the field has no limit.
  bool has_selection = false;  ///< The next key would replace selected text.
  bool is_editor = false;      ///< A code editor that hides its real field. The value is only the visible text.

  bool invalid = false;
  bool struck = false;  ///< The text is struck through.
  bool is_header_row = false;
  bool has_spanning_cell = false;
  bool is_file_input = false;     ///< Also set for the texts that the browser draws in one.
  bool highlighted = false;       ///< Styled differently from its siblings, with no declared state.
  bool after_divider = false;     ///< The page draws a horizontal rule just before the element.
  bool hidden = false;            ///< The platform reports the element as invisible. Children do not inherit this.
  bool occludes = false;          ///< A bar, keyboard or window that hides what lies beneath it.
  bool is_system_window = false;  ///< A window that belongs to no app, such as the status bar.
  bool consumes_drags = false;    ///< The element handles drags itself, so a scroll must not start on it.
  bool ticking = false;           ///< The text keeps changing with no input, as a clock's does.
  bool keeps_moving = false;      ///< The element keeps moving with no input, so its position is unreliable.
  bool recovered = false;         ///< Missing from the platform's tree, and found by a hit test.
  bool css_match = false;         ///< Matches the CSS selector or the XPath that the read asked about.
  Origin origin;
  std::optional<Drawn> drawn;  ///< Only if the read asked for it.
  std::string secret;          ///< A password field's real text, if the platform reports it. It is never printed.

  bool touchable() const { return clickable || is_control(role) || checked != Tristate::none; }
  Point scroll_offset() const { return position.value_or(ScrollPosition{}).offset; }
};

/// One read of a screen.
struct Tree {
  Conventions conventions = k_page_conventions;
  std::string app;   ///< The name for the header.
  std::string page;  ///< Where in the app this is (a URL, an activity), if known.
  Rect screen;
  double pixels_per_unit = 1;
  uint64_t instance = 0;            ///< Changes with each launch of the app or load of the page, if that is known.
  int http_status = 0;              ///< Of a page's document; 0 if it is unknown.
  std::vector<Node> nodes;          ///< In document order, parents first.
  std::vector<Node> keyboard_keys;  ///< Kept out of `nodes`, so that they are never printed and no target matches them.

  /// Appends a node. All of a node's descendants must be added before its next sibling.
  int add(Node node, int parent);

  /// Completes the tree once all nodes are in: sets each `end`, cleans all text and masks passwords.
  void finish();

  bool is_server_error() const { return http_status >= 500; }
  int size() const { return static_cast<int>(nodes.size()); }

  /// Whether `inner` is `outer` or one of its descendants.
  bool contains(int outer, int inner) const { return inner >= outer && inner < nodes[outer].end; }

  /// The nearest of a node and its ancestors whose index passes a test, or -1.
  template <typename Test>
  int closest(int node, Test test) const {
    while (node >= 0 && !test(node)) {
      node = nodes[node].parent;
    }
    return node;
  }

  /// The children of a node, or the roots for -1.
  std::vector<int> children(int parent) const;
};

/// A slider's track: the node's own frame, or an ancestor's frame if the node is only the knob.
Rect slider_track(const Tree& tree, int slider);

}  // namespace tapsight
