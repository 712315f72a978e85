#pragma once

#include "engine/act/text_entry.hpp"
#include "screen/query/dates.hpp"

namespace tapsight {

/// Whether a control shows a date, or is named for one.
bool is_date_control(const Screen& screen, const Entry& entry);

/// Opens a field's calendar or date wheels if needed, picks the date by touch, and reads the field back.
Result<Entered> pick_date(Session& session, const Found& field, Date date);

}  // namespace tapsight
