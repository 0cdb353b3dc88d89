#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/advice/advice.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/scenario/readers.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {

using input::Node;

namespace {

constexpr int kServiceSizeMax = 2000;
constexpr std::size_t kServiceVSwitchesMax = 5;

class GroupAdvisor : private input::GroupReview {
 public:
  GroupAdvisor(const input::Context& context, GroupId id, const input::Reach& reach)
      : input::GroupReview(context, id, reach),
        context_(context),
        scenario_(context.scenario),
        node_(input::group_node(context.root, id)),
        group_(scenario_.groups[id]),
        reach_(reach) {}

  void advise() const {
    check_limits();
    if (!group_.containers) {
      check_zone_policy();
      check_mix();
      check_stop_timeout();
    }
    check_configurations();
    check_reclaims();
    check_load_balancers();
    check_broken_images();
  }

 private:
  bool ever_under(ZonePolicy policy) const {
    return ever([policy](const GroupSettings& settings) {
      return own_settings(settings).policy == policy;
    });
  }

  /// Warns of each field that is switched on, or away from its first choice, to no purpose.
  void useless(const input::Names& fields, std::string_view why, std::string_view remedy) const {
    for (const std::string_view name : fields) {
      const bool is_amount = name.find("percentage") != std::string_view::npos && has_spot();
      for (const Node* field : written(name)) {
        if (field->number == 0 && !is_amount) continue;
        context_.warn(WarningCode::kNoEffect, *field,
                      fmt::format("`{}` has no effect {}", name, why), std::string(remedy));
      }
    }
  }

  void check_limits() const {
    for (const Node* max_size : written("max_size")) {
      if (max_size->number <= kServiceSizeMax) continue;
      context_.warn(WarningCode::kServiceLimit, *max_size,
                    fmt::format("the service's quota is {} instances in a group", kServiceSizeMax),
                    "it is simulated anyway; ask for a higher quota, or split the group");
    }
    if (ever(
            [](const GroupSettings& each) { return each.subnets.size() > kServiceVSwitchesMax; })) {
      context_.warn(WarningCode::kServiceLimit, at("vswitch_ids"),
                    fmt::format("the service may allow only {} vSwitches", kServiceVSwitchesMax),
                    "all are simulated; check your account's limit");
    }
    if (reach_.sources.empty()) {
      context_.warn(WarningCode::kNoConfiguration, node_,
                    fmt::format("{} has nothing to launch from, so it stays Inactive", group_.name),
                    "add `configurations` or `launch_template_id`");
    }
    if (ever([](const GroupSettings& each) {
          return is_any_of(own_settings(each).reclaim_mode, ReclaimMode::kForceRelease,
                           ReclaimMode::kForceRecycle);
        })) {
      context_.warn(WarningCode::kNotModelled, at("scaling_policy"),
                    "a forced shutdown is simulated as an orderly one",
                    "if yours is quicker, give its time as `cloud.remove_time`");
    }
  }

  void check_zone_policy() const {
    if (!ever_under(ZonePolicy::kComposable)) {
      useless({"allocation_strategy", "spot_allocation_strategy"}, "outside COMPOSABLE",
              "set `multi_az_policy` to COMPOSABLE");
      if (!ever_under(ZonePolicy::kBalance))
        useless({"az_balance"}, "outside COMPOSABLE", "set `multi_az_policy` to COMPOSABLE");
    }
    if (!ever(&GroupSettings::is_balanced)) {
      useless({"balance_mode", "auto_rebalance"}, "in a group that is not balanced",
              "use BALANCE, or COMPOSABLE with `az_balance`");
    } else if (ever([](const GroupSettings& each) { return own_settings(each).auto_rebalance; }) &&
               !ever(&GroupSettings::is_strictly_balanced)) {
      context_.warn(WarningCode::kAutoRebalanceNeedsBalancedOnly, at("auto_rebalance"),
                    "`auto_rebalance` does nothing under BalancedBestEffort, so skew stays after "
                    "stock returns",
                    "set `balance_mode` to BalancedOnly, which gives up the fallback to other "
                    "zones, or rebalance by hand");
    }
  }

  void check_stop_timeout() const {
    if (ever([](const GroupSettings& each) {
          return own_settings(each).reclaim_mode == ReclaimMode::kRelease;
        }))
      return;
    useless({"stop_instance_timeout"}, "unless `scaling_policy` is release", "remove it");
  }

  bool takes_spot_by_price(const GroupSettings& settings) const {
    const bool inherits = scenario_.assumptions[OwnAssumption::kSpotStrategyInherits] != 0;
    const Allocation unset = inherits ? own_settings(settings).allocation : Allocation::kPriority;
    return own_settings(settings).policy == ZonePolicy::kCostOptimized ||
           own_settings(settings).spot_allocation.value_or(unset) == Allocation::kLowestPrice;
  }

  void check_twins(const std::string& name) const {
    const Node* plain = node_.given(name);
    const Node* option = node_.given("capacity_options_" + name);
    if (plain == nullptr || option == nullptr || plain->number == option->number) return;
    context_.warn(WarningCode::kTwinsDiffer, *plain,
                  fmt::format("`{}` differs from `{}`, and which one wins is undocumented", name,
                              option->key),
                  "keep one; `assumptions.capacity_options_win` decides here");
  }

  void check_mix() const {
    for (const char* name : {"on_demand_base_capacity", "on_demand_percentage_above_base_capacity",
                             "compensate_with_on_demand"})
      check_twins(name);
    const input::Names fields{"on_demand_base_capacity",
                              "on_demand_percentage_above_base_capacity",
                              "spot_instance_pools",
                              "spot_instance_remedy",
                              "compensate_with_on_demand",
                              "capacity_options_on_demand_base_capacity",
                              "capacity_options_on_demand_percentage_above_base_capacity",
                              "capacity_options_compensate_with_on_demand",
                              "capacity_options_spot_auto_replace_on_demand"};
    const GroupSettings& settings = group_.settings;
    const std::optional<int> percentage = own_settings(settings).option_on_demand_percentage
                                              ? own_settings(settings).option_on_demand_percentage
                                              : own_settings(settings).on_demand_percentage;
    if (!ever([](const GroupSettings& each) { return own_settings(each).splits_markets(); })) {
      useless(fields, "under PRIORITY or BALANCE, where the configuration alone chooses spot",
              group_.node_pool ? "use COST_OPTIMIZED" : "use COST_OPTIMIZED or COMPOSABLE");
      useless({"capacity_options_price_comparison_mode"}, "where prices are not compared",
              group_.node_pool ? "use COST_OPTIMIZED" : "use COST_OPTIMIZED or COMPOSABLE");
    } else if (!has_spot() && scenario_.assumptions[OwnAssumption::kMixNeedsSpotConfig] != 0) {
      if (percentage.value_or(100) < 100) {
        context_.warn(WarningCode::kSpotGroupAllOnDemand, node_,
                      fmt::format("{} buys no spot, since no configuration is spot", group_.name),
                      "set the configuration's `spot_strategy` to SpotAsPriceGo");
      } else {
        useless({"spot_instance_pools", "spot_instance_remedy",
                 "capacity_options_spot_auto_replace_on_demand"},
                "while no configuration is spot",
                "set the configuration's `spot_strategy` to SpotAsPriceGo");
      }
    } else if (own_settings(settings).policy == ZonePolicy::kComposable && !percentage &&
               has_spot()) {
      context_.warn(
          WarningCode::kSpotGroupAllOnDemand, at("multi_az_policy"),
          fmt::format("{} buys no spot: under COMPOSABLE the on-demand percentage defaults to 100",
                      group_.name),
          "set `on_demand_percentage_above_base_capacity`; Terraform sends 0 when it is left out");
    } else if (!ever([&](const GroupSettings& each) { return takes_spot_by_price(each); })) {
      useless({"spot_instance_pools"}, "while spot is taken by priority",
              "set `spot_allocation_strategy` to lowestPrice");
    }
  }

  void check_type(const Configuration& configuration, const TypeChoice& choice,
                  const Node& place) const {
    const CloudSpec& cloud = scenario_.cloud;
    const std::string& type = cloud.types[choice.type].name;
    if (configuration.spot_strategy == SpotStrategy::kWithPriceLimit &&
        !configuration.bid_for(choice)) {
      context_.warn(WarningCode::kNoPriceLimit, place,
                    fmt::format("{} has no price limit, so it is simulated as SpotAsPriceGo", type),
                    "add it to `spot_price_limit`");
    }
    check_sold(configuration, choice.type, place);
  }

  void check_custom_priorities(const Configuration& configuration, const Node& place) const {
    if (!configuration.custom_priorities.empty() && !ever_under(ZonePolicy::kPriority)) {
      context_.warn(WarningCode::kNoEffect, place,
                    "`custom_priorities` has no effect outside PRIORITY",
                    "remove it, or use PRIORITY");
      return;
    }
    for (const CustomPriority& pair : configuration.custom_priorities) {
      const bool has_vswitch = ever([&](const GroupSettings& settings) {
        return std::ranges::count(settings.subnets, pair.subnet) > 0;
      });
      if (has_vswitch && std::ranges::count(configuration.types, pair.type, &TypeChoice::type) > 0)
        continue;
      context_.warn(WarningCode::kNoEffect, place,
                    fmt::format("the custom priority of {} in {} has no effect",
                                scenario_.cloud.types[pair.type].name,
                                scenario_.cloud.subnets[pair.subnet].name),
                    has_vswitch ? "add the type to the configuration's types"
                                : "name one of the group's own `vswitch_ids` or `zones`");
    }
  }

  void check_configurations() const {
    for (const Configuration& configuration : reach_.sources) {
      const Node* own = at("configurations").find(scenario_.configuration_names[configuration.id]);
      const Node& place = own != nullptr ? *own : node_;
      for (const TypeChoice& choice : configuration.types) check_type(configuration, choice, place);
      if (!configuration.price_limits.empty() &&
          configuration.spot_strategy != SpotStrategy::kWithPriceLimit) {
        context_.warn(WarningCode::kNoEffect, place,
                      "`spot_price_limit` has no effect under this `spot_strategy`",
                      "set it to SpotWithPriceLimit");
      }
      check_custom_priorities(configuration, place);
    }
  }

  void check_load_balancers() const {
    const GroupSettings& settings = group_.settings;
    const auto lacks_server_group = [](const GroupSettings& each) {
      return each.health_check == HealthCheck::kLoadBalancer &&
             own_settings(each).alb_server_groups.empty() &&
             own_settings(each).server_groups.empty();
    };
    if (ever(lacks_server_group)) {
      context_.warn(WarningCode::kHealthCheckNeedsServerGroup, at("health_check_type"),
                    "the LOAD_BALANCER check needs an ALB, NLB or GWLB server group; it is "
                    "simulated as if there were one",
                    "add `server_groups`, which brings the attach and drain delays too");
    }
    if (!settings.takes_traffic()) {
      context_.warn(WarningCode::kZeroWeight, node_,
                    fmt::format("{} has weight 0 in every server group, so it serves no requests",
                                group_.name),
                    "give a `weight`; Terraform sends 0 when it is left out");
    }
  }

  const input::Context& context_;
  const ScenarioSpec& scenario_;
  const Node& node_;
  const GroupSpec& group_;
  const input::Reach& reach_;
};

}  // namespace

void advise_on_group(const input::Context& context, GroupId id, const input::Reach& reach) {
  GroupAdvisor(context, id, reach).advise();
}

}  // namespace fleetsim::alibaba
