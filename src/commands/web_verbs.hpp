#pragma once

#include "backends/web/page_tools.hpp"
#include "commands/command.hpp"
#include "engine/session.hpp"
#include "screen/target.hpp"

namespace tapsight {

/// One verb of `tapsight web`.
struct WebVerb {
  std::string_view name;
  std::string_view synopsis;
  std::string_view summary;
  std::vector<std::string> options;  ///< Its own, of the command's.
  Result<Work> (*plan)(Arguments&);
  bool answers = false;  ///< It may change the screen, and so takes the options of an action.
};

std::vector<WebVerb> browsing_verbs();
std::vector<WebVerb> page_verbs();

Result<WebPages*> web_pages(Session& session);
Result<PageTools> page_tools(Session& session);

/// The element that a target names. It need not be in view.
Result<PageElement> page_element(Session& session, const Target& target);

/// An address as it may be printed: with no password, whether it was typed or is part of the address.
std::string shown_address(Session& session, const std::string& url);

/// False if the element is not one of the browser's own date or time fields.
Result<bool> set_native_date(Session& session, const PageElement& field, const std::string& typed);

/// The label of a `<select>`'s option, from its value or its index.
Result<std::string> option_label(Session& session, const Target& picker, const std::string& wanted, bool by_index);

}  // namespace tapsight
