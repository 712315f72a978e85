#pragma once

#include "explore/survey/survey.hpp"

namespace tapsight {

/// A choice, and the entries that it acts on.
struct Offer {
  ScreenChoice choice;
  const Entry* control = nullptr;    ///< Null for a scroll, and for a form that is sent with Enter.
  std::vector<const Entry*> fields;  ///< For a form, the fields to fill first.
  std::string option;                ///< For a select.
};

/// The entries that a user can get at: in view or a scroll away, and in the dialog if there is one.
std::vector<const Entry*> entries_in_reach(const Screen& screen);

/// The enclosing row of a list, or -1.
int row_of(const Screen& screen, const Entry& entry);

/// In reading order, each key once.
std::vector<Offer> find_offers(const Screen& screen, const std::vector<Target>& avoided);

}  // namespace tapsight
