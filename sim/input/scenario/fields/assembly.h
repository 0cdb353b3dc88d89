#pragma once

// The shared records that `ScenarioFormat` joins a provider's tables to.

#include "sim/input/scenario/scenario_format.h"

namespace fleetsim::input {

/// Adds the record of `cloud` to `records`, after those that it points to.
const Record& add_cloud_record(const ProviderTables& tables, std::deque<Record>& records);

ActionRecords action_records(const ProviderTables& tables);

}  // namespace fleetsim::input
