#pragma once

// The provider's tables of fields. Each record lives for the whole program.

#include <map>
#include <vector>

#include "sim/input/scenario/scenario_format.h"

namespace fleetsim::aws {

input::ProviderTables provider_tables();

/// Sizes in `memory-mib` may go this high. Others have the usual limit.
inline constexpr int kMemoryCapacityMax = static_cast<int>(kInstancesMax);

// The parts that the tables share among themselves.

/// A record whose fields may be `""` or `[]` for "not given", as in a Terraform state.
input::Record terraform_record(std::string title, std::vector<input::Field> fields);
input::Shape capacity_shape();
const input::Record& launch_template_record();
const input::Record& launch_configuration_record();
const input::Record& group_record();
/// `launch_template` and `mixed_instances_policy`.
std::vector<input::Field> launch_source_fields();
/// A group's arguments that `set` can change.
std::vector<input::Field> changeable_group_fields();
std::vector<input::Field> policy_fields();
const input::Record& target_group_record();
const input::Record& instance_refresh_record();
std::map<Verb, input::Record> request_records();

}  // namespace fleetsim::aws
