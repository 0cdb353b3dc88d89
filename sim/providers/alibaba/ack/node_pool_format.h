#pragma once

// The fields of node pools and their cluster, with their readers and advice.

#include <array>

#include "sim/input/expressions/reach.h"
#include "sim/input/scenario/context.h"
#include "sim/input/schema/shape.h"

namespace fleetsim::alibaba {

const input::Record& node_pool_record();
const input::Record& cluster_record();
const input::Record& autoscaler_record();
/// A pool's arguments that `update_node_pool` can change.
std::vector<input::Field> pool_update_fields();

/// Where a pool's instance pattern and a configuration's name one thing differently.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kPatternNames{
    {{"min_cpu_cores", "minimum_cpu_core_count"},
     {"max_cpu_cores", "maximum_cpu_core_count"},
     {"min_memory_size", "minimum_memory_size"},
     {"max_memory_size", "maximum_memory_size"}}};

GroupSpec read_node_pool(input::Context& context, const input::Node& node);
GroupChange read_pool_update(input::Context& context, const input::Node& node, GroupSpec& group);
/// `cluster`, `autoscaler` and `workloads`.
void read_cluster(input::Context& context, const input::Node& root);

}  // namespace fleetsim::alibaba
