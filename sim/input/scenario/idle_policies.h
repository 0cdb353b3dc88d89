#pragma once

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/document.h"

namespace fleetsim {

/// In each group of a checked document that has `idle_without_data`, removes the alarms and rules
/// whose metric nothing gives, and warns of it.
void set_aside_idle_policies(Node& scenario, Diagnostics& diagnostics);

}  // namespace fleetsim
