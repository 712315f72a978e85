#pragma once

#include "engine/locate/locate.hpp"

// The parts of a web page that touches and keys cannot reach: native date fields, options' values and file inputs.

namespace tapsight {

/// The element that a target names. It need not be in view.
Result<PageElement> page_element(Session& session, const Target& target);

/// Runs a page tool that changes nothing.
Result<Json> query_page(Session& session, std::string_view tool, const PageElement& element, const Json& request);

/// Runs a page tool that changes the page, and counts that as input.
Result<Json> change_page(Session& session, std::string_view tool, const PageElement& element, const Json& request);

/// The date as YYYY-MM-DD; nullopt if the text is not in a common date format. Fails for an ambiguous 03/04/2030.
Result<std::optional<std::string>> iso_date(const std::string& typed);

/// Sets a date or time field. Returns false if the element is not one of the browser's own date or time fields.
Result<bool> set_native_date(Session& session, const PageElement& field, const std::string& typed);

/// The label of a `<select>`'s option, from its value or its index.
Result<std::string> option_label(Session& session, const Target& picker, const std::string& wanted, bool by_index);

}  // namespace tapsight
