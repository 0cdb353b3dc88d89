#include "sim/run/explain/citations/citation_rules.h"

#include <fmt/format.h>

#include <cmath>

#include "sim/providers/aws/assumptions.h"
#include "sim/providers/aws/explain/group_citations.h"
#include "sim/providers/aws/parts.h"
#include "sim/providers/aws/refusals.h"
#include "sim/run/explain/wait_words.h"

namespace fleetsim::aws {

using fleet::Blocker;
using fleet::GroupController;
using run::Citations;
using run::SettingsTopic;

namespace {

/// Adds the settings behind the failure, and returns it in words.
std::string cite_refresh_failure(GroupCitations& cite, const GroupSpec& group,
                                 const RefreshFailure& failure) {
  switch (failure.cause) {
    case RefreshFailure::Cause::kAlarm:
      cite.add("alarm_specification.alarms", group.alarms[failure.alarm].name)
          .alarm(group.alarms[failure.alarm]);
      return fmt::format("the alarm {} went off", group.alarms[failure.alarm].name);
    case RefreshFailure::Cause::kHeldInstances:
      cite.held_instances();
      return "its last instances had been protected or on standby for an hour";
    case RefreshFailure::Cause::kTooLong:
      cite.assumed(OwnAssumption::kMaxDuration).checkpoints().instance_warmup();
      return "it had taken longer than a refresh may";
    case RefreshFailure::Cause::kStalled:
      cite.assumed(OwnAssumption::kStallTimeout).health_check_type();
      return "its launches or health checks had kept failing for too long";
    case RefreshFailure::Cause::kUnsupported:
      break;
  }
  cite.flag("skip_matching", present(cite.refresh().request()).skip_matching);
  return "the service could not compare instances with `instance_requirements`, as a desired "
         "configuration or `skip_matching` needs";
}

/// The one that balances the group's load; null if it has none.
const TargetGroup* first_target_group(const GroupController& controller) {
  const std::vector<TargetGroup>& all =
      own_settings(controller.group().spec.settings).target_groups;
  return all.empty() ? nullptr : &all.front();
}

const BalancerSpec& balancer_of(const GroupController& controller) {
  return present(present(controller.group().spec.load).balancer);
}

class AutoScalingCitations final : public run::CitationRules {
 public:
  Citations of_topic(const GroupController& controller, SettingsTopic topic) const override {
    GroupCitations cite(controller);
    const GroupSpec& group = controller.group().spec;
    switch (topic) {
      case SettingsTopic::kSizes:
        return cite.desired().done();
      case SettingsTopic::kZonePolicy:
      case SettingsTopic::kStrictBalance:
        return cite.zone_distribution().done();
      case SettingsTopic::kSuspendedProcesses:
        return cite.suspension().done();
      case SettingsTopic::kLaunchHooks:
        return cite.hooks(group.scale_out_hooks).done();
      case SettingsTopic::kRemovalHooks:
        return cite.hooks(group.scale_in_hooks).done();
      case SettingsTopic::kRemovalTime:
        return cite.draining().remove_time().done();
      case SettingsTopic::kHealthCheck:
        return cite.health_check_type().done();
      case SettingsTopic::kHealthCheckTiming:
        return cite.activity(Reason::kHealth).done();
      case SettingsTopic::kRefreshDip:
        return cite.healthy_percentages().assumed(Assumption::kBatchMode).done();
      case SettingsTopic::kRefreshReadiness:
        return cite.health_check_type().instance_warmup().assumed(Assumption::kRefreshReady).done();
      case SettingsTopic::kWarmPool:
        return cite.warm_pool().done();
      case SettingsTopic::kWarmStart:
        return cite.assumed(OwnAssumption::kWarmStartTime).done();
      case SettingsTopic::kRefreshTimeLimits:
        break;
    }
    return cite.assumed(OwnAssumption::kStallTimeout).assumed(OwnAssumption::kMaxDuration).done();
  }

  Citations of_wait(const GroupController& controller, fleet::Awaited awaited,
                    const fleet::Wait& wait) const override {
    GroupCitations cite(controller);
    if (run::suspended_process(wait.blocker)) return cite.suspension().done();
    switch (wait.blocker) {
      case Blocker::kGaveUp:
        return cite.assumed(Assumption::kSystemSuspendAfter).done();
      case Blocker::kNextCheck:
        return cite
            .assumed(awaited == fleet::Awaited::kRebalance
                         ? AssumptionId(OwnAssumption::kAutoRebalanceInterval)
                         : AssumptionId(Assumption::kCheckInterval))
            .done();
      case Blocker::kGracePeriod:
        return cite.grace_period().done();
      case Blocker::kZonalShift:
        return cite.zonal_shift().done();
      case Blocker::kWaitingItsTurn:
        return cite.maintenance_policy().done();
      case Blocker::kAtMaxSize:
        return cite.bounds().done();
      case Blocker::kNoPolicy:
      case Blocker::kGroupShort:
        return cite.desired().done();
      case Blocker::kNotAskedYet:
        return cite.reaction_times().done();
      case Blocker::kCooldown:
        return cite.cooldowns().done();
      case Blocker::kWarmup:
        return cite.warmups().done();
      case Blocker::kCheckpointPause:
        return cite.checkpoints().done();
      case Blocker::kBatchRunning:
        return cite.healthy_percentages().done();
      case Blocker::kBatchGap:
        return cite.assumed(OwnAssumption::kBatchGap).done();
      case Blocker::kNoRoomInHealthyPercentages:
        return cite.healthy_percentages().instance_warmup().done();
      case Blocker::kOnlyProtectedLeft:
        return cite.held_instances().done();
      case Blocker::kAlarmLacksData:
        return cite.watched_alarms().done();
      case Blocker::kRefreshingWarmPool:
        return cite.warm_pool().done();
      case Blocker::kBaking:
        return cite.bake_time().done();
      case Blocker::kEvenEnough:
        return cite.assumed(Assumption::kRebalanceMinSkew).done();
      case Blocker::kNoRoomToRebalance:
        return cite.bounds().maintenance_policy().assumed(OwnAssumption::kHeadroomRounding).done();
      default:
        return {};
    }
  }

  Citations of_event(const GroupController& controller, const EventBody& event) const override {
    GroupCitations cite(controller);
    cite.common_event(event);
    if (std::holds_alternative<SpotNoticed>(event)) cite.bid();
    if (const auto* change = std::get_if<RefreshChanged>(&event)) {
      if (change->status == RefreshStatus::kBaking) cite.bake_time();
      const bool has_stopped =
          has_failed(change->status) || change->status == RefreshStatus::kRollbackInProgress;
      if (const auto& failure = cite.refresh().failure(); failure && has_stopped)
        cite_refresh_failure(cite.auto_rollback(), controller.group().spec, *failure);
    }
    return cite.done();
  }

  Citations of_rejection(const GroupController& controller,
                         const observe::RejectedRequest& request) const override {
    GroupCitations cite(controller);
    cite.policy(request.policy);
    // The sentence about sizes that disagree gives the sizes of that moment itself.
    if (request.refusal != refusal::kBadSizes) cite.refusal(request.refusal);
    return cite.done();
  }

  std::optional<run::Step> of_failed_refresh(const GroupController& controller) const override {
    GroupCitations cite(controller);
    const std::optional<RefreshFailure>& failure = cite.refresh().failure();
    if (!failure) return std::nullopt;
    std::string text = cite_refresh_failure(cite, controller.group().spec, *failure);
    if (rollback_redeploys(controller) && failure->cause != RefreshFailure::Cause::kUnsupported) {
      text +=
          "; a rollback redeploys the new version, to which Terraform has already moved the group";
    }
    return run::Step{failure->at, std::move(text), cite.auto_rollback().done()};
  }

  /// AWS-TF-4: the target of the request that Terraform sends is what the group has already.
  bool rollback_redeploys(const GroupController& controller) const override {
    const GroupCitations cite(controller);
    const auto& latest = cite.refresh().request();
    if (!latest) return false;
    const RefreshRequest& request = *latest;
    const GroupSettings& settings = controller.group().settings();
    return options_of(request).is_from_block && options_of(request).auto_rollback &&
           request.target == RefreshRequest::Target::kTemplate &&
           request.launch_template == settings.launch_template &&
           request.version == settings.template_version;
  }

  Citations of_ejection(const GroupController& controller) const override {
    const TargetGroup* first = first_target_group(controller);
    // AWS-ELB-1: any other time than this was written under `load.balancer`.
    if (first == nullptr ||
        balancer_of(controller).eject_after != first->time_to_fail() + first->check_interval / 2) {
      return {};
    }
    return GroupCitations(controller)
        .number("health_check.interval", to_seconds(first->check_interval))
        .number("health_check.unhealthy_threshold", first->unhealthy_threshold)
        .done();
  }

  Citations of_balancing(const GroupController& controller) const override {
    const TargetGroup* first = first_target_group(controller);
    const BalancerSpec& used = balancer_of(controller);
    if (first == nullptr || used.algorithm != first->balancer.algorithm ||
        used.cross_zone != first->balancer.cross_zone) {
      return {};
    }
    GroupCitations cite(controller);
    cite.add("load_balancing_algorithm_type",
             used.algorithm == BalancerSpec::Algorithm::kLeastConnections
                 ? "least_outstanding_requests"
                 : "round_robin");
    if (!used.cross_zone) cite.flag("load_balancing_cross_zone_enabled", false);
    return cite.done();
  }

  std::optional<run::Step> of_capped_tracking(const GroupController& controller) const override {
    const fleet::Group& group = controller.group();
    const Rule* keenest = nullptr;
    for (const Rule& rule : group.spec.rules) {
      if (rule.enabled && rule.type == RuleType::kTargetTracking &&
          rule.signal.kind == Signal::Kind::kCpu &&
          (keenest == nullptr || rule.target < keenest->target))
        keenest = &rule;
    }
    const int measured = group.fleet.tally().serving - group.fleet.tally().serving_warming;
    if (keenest == nullptr || measured == 0) return std::nullopt;
    const double most = std::ceil(measured * 100 / keenest->target);
    if (most > group.capacity()) return std::nullopt;
    return run::Step{
        group.now(),
        fmt::format(
            "policy {} scales from the capacity of {} that serves and is warm, and CPU reads "
            "at most 100%, so it can ask for {}, which is no more than the {} wanted already",
            keenest->name, measured, most, group.capacity()),
        GroupCitations(controller)
            .number(fmt::format("policies.{}.target_value", keenest->name), keenest->target)
            .done()};
  }
};

}  // namespace

const run::CitationRules& citation_rules() {
  static const AutoScalingCitations rules;
  return rules;
}

}  // namespace fleetsim::aws
