#include "sim/providers/aws/drill/fixes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "sim/input/document/document.h"
#include "sim/providers/aws/drill/group_edits.h"
#include "sim/providers/aws/drill/undo_plan.h"
#include "sim/providers/aws/prices/type_estimates.h"

namespace fleetsim::aws {

using study::DrillFault;
using study::FixCandidate;
using study::FixCandidates;
using study::FixTarget;

namespace {

constexpr study::FixFields kFixFields{
    .group_sizes = {"min_size", "max_size", "desired_capacity"},
    .subnets = "vpc_zone_identifier",
    .subnet_table = "cloud.subnets",
    .spare_subnet = "another-subnet",
    .suspended_processes = "suspended_processes",
    .rules = "policies",
    .tracking_target = "target_tracking_configuration.target_value",
    .hooks = "lifecycle_hooks",
    .hook_timeout = "heartbeat_timeout",
    .min_healthy_percent = "preferences.min_healthy_percentage",
    .max_healthy_percent = "preferences.max_healthy_percentage",
    .checkpoint_pause = "preferences.checkpoint_delay",
    .checkpoint_pause_unit = kSecond};

/// The console's "launch before terminating".
constexpr MaintenancePolicy kLaunchFirst{100, 110};

/// Keeps a refresh from dipping, and takes away what would make the service refuse or fail it.
void add_refresh_fixes(const FixTarget& target, FixCandidates& all) {
  const GroupEdits edits(target);
  const RefreshRequest* refresh = edits.refresh();
  if (refresh == nullptr || !options_of(*refresh).min_healthy)
    all.push_back(edits.maintenance_policy(kLaunchFirst));
  if (refresh == nullptr) return;
  const RefreshOptions& options = options_of(*refresh);
  if (options.auto_rollback && !edits.source().is_unversioned &&
      target.settings.template_version.kind != TemplateVersion::Kind::kNumber) {
    all.push_back(edits.numbered_version());
  }
  if (target.settings.protects_new_instances || !target.group.protected_instances.empty()) {
    all.push_back(edits.preference("scale_in_protected_instances", name_of(OnProtected::kRefresh)));
  }
  if (options.on_standby == OnStandby::kWait && target.group.instances)
    all.push_back(edits.preference("standby_instances", name_of(OnStandby::kIgnore)));
  if (own_settings(target.settings).has_requirements)
    all.push_back(edits.preference("skip_matching", false) +
                  edits.preference("auto_rollback", false));
  for (const std::size_t index : options.alarms) {
    const Alarm& alarm = target.group.alarms[index];
    if (present(alarm.sliding).missing_data != MissingData::kNotBreaching)
      all.push_back(
          target.set(input::path_to("alarms", alarm.name) + ".treat_missing_data", "notBreaching"));
  }
}

/// Lets a slow application start before the load balancer's check can have it replaced.
FixCandidate outlast_start(const FixTarget& target) {
  const CloudSpec& cloud = target.scenario.cloud;
  const std::optional<RandomTime>& own = cloud.images[GroupEdits(target).source().image].ready_time;
  const std::optional<RandomTime>& ready = own ? own : cloud.ready_time;
  if (!ready || !sees_broken_instances(target.settings.health_check)) return {};
  const Duration ample = round_up(2 * ready->typical(), kMinute);
  if (own_settings(target.settings).grace_period >= ample) return {};
  return target.set("health_check_grace_period", ample / kSecond);
}

/// Gets new capacity asked for sooner, and into service sooner.
void add_speed_fixes(const FixTarget& target, FixCandidates& all) {
  const GroupEdits edits(target);
  if (edits.source().metric_interval > kMinute && !target.group.rules.empty())
    all.push_back(edits.detailed_monitoring());
  if (!own_settings(target.settings).warm_pool && !target.drill.has_spot())
    all.push_back(edits.warm_pool(
        {.min_size = target.drill.size(), .prepared_capacity = target.drill.size()}));
  // The shared search reaches only the hooks that are listed by name.
  constexpr Duration kShortHook = 5 * kMinute;
  for (const Hook& hook : target.group.scale_out_hooks) {
    if (hook.timeout > kShortHook)
      all.push_back(
          target.set(input::path_to("initial_lifecycle_hook", hook.name) + ".heartbeat_timeout",
                     kShortHook / kSecond));
  }
}

TypeName parts_of(std::string_view name) { return parse_type_name(name).value_or(TypeName()); }

/// For a type whose name says nothing: one of the general series with room for what that one runs.
bool is_general_type_for(std::string_view name, const InstanceType& wanted) {
  const std::optional<input::CatalogType> known = estimate_type(name);
  return parts_of(name).series == "m" && known && known->vcpus == wanted.vcpus &&
         known->memory_gib >= wanted.memory_gib;
}

class AutoScalingFixes final : public study::FixAdvisor {
 public:
  const study::FixFields& fields() const override { return kFixFields; }

  FixCandidates undo_plan(const FixTarget& target, const study::GroupDrill& before) const override {
    return undo_own_settings(target, before);
  }

  FixCandidate balance_zones(const FixTarget& target) const override {
    return relax_balance(target);
  }

  FixCandidate relax_balance(const FixTarget& target) const override {
    return GroupEdits(target).zone_balance(ZoneBalance::kBestEffort);
  }

  FixCandidates rely_less_on_spot(const FixTarget& target) const override {
    // The service never falls back to on-demand, so only giving up spot removes this finding. A
    // group that lived with that before a plan is better served by undoing the plan.
    if (target.safer_before != nullptr && target.safer_before->has_spot()) return {};
    const GroupEdits edits(target);
    const OwnSettings& own = own_settings(target.settings);
    FixCandidates all{target.undo("capacity_rebalance", true, own.capacity_rebalance)};
    if (!own.mix) {
      std::ranges::move(edits.on_demand_source(), std::back_inserter(all));
      return all;
    }
    if (own.mix->spot_strategy == SpotAllocation::kLowestPrice)
      all.push_back(edits.distribution("spot_allocation_strategy",
                                       name_of(SpotAllocation::kPriceCapacityOptimized)));
    // With the whole of today's capacity as the base, what the group grows by is still spot.
    for (const int base : {(target.drill.size() + 1) / 2, target.drill.size()}) {
      if (base > own.mix->base) all.push_back(edits.distribution("on_demand_base_capacity", base));
    }
    all.push_back(edits.distribution("on_demand_percentage_above_base_capacity", 100));
    return all;
  }

  FixCandidates check_health_by(const FixTarget& target, HealthCheck check) const override {
    const GroupEdits edits(target);
    const FixCandidate checked = edits.health_check(check);
    // The check stops a broken image at the first batch, which is lost unless it launches first.
    return {checked,
            checked + (edits.refresh() != nullptr ? edits.preference("min_healthy_percentage", 100)
                                                  : edits.maintenance_policy(kLaunchFirst))};
  }

  FixCandidates further_fixes(const FixTarget& target, DrillFault fault) const override {
    FixCandidates all{outlast_start(target)};
    if (study::is_refresh(fault)) {
      add_refresh_fixes(target, all);
    } else {
      add_speed_fixes(target, all);
    }
    return all;
  }

  std::string path_of(const FixTarget& target, const study::OwnRefresh&) const override {
    return GroupEdits(target).refresh_path();
  }

  bool have_same_architecture(const InstanceType& one, const InstanceType& other) const override {
    return traits_of(one.name).is_arm() == traits_of(other.name).is_arm();
  }

  /// The same series and size from other makers and generations, the nearest generation first. A
  /// longer name means extras, such as a faster network, so those come last.
  std::vector<std::string> standard_types_like(const InstanceType& type) const override {
    if (type.gpus > 0) return {};
    const TypeName wanted = parts_of(type.name);
    const TypeTraits traits = traits_of(type.name);
    std::vector<std::string> types = estimated_type_names();
    std::erase_if(types, [&](const std::string& name) {
      const TypeName other = parts_of(name);
      const bool is_like = wanted.series.empty()
                               ? is_general_type_for(name, type)
                               : other.series == wanted.series && other.size == wanted.size;
      return !is_like || traits_of(name).is_arm() != traits.is_arm() ||
             traits_of(name).has_local_storage != traits.has_local_storage;
    });
    std::ranges::stable_sort(types, {}, [&](const std::string& name) {
      return std::pair(std::max(name.size(), type.name.size()),
                       std::abs(parts_of(name).generation - wanted.generation));
    });
    return types;
  }

  FixCandidate launch_types(const FixTarget& target,
                            const std::vector<std::string>& types) const override {
    return GroupEdits(target).overrides(types);
  }

  std::string caveat(const GroupSpec& without, const GroupSpec& with) const override {
    const OwnSettings& was = own_settings(without.settings);
    const OwnSettings& is = own_settings(with.settings);
    std::vector<std::string_view> notes;
    if (was.target_groups.empty() && !is.target_groups.empty())
      notes.emplace_back("The cost leaves out the load balancer that the new target group needs");
    if (!was.warm_pool && is.warm_pool)
      notes.emplace_back("The cost leaves out the volumes of the warm pool");
    if (with.settings.refresh_on_update && was.mix != is.mix)
      notes.emplace_back(
          "Terraform starts an instance refresh when `mixed_instances_policy` changes");
    return fmt::to_string(fmt::join(notes, ". "));
  }
};

}  // namespace

const study::FixAdvisor& fix_advisor() {
  static const AutoScalingFixes advisor;
  return advisor;
}

}  // namespace fleetsim::aws
