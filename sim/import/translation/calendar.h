#pragma once

#include <span>

#include "sim/base/calendar.h"
#include "sim/import/draft/draft.h"

namespace fleetsim::import {

/// The time in which a scheduled task is in force. One that recurs for ever ends at `kNever`.
struct ScheduleSpan {
  Timestamp first;
  Timestamp end;
};

/// Sets the scenario's `start` to midnight of the first day on which the most tasks are in force,
/// so that a run sees as many of them as it can.
void start_calendar(Draft& draft, std::span<const ScheduleSpan> spans);

}  // namespace fleetsim::import
