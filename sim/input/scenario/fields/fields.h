#pragma once

#include "sim/input/schema/shape.h"

namespace fleetsim::input {

// The fields that mean the same under every provider, for use in a provider's own tables.

Shape random_time_shape();
Shape series_shape();
/// A file with a row for each job.
Shape job_trace_shape();
Shape group_size_shape();
/// `on_demand` or `spot`.
Shape market_shape();

/// `zone`, `cidr_block` and `free_addresses`.
std::vector<Field> subnet_fields(int reserved_addresses);

// Of a group.
/// The most that an entry of `instances` can give as its own weight.
inline constexpr int kInstanceWeightMax = 999;
Field instances_field();
Field idle_without_data_field();
Field load_field();
Field jobs_field();
Field metrics_field();
Field custom_policy_field();
/// One step of a step rule.
const Record& step_record();
/// `instance_type` and `weighted_capacity`.
std::vector<Field> type_choice_fields(int weight_max);

/// Of a workload.
Field pod_load_field();

/// Of an action that takes some of a group's instances: `zone`, `count` and `instances`.
std::vector<Field> selection_fields();
/// Of `node_not_ready`.
std::vector<Field> node_fault_fields();

}  // namespace fleetsim::input
