#pragma once

#include "sim/input/schema/shape.h"
#include "sim/model/spec/timeline.h"

namespace fleetsim {

// The scenario format, as tables of fields. Each lives for the whole program.

const Shape& scenario_shape();
/// The fields that a timeline entry with this `do` may have.
const Record& action_record(Verb verb);
/// The fields that any timeline entry may have, and those that all have.
const Record& any_action_record();
const Record& common_action_record();

// The parts that the tables share among themselves.

Shape random_time_shape();
Shape series_shape();
const Record& cloud_record();
const Record& group_record();
const Record& launch_template_record();
const Record& node_pool_record();
const Record& workload_record();
const Record& cluster_record();
const Record& autoscaler_record();
/// A pool's arguments that `update_node_pool` can change.
std::vector<Field> pool_update_fields();

/// Where a pool's instance pattern and a configuration's name one thing differently.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kPatternNames{
    {{"min_cpu_cores", "minimum_cpu_core_count"},
     {"max_cpu_cores", "maximum_cpu_core_count"},
     {"min_memory_size", "minimum_memory_size"},
     {"max_memory_size", "maximum_memory_size"}}};

/// A group's arguments that `set` can change.
std::vector<Field> changeable_group_fields();
Field template_overrides_field(std::string name);
Field containers_field(std::string name, std::string meaning);
std::vector<Field> policy_fields();

}  // namespace fleetsim
