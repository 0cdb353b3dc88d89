#pragma once

// The provider's tables of fields. Each record lives for the whole program.

#include "sim/input/scenario/fields/fields.h"
#include "sim/input/scenario/scenario_format.h"
#include "sim/providers/alibaba/ack/node_pool_format.h"

namespace fleetsim::alibaba {

input::ProviderTables provider_tables();

const input::Record& group_record();
const input::Record& launch_template_record();
/// The fields that a timeline entry with this `do` may have.
const input::Record& action_record(Verb verb);

// The parts that the tables share among themselves.

std::map<Verb, input::Record> request_records();
/// A group's arguments that `set` can change.
std::vector<input::Field> changeable_group_fields();
input::Field template_overrides_field(std::string name);
input::Field containers_field(std::string name, std::string meaning);
std::vector<input::Field> policy_fields();

}  // namespace fleetsim::alibaba
