#pragma once

#include <chrono>

#include "engine/look/locate.hpp"

namespace tapsight {

/// Whether a control shows a date, or is named for one.
bool offers_date(const Screen& screen, const Entry& entry);

/// Opens the calendar or the wheels that a control brings up, unless they are in view, and picks a date by touch.
Result<> pick_date(Session& session, const Found& field, std::chrono::year_month_day date);

}  // namespace tapsight
