#pragma once

#include <string_view>

#include "sim/base/calendar.h"

namespace fleetsim::alibaba {

// These throw std::invalid_argument, saying what is wrong with the text.

/// Fills in the days and hours of a recurrence whose `first` is set.
void parse_recurrence(std::string_view type, std::string_view value, Recurrence& recurrence);

/// "[TZ=+08] second minute hour day month ?"
EffectiveWindow parse_effective_window(std::string_view text);

}  // namespace fleetsim::alibaba
