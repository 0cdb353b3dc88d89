// An Auto Scaling group's own arguments.

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/json_text.h"
#include "sim/input/document/spelling.h"
#include "sim/input/scenario/readers.h"
#include "sim/providers/aws/scenario/fields/fields.h"
#include "sim/providers/aws/scenario/readers.h"
#include "sim/providers/aws/spellings.h"

namespace fleetsim::aws {

using input::Context;
using input::Node;

namespace {

using Settings = GroupSettings;

/// Copies the fields that are given into a patch.
class SettingsReader {
 public:
  SettingsReader(Context& context, const Node& node, GroupSpec& group)
      : context_(context), node_(node), group_(group) {}

  Patch<Settings> read(const Settings& before) {
    read_sizes();
    read_launch_source(context_, node_, before, patch_);
    read_zones();
    read_termination();
    read_health();
    read_maintenance();
    read_warm_pool();
    read_refresh();
    note_arguments();
    if (const auto cooldown = node_.maybe<Duration>("default_cooldown"))
      patch_.set(&Settings::default_cooldown, *cooldown);
    if (const auto warmup = node_.maybe<Duration>("default_instance_warmup"))
      set_own(&OwnSettings::default_warmup, *warmup < Duration{} ? std::nullopt : warmup);
    if (const auto rebalances = node_.maybe<bool>("capacity_rebalance"))
      set_own(&OwnSettings::capacity_rebalance, *rebalances);
    if (const auto groups = read_target_groups(context_, node_))
      set_own(&OwnSettings::target_groups, *groups);
    return std::move(patch_);
  }

 private:
  template <class Member, class Value>
  void set_own(Member OwnSettings::*member, Value value) {
    patch_.edit([member, kept = Member(std::move(value))](Settings& settings) {
      edit_own(settings, [&](OwnSettings& own) { own.*member = kept; });
    });
  }

  void read_sizes() {
    const auto min = read_capacity(context_, node_, "min_size", group_);
    const auto max = read_capacity(context_, node_, "max_size", group_);
    const auto desired = read_capacity(context_, node_, "desired_capacity", group_);
    patch_.edit([=](Settings& settings) {
      settings.min_size = min.value_or(settings.min_size);
      settings.max_size = max.value_or(settings.max_size);
      // AWS-GRP-1: a bound that moves past the desired capacity drags it along.
      settings.desired = desired.value_or(
          std::min(std::max(settings.desired.value_or(0), settings.min_size), settings.max_size));
    });
  }

  void read_zones() {
    if (const Node* list = context_.one_of(node_, {"zones", "vpc_zone_identifier"}, false)) {
      const std::vector<SubnetId> subnets = input::read_subnet_list(context_, *list);
      if (!subnets.empty()) patch_.set(&Settings::subnets, subnets);
    }
    if (const Node* distribution = node_.get("availability_zone_distribution")) {
      const bool is_strict =
          distribution->value<std::string>("capacity_distribution_strategy") == kBalancedOnlyName;
      patch_.set(&Settings::zone_balance,
                 is_strict ? ZoneBalance::kStrict : ZoneBalance::kBestEffort);
    }
    if (const Node* policy = node_.get("availability_zone_impairment_policy")) {
      set_own(&OwnSettings::is_zonal_shift_enabled, policy->value<bool>("zonal_shift_enabled"));
      set_own(
          &OwnSettings::replaces_in_shifted_zone,
          policy->value<std::string>("impaired_zone_health_check_behavior") != "IgnoreUnhealthy");
    }
  }

  void read_termination() {
    if (const auto protects = node_.maybe<bool>("protect_from_scale_in"))
      patch_.set(&Settings::protects_new_instances, *protects);
    std::vector<TerminationPolicy> policies;
    for (const Node& policy : node_.items("termination_policies")) {
      if (!policies.empty() && policies.back() == TerminationPolicy::kDefault)
        context_.error(policy, "`Default` must be the last termination policy",
                       "move it to the end");
      policies.push_back(policy.as<TerminationPolicy>());
    }
    if (!policies.empty()) set_own(&OwnSettings::termination_policies, policies);
  }

  void read_health() {
    if (const Node* types = node_.get("health_check_type")) {
      HealthCheck check = HealthCheck::kInstance;
      for (const Node& entry : types->children) {
        for (const std::string_view word : input::split(entry.text, ',')) {
          const std::string type = input::fold(word);
          if (type == "elb" || type == "vpclattice") {
            check = HealthCheck::kLoadBalancer;
          } else if (type != "ec2" && type != "ebs") {
            context_.error(entry, fmt::format("unknown health check `{}`", input::trim(word)),
                           input::suggest(input::trim(word), {"EC2", "ELB", "EBS", "VPC_LATTICE"}));
          }
        }
      }
      patch_.set(&Settings::health_check, check);
    }
    if (const auto grace = node_.maybe<Duration>("health_check_grace_period"))
      set_own(&OwnSettings::grace_period, *grace);
  }

  void read_maintenance() {
    input::read_max_lifetime(context_, node_, patch_);
    const Node* policy = node_.get("instance_maintenance_policy");
    if (policy == nullptr) return;
    const MaintenancePolicy bounds{policy->value<int>("min_healthy_percentage"),
                                   policy->value<int>("max_healthy_percentage")};
    const bool is_cleared = bounds == MaintenancePolicy{-1, -1};
    if (!is_cleared) check_percentages(context_, *policy, bounds.min_healthy, bounds.max_healthy);
    set_own(&OwnSettings::maintenance, is_cleared ? std::nullopt : std::optional(bounds));
  }

  void read_warm_pool() {
    const Node* pool = node_.get("warm_pool");
    if (pool == nullptr) return;
    if (pool->is_null()) {
      set_own(&OwnSettings::warm_pool, std::nullopt);
      return;
    }
    const int prepared = pool->value<int>("max_group_prepared_capacity");
    const Node* reuse = pool->get("instance_reuse_policy");
    set_own(&OwnSettings::warm_pool,
            WarmPoolSettings{pool->value<int>("min_size"),
                             prepared < 0 ? std::nullopt : std::optional(prepared),
                             pool->value<PoolState>("pool_state"),
                             reuse != nullptr && reuse->value<bool>("reuse_on_scale_in")});
    group_.has_warm_pool = true;
  }

  void read_refresh() {
    const Node* block = node_.get("instance_refresh");
    if (block == nullptr) return;
    patch_.set(&Settings::refresh_on_update,
               block->is_null() ? nullptr
                                : std::make_shared<const RefreshRequest>(
                                      read_refresh_on_update(context_, *block, group_)));
    std::vector<std::string> triggers;
    for (const Node& trigger : block->items("triggers")) {
      if (const input::Field* field = group_record().spelled(trigger.text)) {
        triggers.push_back(field->name);
      } else {
        context_.warn(
            WarningCode::kNoEffect, trigger,
            fmt::format("a group has no argument `{}`, so this starts no refresh", trigger.text),
            input::suggest(trigger.text, input::names_of(group_record().fields)));
      }
    }
    set_own(&OwnSettings::refresh_triggers, triggers);
  }

  void note_arguments() {
    static const input::Record changeable{"", changeable_group_fields()};
    std::map<std::string, std::string> arguments;
    for (const Node& argument : node_.children) {
      if (changeable.exactly(argument.key) != nullptr)
        arguments[argument.key] = argument.is_null() ? "" : input::to_json(argument);
    }
    patch_.edit([arguments](Settings& settings) {
      edit_own(settings, [&](OwnSettings& own) {
        for (const auto& [name, value] : arguments) own.written[name] = value;
      });
    });
  }

  Context& context_;
  const Node& node_;
  GroupSpec& group_;
  Patch<Settings> patch_;
};

/// No listing of a mixed group's instances tells their markets. Unless the scenario does, the
/// on-demand share is spread over the zones, as launches would have done.
void split_markets(const Context& context, const Node& node, GroupSpec& group) {
  const std::optional<Distribution>& mix = own_settings(group.settings).mix;
  const auto has_market = [](const Node& entry) { return entry.find("market") != nullptr; };
  if (!mix || !group.instances || std::ranges::any_of(node.items("instances"), has_market)) return;
  Table<ZoneId, int> seen(context.scenario.cloud.zones.size());
  std::vector<std::pair<int, InitialInstance*>> in_turn;
  for (InitialInstance& instance : *group.instances)
    in_turn.emplace_back(seen[context.scenario.cloud.subnets[instance.subnet].zone]++, &instance);
  std::ranges::stable_sort(in_turn, {}, [](const auto& each) { return each.first; });
  int capacity = 0;
  for (const auto& [turn, instance] : in_turn) capacity += instance->type.weight.value_or(1);
  int on_demand = mix->on_demand_of(capacity);
  for (const auto& [turn, instance] : in_turn) {
    instance->market = on_demand > 0 || instance->attached ? Market::kOnDemand : Market::kSpot;
    on_demand -= instance->type.weight.value_or(1);
  }
}

/// A running group keeps its desired capacity when its files give none, so the listed instances
/// say what it is.
void keep_listed_size(const Node& node, GroupSpec& group) {
  if (!group.instances || node.get("desired_capacity") != nullptr) return;
  int capacity = 0;
  for (const InitialInstance& instance : *group.instances) {
    if (!is_any_of(instance.state, State::kStopped, State::kStandby))
      capacity += instance.type.weight.value_or(1);
  }
  Settings& settings = group.settings;
  settings.desired = std::min(std::max(capacity, settings.min_size), settings.max_size);
}

void check_group(const Context& context, const Node& node, const GroupSpec& group) {
  input::check_sizes(context, node, group.settings);
  if (!group.settings.launch_template) {
    context.one_of(node, {"launch_template", "mixed_instances_policy", "launch_configuration"},
                   true);
  } else if (const auto refused = refuse_settings(context.scenario, group.settings);
             refused && refused->kind != Refusal::Kind::kBadSizes) {
    context.conflict(node, node, std::string(refused->reason),
                     "the service would refuse this group; remove the one or the other");
  }
  for (const Node& entry : node.items("instances")) {
    if (entry.value<std::string>("state") == name_of(State::kStopped) &&
        !own_settings(group.settings).warm_pool)
      context.error(present(entry.get("state")), "only a warm pool holds Stopped instances",
                    "add `warm_pool`, or leave them out");
  }
}

}  // namespace

std::optional<int> read_capacity(const Context& context, const Node& node, std::string_view name,
                                 const GroupSpec& group) {
  const Node* size = node.get(name);
  if (size == nullptr || size->number < 0) return std::nullopt;
  if (size->number > kGroupSizeMax && own_settings(group.settings).unit != CapacityUnit::kMemoryMib)
    context.error(*size, fmt::format("`{}` is {}", name, over_limit(kGroupSizeMax, "units")),
                  "split the group up");
  return size->as<int>();
}

void check_percentages(const Context& context, const Node& node, int min, int max) {
  if (min >= 0 && max >= 100 && max - min <= 100) return;
  context.conflict(
      node, node, fmt::format("the service refuses healthy percentages of {} and {}", min, max),
      "give a minimum of 0 to 100, and a maximum of 100 to 200 that is at most 100 above it");
}

Patch<Settings> read_settings(Context& context, const Node& node, GroupSpec& group,
                              const Settings& before) {
  return SettingsReader(context, node, group).read(before);
}

GroupSpec read_group(Context& context, const Node& node) {
  GroupSpec group{.name = node.key, .counts_standby = false};
  group.settings = {.subnets = input::all_zones(context.scenario.cloud),
                    .zone_balance = ZoneBalance::kBestEffort};
  edit_own(group.settings,
           [&](OwnSettings& own) { own.unit = node.value<CapacityUnit>("desired_capacity_type"); });
  // The settings name alarms, so those come first.
  read_policies(context, node, group);
  read_hooks(context, node, group);
  group.scheduled_tasks = read_schedules(context, node, group);
  read_settings(context, node, group, group.settings).apply_to(group.settings);
  if (const auto& block = group.settings.refresh_on_update) {
    RefreshRequest refresh = *block;
    complete_request(refresh, group.settings);
    group.settings.refresh_on_update = std::make_shared<const RefreshRequest>(std::move(refresh));
  }
  balance_load(context, node, group);
  for (const Node& process : node.items("suspended_processes"))
    group.suspended[process.as<std::size_t>()] = true;
  input::read_instances(context, node, group);
  keep_listed_size(node, group);
  split_markets(context, node, group);
  check_group(context, node, group);
  return group;
}

}  // namespace fleetsim::aws
