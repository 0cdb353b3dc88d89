#include "sim/providers/alibaba/drill/fixes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/model/kube/kubernetes_rules.h"
#include "sim/providers/alibaba/parts.h"
#include "sim/providers/alibaba/settings.h"
#include "sim/providers/alibaba/spellings.h"

namespace fleetsim::alibaba {

using study::FixCandidate;
using study::FixCandidates;
using study::FixTarget;

namespace {

constexpr study::FixFields kFixFields{
    .group_sizes = {"min_size", "max_size", "desired_capacity"},
    .pool_sizes = {"scaling_config.min_size", "scaling_config.max_size", "desired_size"},
    .subnets = "vswitch_ids",
    .subnet_table = "cloud.vswitches",
    .spare_subnet = "another-vswitch",
    .suspended_processes = "suspended_processes",
    .rules = "rules",
    .tracking_target = "target_value",
    .hooks = "lifecycle_hooks",
    .hook_timeout = "heartbeat_timeout",
    .min_healthy_percent = "min_healthy_percentage",
    .max_healthy_percent = "max_healthy_percentage",
    .checkpoint_pause = "checkpoint_pause_time",
    .checkpoint_pause_unit = kMinute};

constexpr const char* kOnDemandBaseField = "on_demand_base_capacity";
constexpr const char* kOnDemandPercentageField = "on_demand_percentage_above_base_capacity";
constexpr const char* kCompensateField = "compensate_with_on_demand";

/// A `capacity_options_*` argument overrides its top-level twin, so whichever are written must
/// change.
FixCandidate set_twins(const FixTarget& target, const std::string& field, const auto& plain,
                       const auto& option, const auto& value) {
  return (plain || !option ? target.set(field, value) : FixCandidate{}) +
         (option ? target.set("capacity_options_" + field, value) : FixCandidate{});
}

FixCandidate set_zone_policy(const FixTarget& target, ZonePolicy policy) {
  return target.set("multi_az_policy", name_of(policy));
}

/// The only policy that both balances the zones and splits the markets. Node pools lack it.
FixCandidate set_balanced_composable(const FixTarget& target) {
  return set_zone_policy(target, ZonePolicy::kComposable) + target.set("az_balance", true);
}

class ScalingGroupFixes final : public study::FixAdvisor {
 public:
  const study::FixFields& fields() const override { return kFixFields; }

  FixCandidates undo_plan(const FixTarget& target,
                          const study::GroupDrill& earlier) const override {
    const GroupSettings& before = earlier.spec().settings;
    const OwnSettings& was = own_settings(before);
    const OwnSettings& is = own_settings(target.settings);
    FixCandidates all{target.undo("multi_az_policy", name_of(was.policy), name_of(is.policy))};
    if (before.health_check != target.settings.health_check) {
      // The scenario may use either argument.
      const std::string check(kHealthCheckNames[index_of(before.health_check)]);
      all.push_back(target.set("health_check_type", check));
      all.push_back(target.set("health_check_types", study::json_list({check})));
    }
    if (was.on_demand_base)
      all.push_back(target.undo(kOnDemandBaseField, *was.on_demand_base, is.on_demand_base));
    if (was.on_demand_percentage) {
      all.push_back(target.undo(kOnDemandPercentageField, *was.on_demand_percentage,
                                is.on_demand_percentage));
    }
    return all;
  }

  FixCandidate balance_zones(const FixTarget& target) const override {
    const OwnSettings& own = own_settings(target.settings);
    if (!own.splits_markets() || target.group.node_pool)
      return set_zone_policy(target, ZonePolicy::kBalance);
    if (own.policy == ZonePolicy::kComposable) return target.set("az_balance", true);
    // COMPOSABLE has other defaults, which would buy no spot and no on-demand in its place.
    FixCandidate composable = set_balanced_composable(target);
    if (!own.on_demand_percentage && !own.option_on_demand_percentage)
      composable += target.set(kOnDemandPercentageField, 0);
    if (!own.compensate && !own.option_compensate) composable += target.set(kCompensateField, true);
    return composable;
  }

  FixCandidate relax_balance(const FixTarget& target) const override {
    FixCandidate relaxed = target.set("balance_mode", name_of(BalanceMode::kBestEffort));
    if (own_settings(target.settings).auto_rebalance)
      relaxed += target.set("auto_rebalance", false);
    return relaxed;
  }

  FixCandidates rely_less_on_spot(const FixTarget& target) const override {
    const OwnSettings& own = own_settings(target.settings);
    FixCandidate split;
    if (!own.splits_markets()) {
      split = target.settings.is_balanced() && !target.group.node_pool
                  ? set_balanced_composable(target)
                  : set_zone_policy(target, ZonePolicy::kCostOptimized);
      split += target.set(kOnDemandPercentageField, 0);
    }
    const FixCandidate fallback =
        split + set_twins(target, kCompensateField, own.compensate, own.option_compensate, true);
    FixCandidates all{fallback};
    const auto add_alone_and_with_fallback = [&](const FixCandidate& change) {
      if (own.splits_markets()) all.push_back(change);
      all.push_back(fallback + change);
    };
    if (!own.spot_remedy) add_alone_and_with_fallback(target.set("spot_instance_remedy", true));
    const int half = (target.drill.size() + 1) / 2;
    add_alone_and_with_fallback(
        set_twins(target, kOnDemandBaseField, own.on_demand_base, own.option_on_demand_base, half));
    if (const std::optional<std::string> launch = target.launch_path())
      all.push_back(FixCandidate::of(*launch + ".spot_strategy", "NoSpot"));
    return all;
  }

  FixCandidates check_health_by(const FixTarget& target, HealthCheck check) const override {
    if (check != HealthCheck::kLoadBalancer)
      return {target.set("health_check_type", "ECS"),
              target.set("health_check_types", R"(["ECS"])")};
    const FixCandidate balancer = target.settings.has_load_balancer()
                                      ? FixCandidate{}
                                      : target.set("server_groups", R"([{"weight":100}])");
    return {target.set("health_check_type", "LOAD_BALANCER") + balancer,
            target.set("health_check_types", R"(["ECS","LOAD_BALANCER"])") + balancer};
  }

  bool have_same_architecture(const InstanceType& one, const InstanceType& other) const override {
    return kubernetes_rules().is_arm(one.name) == kubernetes_rules().is_arm(other.name);
  }

  /// General x86 types of the same size and at least the same memory, in two generations.
  std::vector<std::string> standard_types_like(const InstanceType& type) const override {
    const double memory_per_vcpu = type.memory_gib / type.vcpus;
    const std::array<double, 8> sizes{2, 4, 8, 12, 16, 24, 32, 64};
    if (type.gpus > 0 || kubernetes_rules().is_arm(type.name) || memory_per_vcpu > 8 ||
        std::ranges::count(sizes, type.vcpus) == 0) {
      return {};
    }
    const bool is_lean = memory_per_vcpu > 0 && memory_per_vcpu <= 2;
    const char family = memory_per_vcpu > 4 ? 'r' : (is_lean ? 'c' : 'g');
    std::string size = type.vcpus == 2 ? "large" : "xlarge";
    if (type.vcpus > 4) size = fmt::format("{}xlarge", type.vcpus / 4);
    return {fmt::format("ecs.{}7.{}", family, size), fmt::format("ecs.{}6.{}", family, size)};
  }

  FixCandidate launch_types(const FixTarget& target,
                            const std::vector<std::string>& types) const override {
    if (!target.settings.launch_template)
      return FixCandidate::of(present(target.launch_path()) + ".instance_types",
                              study::json_list(types));
    return target.set(
        "launch_template_override",
        fmt::format(R"([{{"instance_type":{:?}}}])", fmt::join(types, R"(},{"instance_type":)")));
  }

  std::string caveat(const GroupSpec& without, const GroupSpec& with) const override {
    if (own_settings(without.settings).policy == own_settings(with.settings).policy) return {};
    const bool loses_refresh =
        own_settings(without.settings).policy == ZonePolicy::kPriority && !with.node_pool;
    return fmt::format("Terraform replaces the {} to change `multi_az_policy`{}",
                       with.node_pool ? "pool" : "group",
                       loses_refresh ? ", and the service refreshes only PRIORITY groups" : "");
  }
};

}  // namespace

const study::FixAdvisor& fix_advisor() {
  static const ScalingGroupFixes advisor;
  return advisor;
}

}  // namespace fleetsim::alibaba
