#include "sim/providers/aws/drill/undo_plan.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/input/document/document.h"
#include "sim/providers/aws/drill/group_edits.h"
#include "sim/providers/aws/spellings.h"

namespace fleetsim::aws {

using study::FixCandidate;
using study::FixCandidates;

namespace {

class PlanUndoer {
 public:
  PlanUndoer(const study::FixTarget& target, const study::GroupDrill& before)
      : target_(target),
        before_(before),
        edits_(target),
        old_(before.spec().settings),
        was_(own_settings(old_)),
        is_(own_settings(target.settings)) {}

  FixCandidates list() && {
    undo_group();
    undo_types();
    undo_markets();
    undo_refresh();
    undo_policies();
    undo_hooks(before_.spec().scale_out_hooks, target_.group.scale_out_hooks);
    undo_hooks(before_.spec().scale_in_hooks, target_.group.scale_in_hooks);
    return std::move(all_);
  }

 private:
  void add_if(bool has_changed, FixCandidate candidate) {
    if (has_changed) all_.push_back(std::move(candidate));
  }

  void undo_group() {
    const GroupSettings& now = target_.settings;
    add_if(old_.zone_balance != now.zone_balance, edits_.zone_balance(old_.zone_balance));
    add_if(old_.health_check != now.health_check, edits_.health_check(old_.health_check));
    add_if(was_.maintenance != is_.maintenance,
           edits_.maintenance_policy(was_.maintenance.value_or(MaintenancePolicy{-1, -1})));
    add_if(was_.warm_pool != is_.warm_pool,
           was_.warm_pool ? edits_.warm_pool(*was_.warm_pool) : target_.set("warm_pool", "null"));
    add_if(
        present(study::launch_source_of(*before_.input().calm, before_.group())).metric_interval <
            edits_.source().metric_interval,
        edits_.detailed_monitoring());
    const auto warmup = [](const OwnSettings& own) {
      return own.default_warmup.value_or(-kSecond) / kSecond;
    };
    all_.insert(all_.end(), {target_.undo("health_check_grace_period", was_.grace_period / kSecond,
                                          is_.grace_period / kSecond),
                             target_.undo("default_instance_warmup", warmup(was_), warmup(is_)),
                             target_.undo("default_cooldown", old_.default_cooldown / kSecond,
                                          now.default_cooldown / kSecond),
                             target_.undo("protect_from_scale_in", old_.protects_new_instances,
                                          now.protects_new_instances),
                             target_.undo("capacity_rebalance", was_.capacity_rebalance,
                                          is_.capacity_rebalance)});
  }

  /// The two sides number their types apart, so they are compared by name.
  void undo_types() {
    const auto listed = [](const study::GroupDrill& side) {
      const ScenarioSpec& scenario = *side.input().calm;
      std::pair<std::vector<std::string>, std::vector<int>> types;
      for (const TypeChoice& choice : study::launch_types_of(scenario, side.group())) {
        types.first.push_back(scenario.cloud.types[choice.type].name);
        if (choice.weight) types.second.push_back(*choice.weight);
      }
      return types;
    };
    const auto earlier = listed(before_);
    if (!was_.has_requirements && earlier != listed(target_.drill))
      all_.push_back(edits_.overrides(earlier.first, earlier.second));
  }

  void undo_markets() {
    if (!before_.has_spot() && edits_.source().is_spot())
      std::ranges::move(edits_.on_demand_source(), std::back_inserter(all_));
    if (!is_.mix) return;
    const Distribution was = was_.mix.value_or(Distribution());
    const Distribution& is = *is_.mix;
    add_if(was.base != is.base, edits_.distribution("on_demand_base_capacity", was.base));
    add_if(was.percentage != is.percentage,
           edits_.distribution("on_demand_percentage_above_base_capacity", was.percentage));
    add_if(was.spot_strategy != is.spot_strategy,
           edits_.distribution("spot_allocation_strategy", name_of(was.spot_strategy)));
    add_if(was.spot_max_price != is.spot_max_price,
           edits_.distribution("spot_max_price",
                               was.spot_max_price ? fmt::to_string(*was.spot_max_price) : "null"));
  }

  void undo_refresh() {
    const std::optional<study::OwnRefresh> earlier =
        study::own_refresh_of(*before_.input().given, before_.group());
    if (!earlier || edits_.refresh() == nullptr) return;
    const RefreshRequest& was = *earlier->request;
    const RefreshRequest& is = *edits_.refresh();
    const auto undo = [&](std::string_view field, const auto& old, const auto& now) {
      add_if(old != now, edits_.preference(field, old));
    };
    undo("min_healthy_percentage", was.min_healthy_percent, is.min_healthy_percent);
    undo("max_healthy_percentage", was.max_healthy_percent, is.max_healthy_percent);
    undo("skip_matching", was.skip_matching, is.skip_matching);
    const RefreshOptions& old = options_of(was);
    const RefreshOptions& now = options_of(is);
    undo("instance_warmup", old.warmup_under(was_) / kSecond, now.warmup_under(is_) / kSecond);
    undo("auto_rollback", old.auto_rollback, now.auto_rollback);
    undo("scale_in_protected_instances", name_of(old.on_protected), name_of(now.on_protected));
    undo("standby_instances", name_of(old.on_standby), name_of(now.on_standby));
    add_if(!was.checkpoints.empty() && (was.checkpoints != is.checkpoints || was.pause != is.pause),
           edits_.preference("checkpoint_percentages",
                             fmt::format("[{}]", fmt::join(was.checkpoints, ","))) +
               edits_.preference("checkpoint_delay", was.pause / kSecond));
  }

  /// A group that stops scaling looks steadier in every drill, so that is tried only against a
  /// regression.
  void undo_switch(const std::string& field, bool was_on, bool is_on) {
    add_if(was_on || target_.safer_before != nullptr, target_.undo(field, was_on, is_on));
  }

  void undo_policies() {
    const GroupSpec& earlier = before_.spec();
    for (const Rule& is : target_.group.rules) {
      const auto was = std::ranges::find(earlier.rules, is.name, &Rule::name);
      if (was == earlier.rules.end()) continue;
      const std::string path = input::path_to("policies", is.name);
      undo_switch(path + ".enabled", was->enabled, is.enabled);
      all_.push_back(target_.undo(path + ".scaling_adjustment", was->adjustment, is.adjustment));
      if (was->has_own_warmup)
        all_.push_back(target_.undo(path + ".estimated_instance_warmup", was->warmup / kSecond,
                                    is.warmup / kSecond));
    }
    for (const Alarm& is : target_.group.alarms) {
      const auto was = std::ranges::find(earlier.alarms, is.name, &Alarm::name);
      if (was == earlier.alarms.end()) continue;
      const std::string path = input::path_to("alarms", is.name);
      const AlarmCondition& old = was->conditions.front();
      const AlarmCondition& now = is.conditions.front();
      all_.insert(
          all_.end(),
          {target_.undo(path + ".threshold", old.threshold, now.threshold),
           target_.undo(path + ".period", old.period / kSecond, now.period / kSecond),
           target_.undo(path + ".evaluation_periods", was->evaluation_count, is.evaluation_count)});
      undo_switch(path + ".actions_enabled", was->enabled, is.enabled);
    }
  }

  void undo_hooks(const std::vector<Hook>& earlier, const std::vector<Hook>& hooks) {
    for (const Hook& is : hooks) {
      const auto was = std::ranges::find(earlier, is.name, &Hook::name);
      if (was == earlier.end()) continue;
      const std::string path = input::path_to("lifecycle_hooks", is.name);
      all_.push_back(
          target_.undo(path + ".heartbeat_timeout", was->timeout / kSecond, is.timeout / kSecond));
      all_.push_back(target_.undo(path + ".default_result",
                                  kHookResultNames[index_of(was->default_result)],
                                  kHookResultNames[index_of(is.default_result)]));
    }
  }

  const study::FixTarget& target_;
  const study::GroupDrill& before_;
  GroupEdits edits_;
  const GroupSettings& old_;
  const OwnSettings& was_;
  const OwnSettings& is_;
  FixCandidates all_;
};

}  // namespace

FixCandidates undo_own_settings(const study::FixTarget& target, const study::GroupDrill& before) {
  return PlanUndoer(target, before).list();
}

}  // namespace fleetsim::aws
