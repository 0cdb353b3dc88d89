// What the provider adds to the top level of a scenario, and to `cloud`.

#include "sim/input/scenario/fields/fields.h"
#include "sim/providers/aws/assumptions.h"
#include "sim/providers/aws/scenario/fields/fields.h"

namespace fleetsim::aws {

using input::Field;
using input::names_in;
using input::Record;
using namespace input::shapes;

namespace {

constexpr int kReservedAddresses = 5;

const Record& subnet_record() {
  static const Record record = [] {
    Record subnet{"Subnet", input::subnet_fields(kReservedAddresses)};
    subnet.fields.front().other_spellings = {"availability_zone"};

    return subnet.add_inert("vpc_id tags");
  }();
  return record;
}

/// CloudWatch's names, and those that a policy has for them.
std::vector<input::LoadMetric> cloudwatch_metrics() {
  using enum Signal::Kind;
  const auto also = [](std::string_view name, Signal::Kind kind, std::string_view original) {
    return input::LoadMetric{.name = name, .kind = kind, .is_alias = true, .stands_for = original};
  };
  return {
      {"CPUUtilization", kCpu},
      {"RequestCountPerTarget", kRequestsPerInstance},
      {"RequestCount", kDemand},
      {"HTTPCode_Target_5XX_Count", kInstanceErrors},
      {"HTTPCode_ELB_5XX_Count", kUnanswered},
      {.name = "TargetResponseTime", .kind = kMeanLatency, .like = Metric::kLatency},
      {.name = "HealthyHostCount", .kind = kServing, .like = Metric::kInService},
      {.name = "UnHealthyHostCount", .kind = kNotServing, .like = Metric::kInService},
      {.name = "ApproximateNumberOfMessagesVisible", .kind = kMetric, .like = Metric::kJobsWaiting},
      {.name = "ApproximateNumberOfMessagesNotVisible",
       .kind = kMetric,
       .like = Metric::kJobsRunning},
      {.name = "ApproximateAgeOfOldestMessage", .kind = kMetric, .like = Metric::kOldestJobAge},
      also("ASGAverageCPUUtilization", kCpu, "CPUUtilization"),
      also("ASGCPUUtilization", kCpu, "CPUUtilization"),
      also("ALBRequestCountPerTarget", kRequestsPerInstance, "RequestCountPerTarget"),
      also("ALBRequestCount", kRequestsPerInstance, "RequestCountPerTarget"),
      also("ASGAverageNetworkIn", kSeries, "NetworkIn"),
      also("ASGNetworkIn", kSeries, "NetworkIn"),
      also("ASGAverageNetworkOut", kSeries, "NetworkOut"),
      also("ASGNetworkOut", kSeries, "NetworkOut"),
  };
}

std::map<input::FieldTopic, input::Names> fields_by_topic() {
  using enum input::FieldTopic;
  return {
      {kSubnetTable, {"subnets"}},
      {kSubnets, {"vpc_zone_identifier"}},
      {kLaunchSource, {"launch_template", "launch_configuration"}},
      {kInstanceTypes, {"mixed_instances_policy.launch_template.override", "instance_type"}},
      {kZoneBalance, {"availability_zone_distribution.capacity_distribution_strategy"}},
      {kOnDemandBase, {"mixed_instances_policy.instances_distribution.on_demand_base_capacity"}},
      {kOnDemandPercentage,
       {"mixed_instances_policy.instances_distribution.on_demand_percentage_above_base_capacity"}},
      {kOnDemandStrategy,
       {"mixed_instances_policy.instances_distribution.on_demand_allocation_strategy"}},
      {kSpotStrategy, {"mixed_instances_policy.instances_distribution.spot_allocation_strategy"}},
      {kSpotPools, {"mixed_instances_policy.instances_distribution.spot_instance_pools"}},
      {kSpotMarket, {"instance_market_options"}},
      {kSpotBid, {"instance_market_options.spot_options.max_price"}},
      {kSpotReplacement, {"capacity_rebalance"}},
      {kRemovalOrder, {"termination_policies"}},
      {kStoppedInstances, {"warm_pool"}},
      {kLoadBalancers, {"target_groups", "target_group_arns", "load_balancers"}},
      {kRules, {"policies"}},
      {kSchedules, {"schedules"}},
      {kRuleType, {"policy_type"}},
      {kAdjustment, {"scaling_adjustment"}},
      {kTrackedMetric, {"target_tracking_configuration"}},
      {kStatistic, {"statistic"}},
      {kEvaluationCount, {"evaluation_periods", "datapoints_to_alarm"}},
      {kScheduledMinimum, {"min_size"}},
      {kScheduledMaximum, {"max_size"}},
      {kScheduleStart, {"start_time"}},
      {kRecurrence, {"recurrence"}},
      {kRefreshTarget, {"desired_configuration"}},
      {kRefreshImage, {"image_id"}},
      {kMinHealthy, {"preferences.min_healthy_percentage"}},
      {kMaxHealthy, {"preferences.max_healthy_percentage"}},
      {kSkipMatching, {"preferences.skip_matching"}},
      {kCheckpoints, {"preferences.checkpoint_percentages"}},
      {kCheckpointPause, {"preferences.checkpoint_delay"}},
  };
}

}  // namespace

input::ProviderTables provider_tables() {
  return {
      .provider = "aws",
      .assumptions = assumption_table(),
      .words = {.subnets = "subnets",
                .subnets_field = "subnets",
                .group_subnets_field = "vpc_zone_identifier",
                .rules_field = "policies",
                .launch_field = "launch_template",
                .load_balancer_check = "ELB",
                .example_type = "m6i.large"},
      .fleet_fields = {{"launch_templates", map(object(launch_template_record())),
                        "By id or name."},
                       {"launch_configurations", map(object(launch_configuration_record())),
                        "By name."},
                       {"groups", map(object(group_record())),
                        "Auto Scaling groups. A scenario needs one at least."}},
      .subnets = {"subnets", map(object(subnet_record())), "By id."},
      .reserved_addresses = kReservedAddresses,
      .cloud_fields = {{"ready_time", input::random_time_shape(),
                        "From InService until the application serves (0s)."}},
      .requests = request_records(),
      .load_metrics = cloudwatch_metrics(),
      .image_fields = {{"ready_time", input::random_time_shape(),
                        "Instead of `cloud.ready_time`."}},
      .topics = fields_by_topic(),
  };
}

}  // namespace fleetsim::aws
