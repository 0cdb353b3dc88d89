#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/input/scenario/advice.h"
#include "sim/input/scenario/readers.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim {
namespace {

constexpr int kServiceSizeMax = 2000;
constexpr std::size_t kServiceVSwitchesMax = 5;

class GroupAdvisor {
 public:
  GroupAdvisor(const Context& context, const Node& root, GroupId id, const Reach& reach)
      : context_(context),
        scenario_(context.scenario),
        node_(group_node(root, id)),
        id_(id),
        group_(scenario_.groups[id]),
        reach_(reach),
        writings_{&node_} {
    for (const EntryId entry : scenario_.timeline.ids()) {
      const TimelineEntry& action = scenario_.timeline[entry];
      if (action.verb == Verb::kSet && action.group == id)
        writings_.push_back(&root.items("timeline")[index_of(entry)]);
    }
  }

  void advise() const {
    check_limits();
    if (!group_.containers) {
      check_zone_policy();
      check_mix();
      check_stop_timeout();
    }
    check_sources();
    check_reclaims();
    check_load_balancers();
  }

 private:
  template <class Holds>
  bool ever(Holds holds) const {
    return std::ranges::any_of(reach_.settings, holds);
  }
  bool ever_under(ZonePolicy policy) const {
    return ever([policy](const GroupSettings& settings) {
      return own_settings(settings).policy == policy;
    });
  }
  bool has_spot() const { return std::ranges::any_of(reach_.sources, &Configuration::is_spot); }
  /// Each place where a field is written.
  std::vector<const Node*> written(std::string_view name) const {
    std::vector<const Node*> fields;
    for (const Node* writing : writings_) {
      if (const Node* field = writing->given(name)) fields.push_back(field);
    }
    return fields;
  }
  const Node& at(std::string_view name) const {
    const std::vector<const Node*> fields = written(name);
    return fields.empty() ? node_ : *fields.front();
  }

  /// Warns of each field that is switched on, or away from its first choice, to no purpose.
  void useless(const Names& fields, std::string_view why, std::string_view remedy) const {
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
          return own_settings(each).reclaim_mode >= ReclaimMode::kForceRelease;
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
               !ever(&GroupSettings::is_balanced_only)) {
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
    const Names fields{"on_demand_base_capacity",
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

  void check_type(const Configuration& source, const TypeChoice& choice, const Node& place) const {
    const CloudSpec& cloud = scenario_.cloud;
    const std::string& type = cloud.types[choice.type].name;
    if (source.spot_strategy == SpotStrategy::kWithPriceLimit && !source.bid_for(choice)) {
      context_.warn(WarningCode::kNoPriceLimit, place,
                    fmt::format("{} has no price limit, so it is simulated as SpotAsPriceGo", type),
                    "add it to `spot_price_limit`");
    }
    const Market market = source.is_spot() ? Market::kSpot : Market::kOnDemand;
    Names unsold;
    for (const ZoneId zone : cloud.zones.ids()) {
      if ((reach_.zones & zone_bit(zone)) != 0 &&
          !cloud.pools[cloud.pool_of(zone, choice.type, market)].sold)
        unsold.push_back(cloud.zones[zone]);
    }
    if (unsold.empty()) return;
    context_.warn(WarningCode::kNotSold, place,
                  fmt::format("by the catalogue, {} {} is not sold in {}", name_of(market), type,
                              list_names(unsold)),
                  "choose other zones or types, or give that zone a `price` in `cloud.pools`");
  }

  void check_custom_priorities(const Configuration& source, const Node& place) const {
    if (!source.custom_priorities.empty() && !ever_under(ZonePolicy::kPriority)) {
      context_.warn(WarningCode::kNoEffect, place,
                    "`custom_priorities` has no effect outside PRIORITY",
                    "remove it, or use PRIORITY");
      return;
    }
    for (const CustomPriority& pair : source.custom_priorities) {
      const bool has_vswitch = ever([&](const GroupSettings& settings) {
        return std::ranges::count(settings.subnets, pair.subnet) > 0;
      });
      if (has_vswitch && std::ranges::count(source.types, pair.type, &TypeChoice::type) > 0)
        continue;
      context_.warn(WarningCode::kNoEffect, place,
                    fmt::format("the custom priority of {} in {} has no effect",
                                scenario_.cloud.types[pair.type].name,
                                scenario_.cloud.subnets[pair.subnet].name),
                    has_vswitch ? "add the type to the configuration's types"
                                : "name one of the group's own `vswitch_ids` or `zones`");
    }
  }

  void check_sources() const {
    for (const Configuration& source : reach_.sources) {
      const Node* own = at("configurations").find(scenario_.configuration_names[source.id]);
      const Node& place = own != nullptr ? *own : node_;
      for (const TypeChoice& choice : source.types) check_type(source, choice, place);
      if (!source.price_limits.empty() && source.spot_strategy != SpotStrategy::kWithPriceLimit) {
        context_.warn(WarningCode::kNoEffect, place,
                      "`spot_price_limit` has no effect under this `spot_strategy`",
                      "set it to SpotWithPriceLimit");
      }
      check_custom_priorities(source, place);
    }
  }

  void check_reclaims() const {
    const bool by_action = std::ranges::any_of(scenario_.timeline, [&](const TimelineEntry& entry) {
      return is_fault(entry.verb) && entry.verb != Verb::kStockOut &&
             entry.group.value_or(id_) == id_;
    });
    const bool bids = std::ranges::count(reach_.sources, SpotStrategy::kWithPriceLimit,
                                         &Configuration::spot_strategy) > 0;
    const bool by_market =
        std::ranges::any_of(scenario_.cloud.pools, [&](const CapacityPoolSpec& pool) {
          const auto moves = [](const SharedSeries& series) {
            return series && !series->is_constant();
          };
          return pool.market == Market::kSpot && (reach_.zones & zone_bit(pool.zone)) != 0 &&
                 reach_.has_type(pool.type) &&
                 (pool.lifetime || moves(pool.stock) || (bids && moves(pool.price)));
        });
    if (!has_spot() || by_action || by_market) return;
    context_.warn(
        WarningCode::kSpotNeverReclaimed, node_,
        fmt::format("nothing here ever reclaims {}'s spot instances, so spot looks free of risk",
                    group_.name),
        "give `cloud.pools` a `lifetime` or a `stock` series, or add a `spot_reclaim` action");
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
    std::set<ImageId> images;
    for (const Configuration& source : reach_.sources) images.insert(source.image);
    for (const ImageId id : images) {
      const Image& image = scenario_.cloud.images[id];
      if (image.broken_rate == 0 || settings.health_check == HealthCheck::kLoadBalancer) continue;
      context_.warn(
          WarningCode::kBrokenImageUnnoticed, at("health_check_type"),
          fmt::format(
              "{} will not notice that {} is broken, and a refresh to it will report success",
              group_.name, image.name),
          "set `health_check_type` to LOAD_BALANCER");
    }
  }

  const Context& context_;
  const ScenarioSpec& scenario_;
  const Node& node_;
  GroupId id_;
  const GroupSpec& group_;
  const Reach& reach_;
  /// The group itself, then each `set` of it.
  std::vector<const Node*> writings_;
};

/// What the cloud describes but no group uses is most likely misspelt.
void check_unused(const Context& context, const Node& cloud, const Table<GroupId, Reach>& reach) {
  const CloudSpec& spec = context.scenario.cloud;
  std::set<std::string_view> images;
  std::set<SubnetId> subnets;
  for (const Reach& group : reach) {
    for (const Configuration& source : group.sources) images.insert(spec.images[source.image].name);
    for (const GroupSettings& settings : group.settings)
      subnets.insert(settings.subnets.begin(), settings.subnets.end());
  }
  for (const Node& node : cloud.items("images")) {
    if (images.contains(node.key)) continue;
    context.warn(WarningCode::kNoEffect, node,
                 fmt::format("no group runs the image `{}`", node.key),
                 "check its spelling, or remove it");
  }
  std::size_t index = spec.zones.size();
  for (const Node& node : cloud.items("vswitches")) {
    const auto id = static_cast<SubnetId>(index++);
    if (spec.subnets[id].addresses == kUnlimited || subnets.contains(id)) continue;
    context.warn(WarningCode::kNoEffect, node,
                 fmt::format("no group uses `{}`, so its addresses limit nothing", node.key),
                 "add it to a group's `vswitch_ids`");
  }
}

}  // namespace

void advise_on_groups(const Context& context, const Node& root,
                      const Table<GroupId, Reach>& reach) {
  for (const GroupId id : context.scenario.groups.ids()) {
    GroupAdvisor(context, root, id, reach[id]).advise();
  }
  check_unused(context, present(root.get("cloud")), reach);
}

}  // namespace fleetsim
