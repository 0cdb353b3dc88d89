#include "sim/study/drill/fixes/fix_candidates.h"

#include <fmt/format.h>

#include <cmath>

#include "sim/model/kube/node_labels.h"
#include "sim/providers/alibaba/settings.h"
#include "sim/providers/alibaba/spellings.h"

namespace fleetsim {
namespace {

/// One more step of a `--set` path, which is quoted unless it is a plain word.
std::string path_step(std::string_view key) {
  const bool is_plain = std::ranges::all_of(key, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
  return is_plain ? fmt::format(".{}", key) : fmt::format("[\"{}\"]", key);
}

std::string json_list(const std::vector<std::string>& names) {
  return fmt::format("[{:?}]", fmt::join(names, ","));
}

std::string declare_vswitch(const std::string& name, const std::string& zone) {
  return fmt::format(R"(cloud.vswitches{}={{"zone":{:?}}})", path_step(name), zone);
}

FixCandidate operator+(FixCandidate first, const FixCandidate& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// General x86 types of the same size and at least the same memory, in two generations.
std::vector<std::string> standard_types_like(const InstanceType& type) {
  const double memory_per_vcpu = type.memory_gib / type.vcpus;
  const std::array<double, 8> sizes{2, 4, 8, 12, 16, 24, 32, 64};
  if (type.gpus > 0 || is_arm(type.name) || memory_per_vcpu > 8 ||
      std::ranges::count(sizes, type.vcpus) == 0) {
    return {};
  }
  const bool is_lean = memory_per_vcpu > 0 && memory_per_vcpu <= 2;
  const char family = memory_per_vcpu > 4 ? 'r' : (is_lean ? 'c' : 'g');
  std::string size = type.vcpus == 2 ? "large" : "xlarge";
  if (type.vcpus > 4) size = fmt::format("{}xlarge", type.vcpus / 4);
  return {fmt::format("ecs.{}7.{}", family, size), fmt::format("ecs.{}6.{}", family, size)};
}

class CandidateList {
 public:
  explicit CandidateList(const GroupDrill& drill)
      : drill_(drill),
        scenario_(*drill.input().calm),
        cloud_(scenario_.cloud),
        group_(drill.spec()),
        settings_(group_.settings),
        path_((group_.node_pool ? "node_pools" : "groups") + path_step(group_.name)) {}

  std::vector<FixCandidate> make(const GroupDrill* before, DrillFault fault,
                                 bool lacks_headroom) && {
    if (before != nullptr) undo_plan(*before);
    if (fault == DrillFault::kZoneLoss) spread_over_zones();
    if (fault == DrillFault::kSpotReclaim) rely_less_on_spot();
    if (fault == DrillFault::kDoubling || fault == DrillFault::kNone) raise_max_size();
    if (is_refresh(fault)) pace_refresh(fault);
    if (fault == DrillFault::kRefresh) loosen_budgets();
    if (fault != DrillFault::kBrokenImage) {
      restore_replacement();
      add_type();
      make_room();
    }
    if (lacks_headroom) add_headroom();
    return std::move(candidates_);
  }

 private:
  FixCandidate set(std::string_view field, const auto& value) const {
    return {fmt::format("{}.{}={}", path_, field, value)};
  }
  void add(FixCandidate candidate) {
    if (!candidate.empty()) candidates_.push_back(std::move(candidate));
  }

  /// A `capacity_options_*` argument overrides its twin, so whichever are written must change.
  FixCandidate set_twins(const std::string& field, const auto& plain, const auto& option,
                         const auto& value) const {
    return (plain || !option ? set(field, value) : FixCandidate{}) +
           (option ? set("capacity_options_" + field, value) : FixCandidate{});
  }

  /// The active configuration's path; a pool holds those arguments itself.
  std::optional<std::string> launch_path() const {
    if (group_.node_pool) return path_;
    if (settings_.launch_template) {
      const LaunchTemplate& used = scenario_.launch_templates[*settings_.launch_template];
      std::string path = "launch_templates" + path_step(used.name);
      for (const auto& [number, configuration] : used.versions) {
        if (&configuration == used.find(settings_.template_version))
          path += fmt::format(".versions.{}", number);
      }
      return path;
    }
    if (!settings_.active_configuration) return std::nullopt;
    return path_ + ".configurations" +
           path_step(scenario_.configuration_names[*settings_.active_configuration]);
  }

  FixCandidate balance() const {
    if (settings_.is_balanced()) return {};
    if (!own_settings(settings_).splits_markets() || group_.node_pool)
      return set("multi_az_policy", "BALANCE");
    if (own_settings(settings_).policy == ZonePolicy::kComposable) return set("az_balance", true);
    // COMPOSABLE has other defaults, which would buy no spot and no on-demand in its place.
    FixCandidate composable = set("multi_az_policy", "COMPOSABLE") + set("az_balance", true);
    if (!own_settings(settings_).on_demand_percentage &&
        !own_settings(settings_).option_on_demand_percentage)
      composable = composable + set("on_demand_percentage_above_base_capacity", 0);
    if (!own_settings(settings_).compensate && !own_settings(settings_).option_compensate)
      composable = composable + set("compensate_with_on_demand", true);
    return composable;
  }

  /// Each setting that the plan changes, back at its old value.
  void undo_plan(const GroupDrill& before) {
    const GroupSettings& old = before.spec().settings;
    const auto undo = [&](std::string_view field, const auto& was, const auto& is) {
      if (was != is) add(set(field, was));
    };
    restore_vswitches(before);
    if (!group_.node_pool) {
      undo("min_size", old.min_size, settings_.min_size);
      undo("max_size", old.max_size, settings_.max_size);
    } else if (group_.node_pool->autoscaling) {
      undo("scaling_config.max_size", old.max_size, settings_.max_size);
    }
    if (old.desired)
      undo(group_.node_pool ? "desired_size" : "desired_capacity", *old.desired, settings_.desired);
    undo("multi_az_policy", name_of(own_settings(old).policy),
         name_of(own_settings(settings_).policy));
    undo("health_check_type", kHealthCheckNames[index_of(old.health_check)],
         kHealthCheckNames[index_of(settings_.health_check)]);
    if (old.health_check != settings_.health_check)
      add(set("health_check_types",
              json_list({std::string(kHealthCheckNames[index_of(old.health_check)])})));
    if (own_settings(old).on_demand_base)
      undo("on_demand_base_capacity", *own_settings(old).on_demand_base,
           own_settings(settings_).on_demand_base);
    if (own_settings(old).on_demand_percentage) {
      undo("on_demand_percentage_above_base_capacity", *own_settings(old).on_demand_percentage,
           own_settings(settings_).on_demand_percentage);
    }
    for (const Rule& rule : group_.rules) {
      const auto was = std::ranges::find(before.spec().rules, rule.name, &Rule::name);
      if (was != before.spec().rules.end())
        undo("rules" + path_step(rule.name) + ".target_value", was->target, rule.target);
    }
  }

  /// An import knows only the vSwitches that are in use, so one that a plan drops is declared
  /// again.
  void restore_vswitches(const GroupDrill& before) {
    const CloudSpec& earlier = before.input().given->cloud;
    FixCandidate declared;
    std::vector<std::string> names;
    bool differs = before.spec().settings.subnets.size() != settings_.subnets.size();
    for (const SubnetId id : before.spec().settings.subnets) {
      const Subnet& subnet = earlier.subnets[id];
      names.push_back(subnet.name);
      if (std::ranges::count(cloud_.subnets, subnet.name, &Subnet::name) > 0) continue;
      declared.push_back(declare_vswitch(subnet.name, earlier.zones[subnet.zone]));
      differs = true;
    }
    if (differs) add(declared + set("vswitch_ids", json_list(names)));
  }

  void spread_over_zones() {
    if (settings_.is_balanced_only()) {
      add(set("balance_mode", "BalancedBestEffort") +
          (own_settings(settings_).auto_rebalance ? set("auto_rebalance", false) : FixCandidate{}));
    }
    add(balance());
    // Neither helps alone: one instance cannot be spread, and two would share the first zone.
    if (drill_.size() == 1) add(balance() + resize(2));
    // The first vSwitches stand for the zones themselves, for groups that list `zones`.
    const auto is_named = [&](SubnetId id) { return index_of(id) >= cloud_.zones.size(); };
    const bool names_vswitches = std::ranges::any_of(settings_.subnets, is_named);
    const char* field = names_vswitches ? "vswitch_ids" : "zones";
    std::vector<std::string> places;
    std::vector<ZoneId> zones;
    const auto use = [&](SubnetId id) {
      places.push_back(cloud_.subnets[id].name);
      zones.push_back(cloud_.subnets[id].zone);
    };
    std::ranges::for_each(settings_.subnets, use);
    for (const SubnetId id : cloud_.subnets.ids()) {
      if (is_named(id) != names_vswitches || std::ranges::count(zones, cloud_.subnets[id].zone) > 0)
        continue;
      use(id);
      add(set(field, json_list(places)));
      if (!settings_.is_balanced()) add(set(field, json_list(places)) + balance());
    }
    if (places.size() > settings_.subnets.size()) return;
    // The input knows no other zone, so a stand-in shows what one more would do.
    places.emplace_back(names_vswitches ? "another-vswitch" : "another-zone");
    FixCandidate another = set(field, json_list(places)) + balance();
    if (names_vswitches)
      another.insert(another.begin(), declare_vswitch(places.back(), "another-zone"));
    add(another);
    // That is enough only where the zones are taken from the vSwitches.
    std::vector<std::string> all(cloud_.zones.begin(), cloud_.zones.end());
    all.emplace_back("another-zone");
    add(FixCandidate{"cloud.zones=" + json_list(all)} + another);
  }

  void rely_less_on_spot() {
    const auto base = [&](int capacity) {
      return set_twins("on_demand_base_capacity", own_settings(settings_).on_demand_base,
                       own_settings(settings_).option_on_demand_base, capacity);
    };
    FixCandidate split;
    if (!own_settings(settings_).splits_markets()) {
      split = settings_.is_balanced() && !group_.node_pool
                  ? set("multi_az_policy", "COMPOSABLE") + set("az_balance", true)
                  : set("multi_az_policy", "COST_OPTIMIZED");
      split = split + set("on_demand_percentage_above_base_capacity", 0);
    }
    const FixCandidate fallback =
        split + set_twins("compensate_with_on_demand", own_settings(settings_).compensate,
                          own_settings(settings_).option_compensate, true);
    add(fallback);
    if (!own_settings(settings_).spot_remedy) {
      if (split.empty()) add(set("spot_instance_remedy", true));
      add(fallback + set("spot_instance_remedy", true));
    }
    const int half = (drill_.size() + 1) / 2;
    if (split.empty()) add(base(half));
    add(fallback + base(half));
    if (const std::optional<std::string> launch = launch_path())
      add({*launch + ".spot_strategy=NoSpot"});
  }

  void raise_max_size() {
    if (settings_.max_size >= 2 * drill_.size()) return;
    const char* field = group_.node_pool ? "scaling_config.max_size" : "max_size";
    add(set(field, 2 * drill_.size()));
    // A group that its load presses against the bound grows with it, and has more to double.
    if (drill_.size() >= settings_.max_size) add(set(field, 4 * drill_.size()));
  }

  void pace_refresh(DrillFault fault) {
    if (group_.node_pool) {
      if (fault == DrillFault::kBrokenImage) add(set("rolling_policy.pause_policy", "FirstBatch"));
      add(set("rolling_policy.max_parallelism", 1));
      return;
    }
    if (fault == DrillFault::kBrokenImage && settings_.health_check != HealthCheck::kLoadBalancer) {
      const FixCandidate balancer = settings_.has_load_balancer()
                                        ? FixCandidate{}
                                        : set("server_groups", R"([{"weight":100}])");
      add(set("health_check_type", "LOAD_BALANCER") + balancer);
      add(set("health_check_types", R"(["ECS","LOAD_BALANCER"])") + balancer);
    }
    const ScenarioSpec& given = *drill_.input().given;
    const std::optional<EntryId> own = own_refresh_of(given, drill_.group());
    if (!own) return;
    const auto& request = std::get<RefreshRequest>(given.timeline[*own].detail);
    const auto in_refresh = [&](std::string_view field, int value) {
      return FixCandidate{fmt::format("timeline.{}.{}={}", index_of(*own), field, value)};
    };
    if (request.min_healthy_percent < 100) add(in_refresh("min_healthy_percentage", 100));
    // The surge is what a quota or a small vSwitch has no room for.
    if (request.max_healthy_percent > 100) add(in_refresh("max_healthy_percentage", 100));
    if (request.pause > kHour) add(in_refresh("checkpoint_pause_time", 60));
  }

  /// Lets one pod of each workload go, where its disruption budget lets none.
  void loosen_budgets() {
    if (!group_.node_pool) return;
    FixCandidate all;
    for (const Workload& workload : scenario_.cluster.workloads) {
      const auto fewest = static_cast<int>(
          std::ceil(std::ranges::min(workload.replicas->steps, {}, &Series::Step::value).value));
      if (fewest == 0 || workload.must_keep(fewest) < fewest) continue;
      const std::string path = "workloads" + path_step(workload.name);
      all.push_back(workload.min_available ? fmt::format("{}.min_available={}", path, fewest - 1)
                                           : path + ".max_unavailable=1");
    }
    add(std::move(all));
  }

  /// Undoes what keeps a lost instance from being replaced, or slows its replacement.
  void restore_replacement() {
    if (group_.suspended.any()) add(set("suspended_processes", "[]"));
    if (settings_.health_check == HealthCheck::kNone) {
      add(set("health_check_type", "ECS"));
      add(set("health_check_types", R"(["ECS"])"));
    }
    if (!settings_.desired && drill_.size() > settings_.min_size)
      add(set("desired_capacity", drill_.size()));
    constexpr Duration kShortHook = 5 * kMinute;
    for (const std::vector<Hook>* hooks : {&group_.scale_out_hooks, &group_.scale_in_hooks}) {
      for (const Hook& hook : *hooks) {
        if (hook.timeout <= kShortHook) continue;
        add(set("lifecycle_hooks" + path_step(hook.name) + ".heartbeat_timeout",
                kShortHook / kSecond));
      }
    }
  }

  /// A type that the input knows comes before one of the standard families.
  void add_type() {
    const std::span<const TypeChoice> choices = launch_types_of(scenario_, drill_.group());
    const std::optional<std::string> launch = launch_path();
    if (choices.empty() || choices[0].weight || !launch || group_.containers) return;
    std::vector<std::string> types;
    for (const TypeChoice& choice : choices) types.push_back(cloud_.types[choice.type].name);
    const InstanceType& first = cloud_.types[choices[0].type];
    std::vector<std::string> others;
    for (const InstanceType& type : cloud_.types) {
      if (type.vcpus == first.vcpus && type.memory_gib >= first.memory_gib &&
          type.gpus == first.gpus && is_arm(type.name) == is_arm(first.name)) {
        others.push_back(type.name);
      }
    }
    others = others + standard_types_like(first);
    const auto other = std::ranges::find_if(
        others, [&](const std::string& name) { return std::ranges::count(types, name) == 0; });
    if (other == others.end()) return;
    types.push_back(*other);
    const FixCandidate listed = settings_.launch_template
                                    ? set("launch_template_override",
                                          fmt::format(R"([{{"instance_type":{:?}}}])",
                                                      fmt::join(types, R"(},{"instance_type":)")))
                                    : FixCandidate{*launch + ".instance_types=" + json_list(types)};
    add(listed);
    if (std::ranges::count(cloud_.types, *other, &InstanceType::name) == 0)
      add(priced_like(choices[0].type, *other) + listed);
  }

  /// Beside the input's own prices, an estimate for the new type could be in another currency.
  FixCandidate priced_like(TypeId model, const std::string& name) const {
    std::vector<std::string> prices;
    const ZoneId zone = cloud_.subnets[settings_.subnets[0]].zone;
    for (const auto& [market, field] :
         {std::pair{Market::kOnDemand, "price"}, {Market::kSpot, "spot_price"}}) {
      if (const SharedSeries& price = cloud_.pools[cloud_.pool_of(zone, model, market)].price)
        prices.push_back(fmt::format(R"("{}":{})", field, price->steps[0].value));
    }
    return {fmt::format("cloud.instance_types{}={{{}}}", path_step(name), fmt::join(prices, ","))};
  }

  /// Enough addresses and quota for the whole group at twice its size, in any one vSwitch.
  void make_room() {
    const int instances = 2 * drill_.size();
    FixCandidate addresses;
    for (const SubnetId id : settings_.subnets) {
      const Subnet& subnet = cloud_.subnets[id];
      if (subnet.addresses >= instances) continue;
      addresses.push_back(
          fmt::format("cloud.vswitches{}.free_addresses={}", path_step(subnet.name), instances));
    }
    add(std::move(addresses));
    const std::span<const TypeChoice> types = launch_types_of(scenario_, drill_.group());
    for (std::size_t index = 0; index < cloud_.quotas.size() && !types.empty(); ++index) {
      const double vcpus = instances * cloud_.types[types[0].type].vcpus;
      add({fmt::format("cloud.quotas.{}.vcpus={}", index, cloud_.quotas[index].vcpus + vcpus)});
    }
  }

  /// The upper bound grows in step, so that the group keeps its room to double.
  FixCandidate resize(double factor) const {
    const auto scaled = [&](int size) { return static_cast<int>(std::ceil(size * factor)); };
    const int size = scaled(drill_.size());
    const bool is_autoscaled_pool = group_.node_pool && group_.node_pool->autoscaling;
    if (group_.node_pool && !is_autoscaled_pool) return set("desired_size", size);
    const std::string block = is_autoscaled_pool ? "scaling_config." : "";
    FixCandidate sizes;
    if (settings_.max_size < 2 * size)
      sizes = set(block + "max_size", std::min(2 * size, scaled(settings_.max_size)));
    // Whatever scales the group would take a higher desired capacity away again.
    const bool is_scaled = is_autoscaled_pool || !group_.rules.empty() || group_.custom_policy;
    if (is_scaled || !settings_.desired) sizes = set(block + "min_size", size) + sizes;
    if (settings_.desired && !is_autoscaled_pool) sizes = set("desired_capacity", size) + sizes;
    return sizes;
  }

  void add_headroom() {
    for (const double factor : {1.25, 1.5, 2.0}) {
      FixCandidate targets;
      for (const Rule& rule : group_.rules) {
        if (rule.type != RuleType::kTargetTracking) continue;
        targets = targets + set("rules" + path_step(rule.name) + ".target_value",
                                std::floor(rule.target / factor));
      }
      add(std::move(targets));
      add(resize(factor));
    }
  }

  const GroupDrill& drill_;
  const ScenarioSpec& scenario_;
  const CloudSpec& cloud_;
  const GroupSpec& group_;
  const GroupSettings& settings_;
  std::string path_;
  std::vector<FixCandidate> candidates_;
};

}  // namespace

std::vector<FixCandidate> fix_candidates(const GroupDrill& drill, const GroupDrill* before,
                                         DrillFault fault, bool lacks_headroom) {
  return CandidateList(drill).make(before, fault, lacks_headroom);
}

std::string caveat_of_fix(const GroupSpec& without, const GroupSpec& with) {
  if (own_settings(without.settings).policy == own_settings(with.settings).policy) return {};
  const bool loses_refresh =
      own_settings(without.settings).policy == ZonePolicy::kPriority && !with.node_pool;
  return fmt::format("Terraform replaces the {} to change `multi_az_policy`{}",
                     with.node_pool ? "pool" : "group",
                     loses_refresh ? ", and the service refreshes only PRIORITY groups" : "");
}

}  // namespace fleetsim
