#pragma once

#include "engine/act/text_entry.hpp"
#include "screen/query/dates.hpp"

namespace tapsight {

/// Whether a control shows a date, or is named for one.
bool offers_date(const Screen& screen, const Entry& entry);

/// Opens the calendar or the wheels that a control brings up, unless it is a part of them, picks a date by touch, and
/// reads the control back.
Result<Entered> pick_date(Session& session, const Found& field, Date date);

}  // namespace tapsight
