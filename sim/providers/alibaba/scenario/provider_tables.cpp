// What the provider adds to the top level of a scenario, to `cloud` and to `assumptions`.

#include "sim/input/kube/kube_fields.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/scenario/fields.h"

namespace fleetsim::alibaba {

using input::Field;
using input::Record;

namespace {

using namespace input::shapes;

constexpr int kReservedAddresses = 4;

const Record& vswitch_record() {
  static const Record record =
      Record{"vSwitch", input::subnet_fields(kReservedAddresses)}.add_inert(
          "vpc_id vswitch_name description tags");
  return record;
}

const Record& eci_prices_record() {
  static const Record record{
      "ECI prices",
      {
          Field{"vcpu", number(0, kPriceMax), "For one vCPU for an hour. The default is in USD."}
              .by_default("0.02772"),
          Field{"memory_gib", number(0, kPriceMax), "For one GiB for an hour."}.by_default(
              "0.003456"),
      }};
  return record;
}

std::vector<Field> fleet_fields() {
  return {
      {"launch_templates", map(object(launch_template_record())), "By id."},
      {"groups", map(object(group_record())),
       "Scaling groups. A scenario needs these, or node pools."},
      {"node_pools", map(object(node_pool_record())),
       "Kubernetes node pools. Each counts as a group."},
      {"workloads", map(object(input::workload_record())), "The pods that run on them."},
      {"daemon_sets", map(object(input::named_daemon_set_record())),
       "Pods that take room on each node that they select."},
      Field{"cluster", object(cluster_record()), "What the pools share."}.by_default("{}"),
      Field{"autoscaler", object(autoscaler_record()), "The cluster autoscaler."}.by_default("{}"),
  };
}

std::vector<Field> instance_type_fields() {
  return {
      {"monthly_price", number(0, 1e7), "PrePaid, for a month."},
      {"enis", integer(1, 1000), "Network interfaces, for Terway's limit on pods."},
      {"ips_per_eni", integer(1, 1000), "Addresses of each, likewise."},
  };
}

std::map<input::FieldTopic, input::Names> fields_by_topic() {
  using enum input::FieldTopic;
  return {
      {kSubnetTable, {"vswitches"}},
      {kSubnets, {"vswitch_ids"}},
      {kLaunchSource,
       {"launch_template_id", "launch_template_version", "configurations", "active_configuration"}},
      {kInstanceTypes, {"launch_template_override", "instance_types", "instance_type_override"}},
      {kZoneBalance, {"balance_mode", "multi_az_policy", "az_balance"}},
      {kOnDemandBase, {"on_demand_base_capacity", "capacity_options_on_demand_base_capacity"}},
      {kOnDemandPercentage,
       {"on_demand_percentage_above_base_capacity",
        "capacity_options_on_demand_percentage_above_base_capacity"}},
      {kOnDemandStrategy, {"allocation_strategy"}},
      {kSpotStrategy, {"spot_allocation_strategy"}},
      {kSpotPools, {"spot_instance_pools"}},
      {kSpotMarket, {"spot_strategy"}},
      {kSpotBid, {"spot_price_limit"}},
      {kSpotReplacement, {"spot_instance_remedy"}},
      {kRemovalOrder, {"removal_policies"}},
      {kStoppedInstances, {"scaling_policy"}},
      {kLoadBalancers, {"server_groups", "alb_server_group", "loadbalancer_ids"}},
      {kRules, {"rules"}},
      {kSchedules, {"scheduled_tasks"}},
      {kRuleType, {"scaling_rule_type"}},
      {kAdjustment, {"adjustment_value"}},
      {kTrackedMetric, {"metric_name", "target_value", "disable_scale_in"}},
      {kStatistic, {"statistics"}},
      {kEvaluationCount, {"evaluation_count"}},
      {kScheduledMinimum, {"min_value"}},
      {kScheduledMaximum, {"max_value"}},
      {kScheduleStart, {"launch_time"}},
      {kRecurrence, {"recurrence_value", "recurrence_type"}},
      {kRefreshImage, {"desired_configuration_image_id"}},
      {kRefreshTarget,
       {"desired_configuration_launch_template_id", "desired_configuration_launch_template_version",
        "configuration"}},
      {kMinHealthy, {"min_healthy_percentage"}},
      {kMaxHealthy, {"max_healthy_percentage"}},
      {kSkipMatching, {"skip_matching"}},
      {kCheckpoints, {"checkpoints"}},
      {kCheckpointPause, {"checkpoint_pause_time"}},
  };
}

std::vector<Field> other_assumption_fields() {
  return {
      {"remedy_policies", list(choice({"COST_OPTIMIZED", "COMPOSABLE"}), 1),
       "Another way to write `remedy_under_composable`. (MIX-11)"},
      {.name = "split_by", .shape = choice({"capacity"}), .effect = Field::Effect::kNone},
  };
}

}  // namespace

input::ProviderTables provider_tables() {
  return {
      .provider = "alibaba",
      .assumptions = assumption_table(),
      .words = {.subnets = "vSwitches",
                .subnets_field = "vswitches",
                .group_subnets_field = "vswitch_ids",
                .rules_field = "rules",
                .launch_field = "configurations",
                .load_balancer_check = "LOAD_BALANCER",
                .example_type = "ecs.g7.large",
                .pool_release =
                    R"({"upgrade_policy": {"image_id": "IMAGE", "use_replace": true}})"},
      .fleet_fields = fleet_fields(),
      .subnets = {"vswitches", map(object(vswitch_record())), "By id."},
      .reserved_addresses = kReservedAddresses,
      .cloud_fields = {Field{"eci_prices", object(eci_prices_record()),
                             "For container instances sized by `cpu`."}
                           .by_default("{}")},
      .instance_type_fields = instance_type_fields(),
      .assumption_fields = other_assumption_fields(),
      .requests = request_records(),
      .load_metrics =
          {{"CpuUtilization", Signal::Kind::kCpu},
           {"LoadBalancerRealServerAverageQps", Signal::Kind::kRequestsPerInstance},
           {.name = "CpuUtilizationAgent", .kind = Signal::Kind::kCpu, .is_alias = true},
           {.name = "EciPodCpuUtilization", .kind = Signal::Kind::kCpu, .is_alias = true}},
      .topics = fields_by_topic(),
  };
}

}  // namespace fleetsim::alibaba
