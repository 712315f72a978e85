#include "screen/model/role.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <unordered_map>

#include "base/text.hpp"

namespace tapsight {
namespace {

struct RoleRow {
  Role role;
  std::string_view name;
  std::string_view synonyms;
};

constexpr auto k_roles = std::to_array<RoleRow>({
    {Role::button, "Button", "imagebutton icon backbutton disclosuretriangle"},
    {Role::link, "Link", ""},
    {Role::cell, "Cell", "tablecell collectioncell row"},
    {Role::switch_, "Switch", "switchcompat switchmaterial"},
    {Role::checkbox, "Checkbox", "checkedtextview menuitemcheckbox"},
    {Role::radio, "Radio", "radiobutton menuitemradio"},
    {Role::toggle, "Toggle", "togglebutton compoundbutton"},
    {Role::text_field, "TextField",
     "edittext autocompletetextview multiautocompletetextview securetextfield searchfield textarea textbox searchbox "
     "spinbutton"},
    {Role::slider, "Slider", "seekbar ratingbar"},
    {Role::select, "Select", "spinner popupbutton combobox pickerwheel numberpicker"},
    {Role::tab, "Tab", "tabbarbutton tabbutton"},
    {Role::menu_item, "MenuItem", ""},
    {Role::option, "Option", "treeitem"},
    {Role::backdrop, "Backdrop", ""},
    {Role::key, "Key", ""},
    {Role::text, "Text", "statictext textview"},
    {Role::heading, "Heading", ""},
    {Role::image, "Image", "imageview img"},
    {Role::progress, "Progress", "progressbar progressindicator activityindicator meter"},
    {Role::canvas, "Canvas", "surfaceview glsurfaceview textureview videoview"},
    {Role::web_view, "WebView", ""},
    {Role::list, "List",
     "listview gridview recyclerview expandablelistview table tableview collectionview listbox menu feed tree"},
    {Role::scroll, "Scroll", "scrollview horizontalscrollview nestedscrollview viewpager scrollarea"},
    {Role::dialog, "Dialog", "alert sheet alertdialog"},
    {Role::keyboard, "Keyboard", ""},
    {Role::bar, "Bar", "navigationbar tabbar toolbar statusbar bottomnavigationview"},
    {Role::window, "Window", "application"},
    {Role::group, "Group", "other genericelement"},
});

std::string ascii_lower_case(std::string_view name) {
  std::string out(name);
  std::ranges::transform(out, out.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return out;
}

}  // namespace

std::string_view role_name(Role role) {
  return std::ranges::find(k_roles, role, &RoleRow::role)->name;
}

std::optional<Role> parse_role(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string, Role> names;
    for (const RoleRow& row : k_roles) {
      names[ascii_lower_case(row.name)] = row.role;
      for (const std::string& synonym : split(row.synonyms, ' ')) {
        names[synonym] = row.role;
      }
    }
    names.erase("");
    return names;
  }();
  const auto found = by_name.find(ascii_lower_case(name));
  return found == by_name.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace tapsight
