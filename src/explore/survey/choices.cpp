#include "explore/survey/choices.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "device/request_guard.hpp"
#include "explore/survey/addresses.hpp"
#include "inspect/fault.hpp"
#include "screen/identity/context.hpp"
#include "screen/model/words.hpp"
#include "screen/query/durable.hpp"
#include "screen/query/match.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

using Kind = ScreenChoice::Kind;
using Skip = ScreenChoice::Skip;

constexpr size_t k_min_data_rows = 6;
constexpr size_t k_max_choices_in_group = 60;
constexpr size_t k_max_form_fields = 12;
constexpr size_t k_max_form_buttons = 2;

bool signs_out(const Screen& screen, const Entry& entry) {
  static const RE2 words(join(member(known_words(), "signOut").get<std::vector<std::string>>(), "|"));
  static const RE2 address(guarded_requests(true));
  const Node& node = screen.node(entry);
  const std::string names =
      fmt::format("{} {} {}", full_text(screen, entry), words_of_name(entry.icon), words_of_name(node.id));
  return RE2::PartialMatch(fold_case(names), words) || RE2::FullMatch("GET " + node.link, address);
}

bool leads_outside(const std::string& link, const std::string& page) {
  static const RE2 download(
      R"((?i)[^?#]*\.(?:zip|gz|tgz|bundle|pdf|csv|xlsx?|docx?|apk|dmg|exe|rss|atom|xml|ics)(?:[?#].*)?)");
  return !link.starts_with("javascript:") && (origin_of(link) != origin_of(page) || RE2::FullMatch(link, download));
}

/// Whether the link loads another page or route, and does not only run a script or scroll.
bool changes_address(const std::string& link, const std::string& page) {
  const auto without_anchor = [](const std::string& address) {
    const size_t anchor = address.find('#');
    const bool is_route = address.find("#/") == anchor || address.find("#!/") == anchor;
    return is_route ? address : address.substr(0, anchor);
  };
  return !origin_of(link).empty() && without_anchor(link) != without_anchor(page);
}

bool is_toggle(const Screen& screen, const Entry& entry) {
  return screen.node(entry).checked != Tristate::none || entry.role == Role::switch_ || entry.role == Role::checkbox ||
         entry.role == Role::radio || entry.role == Role::option || !screen.node(entry).options.empty();
}

/// What the control is called. One with no name is called by its place.
std::string name_of(const Screen& screen, const Entry& entry, int row) {
  const Node& node = screen.node(entry);
  for (const std::string& name : {screen.label_or_hint(entry), entry.icon, node.id}) {
    if (!name.empty()) {
      return cut(name, 80);
    }
  }
  return fmt::format("at {},{}", rounded(node.frame.x), row < 0 ? rounded(node.frame.y) : 0);
}

class OfferFinder {
 public:
  OfferFinder(const Screen& screen, const std::vector<Target>& avoided)
      : m_screen(screen), m_entries(entries_in_reach(screen)) {
    for (const Target& target : avoided) {
      for (const Entry& entry : match_target(screen, target)) {
        m_avoided.push_back(entry.node);
      }
      const bool is_words = target.kind == Target::Kind::label || target.kind == Target::Kind::name;
      for (const Entry* entry : m_entries) {
        if (is_words && is_control(entry->role) && contains_words(entry->label, target.text)) {
          m_avoided.push_back(entry->node);
        }
      }
    }
    std::set<int> rows;
    for (const Entry* entry : m_entries) {
      if (const int row = row_of(screen, *entry); row >= 0 && rows.insert(row).second) {
        ++m_list_sizes[screen.tree.nodes[row].parent];
      }
    }
  }

  std::vector<Offer> find() {
    for (const Entry* entry : m_entries) {
      const Node& node = m_screen.node(*entry);
      const bool is_typed_in = entry->role == Role::text_field && !node.readonly;
      if (entry->role < Role::key && entry->role != Role::slider && !is_typed_in && !node.disabled &&
          !node.is_file_input) {
        add_control(*entry);
      }
    }
    add_forms();
    add_scrolls();
    return std::move(m_offers);
  }

 private:
  Skip reason_to_skip(const Entry& entry) const {
    const Tree& tree = m_screen.tree;
    if (std::ranges::any_of(
            m_avoided, [&](int node) { return tree.contains(node, entry.node) || tree.contains(entry.node, node); })) {
      return Skip::avoided;
    }
    if (signs_out(m_screen, entry)) {
      return Skip::signs_out;
    }
    const std::string& link = m_screen.node(entry).link;
    return !link.empty() && leads_outside(link, tree.page) ? Skip::outside : Skip::none;
  }

  Kind kind_of(const Entry& entry, bool leads_row) const {
    const Node& node = m_screen.node(entry);
    if (is_toggle(m_screen, entry)) {
      return Kind::toggle;
    }
    if (has_purpose(m_screen, entry, Purpose::back) || has_purpose(m_screen, entry, Purpose::close) || node.selected) {
      return Kind::leave;
    }
    if (entry.role == Role::tab || entry.role == Role::menu_item || node.in_navigation ||
        node.expanded == Tristate::no) {
      return Kind::navigation;
    }
    return leads_row ? Kind::row : Kind::button;
  }

  ScreenChoice choice_for(const Entry& entry) {
    const Node& node = m_screen.node(entry);
    const int row = row_of(m_screen, entry);
    const int place_in_row = row < 0 ? -1 : m_controls_in_row[row]++;
    const std::string_view role = role_name(entry.role);
    const std::string name = name_of(m_screen, entry, row);
    ScreenChoice choice{.key = fmt::format("{} {}", role, name),
                        .group = fmt::format("{} {}", role, without_digits(name)),
                        .label = entry.label,
                        .kind = kind_of(entry, place_in_row == 0),
                        .skip = reason_to_skip(entry)};
    if (row >= 0) {
      const Node& list = m_screen.tree.nodes[m_screen.tree.nodes[row].parent];
      choice.group = fmt::format("row {} {} {} {}", list.id, rounded(list.frame.x), role, place_in_row);
      choice.is_data_row = m_list_sizes[m_screen.tree.nodes[row].parent] >= k_min_data_rows && !node.in_navigation &&
                           choice.kind != Kind::navigation;
    }
    if (changes_address(node.link, m_screen.tree.page)) {
      choice.kind = Kind::link;
      choice.route = route_of(node.link);
      choice.key = fmt::format("link {} {}", node.link, choice.is_data_row ? "" : name);
    }
    return choice;
  }

  /// Controls with one name are numbered, and each other option of a select is a choice.
  void add_control(const Entry& entry) {
    Offer offer{choice_for(entry), &entry};
    const size_t namesakes = offer.choice.kind == Kind::link ? 0 : m_namesakes[offer.choice.key]++;
    if (namesakes > k_max_choices_in_group) {
      return;
    }
    offer.choice.key += namesakes == 0 ? "" : fmt::format(" #{}", namesakes + 1);
    const Node& node = m_screen.node(entry);
    if (node.options.empty()) {
      add(offer);
    }
    for (const std::string& option :
         std::span(node.options).first(std::min(node.options.size(), k_max_choices_in_group))) {
      if (!option.empty() && option != node.value) {
        Offer with_option = offer;
        with_option.choice.key += " " + option;
        with_option.option = option;
        add(std::move(with_option));
      }
    }
  }

  void add(Offer offer) {
    if (!m_keys.insert(offer.choice.key).second) {
      return;
    }
    ScreenChoice& choice = offer.choice;
    if (++m_group_sizes[choice.group + choice.route] > k_max_choices_in_group && choice.skip == Skip::none) {
      choice.skip = Skip::alike;
    }
    m_offers.push_back(std::move(offer));
  }

  /// A form is the empty fields up to a button, and is sent with each of the next buttons, or with Enter.
  void add_forms() {
    std::vector<const Entry*> fields;
    size_t buttons = 0;
    const auto add_form = [&](const Entry* button) {
      const std::string key = fmt::format("form {} {}", name_of(m_screen, *fields[0], -1),
                                          button == nullptr ? "" : name_of(m_screen, *button, -1));
      add({{.key = key, .group = without_digits(key), .label = m_screen.label_or_hint(*fields[0]), .kind = Kind::form},
           button,
           fields});
    };
    for (const Entry* entry : m_entries) {
      const Node& node = m_screen.node(*entry);
      // A new password would lock the user out.
      if (reason_to_skip(*entry) != Skip::none ||
          (node.password && contains_words(m_screen.label_or_hint(*entry), "new"))) {
        continue;
      }
      if (entry->role == Role::text_field && !node.readonly && !node.disabled && !node.is_editor &&
          node.value.empty()) {
        fields.resize(std::exchange(buttons, 0) > 0 ? 0 : std::min(fields.size(), k_max_form_fields - 1));
        fields.push_back(entry);
        // Enter presses the form's own button, which may be one to leave alone.
        if (fields.size() == 1 && m_avoided.empty()) {
          add_form(nullptr);
        }
      } else if (entry->role == Role::button && !fields.empty() && !entry->label.empty() &&
                 kind_of(*entry, false) == Kind::button && buttons++ < k_max_form_buttons) {
        add_form(entry);
      }
    }
  }

  /// A page is read whole, so only a native list, or a page that may load more, has to be scrolled.
  void add_scrolls() {
    if (m_entries.empty() || m_screen.main_scroller < 0) {
      return;
    }
    const auto last = std::ranges::find_if(m_entries.rbegin(), m_entries.rend(), [&](const Entry* entry) {
      return !entry->label.empty() && m_screen.tree.contains(m_screen.main_scroller, entry->node);
    });
    const std::string last_label = last == m_entries.rend() ? "" : cut((*last)->label, 80);
    const bool is_native = has_unread_content(m_screen);
    if (is_native && (m_screen.more.below || m_screen.more.unknown_direction)) {
      add({{.key = fmt::format("{}\n{}", k_scroll_down_step, last_label), .group = "scroll", .kind = Kind::scroll}});
    } else if (is_native && m_screen.more.right) {
      add({{.key = "scroll right\n" + last_label, .group = "pager", .kind = Kind::navigation}});
    } else if (m_screen.more.below) {
      add({{.key = "scroll down --to-end\n" + last_label, .group = "end", .kind = Kind::toggle}});
    }
  }

  const Screen& m_screen;
  std::vector<const Entry*> m_entries;
  std::vector<int> m_avoided;
  std::map<int, size_t> m_list_sizes;
  std::map<int, int> m_controls_in_row;
  std::map<std::string, size_t> m_group_sizes;
  std::map<std::string, size_t> m_namesakes;
  std::set<std::string> m_keys;
  std::vector<Offer> m_offers;
};

}  // namespace

std::vector<const Entry*> entries_in_reach(const Screen& screen) {
  const int dialog = ContextFinder(screen).frontmost_dialog();
  std::vector<const Entry*> entries;
  for (const Entry& entry : screen.entries) {
    const Place& place = screen.place(entry);
    const std::optional<Measured>& measured = screen.node(entry).measured;
    const bool may_be_under_bar = !place.is_hidden() && measured && !measured->is_behind_screen;
    const bool is_a_scroll_away = (place.is_offscreen() || may_be_under_bar) && !place.closed && place.scroller >= 0;
    const bool is_system_ui = screen.tree.closest(entry.node, [&](int node) {
      return screen.tree.nodes[node].is_system_window || screen.tree.nodes[node].role == Role::keyboard;
    }) >= 0;
    if ((place.is_hittable() || place.under_keyboard || is_a_scroll_away) && !is_system_ui &&
        (dialog < 0 || screen.tree.contains(dialog, entry.node))) {
      entries.push_back(&entry);
    }
  }
  return entries;
}

int row_of(const Screen& screen, const Entry& entry) {
  const int row = row_around(screen, entry);
  return row >= 0 && screen.tree.nodes[row].parent >= 0 ? row : -1;
}

std::vector<Offer> find_offers(const Screen& screen, const std::vector<Target>& avoided) {
  return OfferFinder(screen, avoided).find();
}

}  // namespace tapsight
