#include "sim/run/explain/citations/citation_rules.h"

#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/explain/cite.h"
#include "sim/providers/alibaba/parts.h"
#include "sim/providers/alibaba/refusals.h"

namespace fleetsim::alibaba {

using fleet::Blocker;
using fleet::GroupController;
using run::Citations;
using run::SettingsTopic;

namespace {

Cite cite_for(const GroupController& controller) {
  return Cite(dynamic_cast<const ScalingGroupController&>(controller));
}

class ScalingGroupCitations final : public run::CitationRules {
 public:
  Citations of_topic(const GroupController& controller, SettingsTopic topic) const override {
    Cite cite = cite_for(controller);
    switch (topic) {
      case SettingsTopic::kSizes:
        return cite.sizes().done();
      case SettingsTopic::kZonePolicy:
        return cite.zone_policy().done();
      case SettingsTopic::kStrictBalance:
        return cite.add("balance_mode", name_of(BalanceMode::kOnly)).done();
      case SettingsTopic::kSuspendedProcesses:
        return cite.suspension().done();
      case SettingsTopic::kLaunchHooks:
        return cite.hooks(Transition::kScaleOut).done();
      case SettingsTopic::kRemovalHooks:
        return cite.hooks(Transition::kScaleIn).done();
      case SettingsTopic::kRemovalTime:
        return cite.removal().done();
      case SettingsTopic::kHealthCheck:
        return cite.health_check().done();
      case SettingsTopic::kHealthCheckTiming:
        return cite.activity(Reason::kHealth).assumed(Assumption::kHealthGrace).done();
      case SettingsTopic::kRefreshDip:
        return cite.activity(Reason::kRefresh).done();
      case SettingsTopic::kRefreshReadiness:
        return cite.health_check().assumed(Assumption::kRefreshReady).done();
      case SettingsTopic::kWarmPool:
      case SettingsTopic::kWarmStart:
        return {};
      case SettingsTopic::kRefreshTimeLimits:
        break;
    }
    return cite.refresh_time_limits().done();
  }

  Citations of_wait(const GroupController& controller, fleet::Awaited awaited,
                    const fleet::Wait& wait) const override {
    Cite cite = cite_for(controller);
    const int max_size = controller.group().settings().max_size;
    switch (wait.blocker) {
      case Blocker::kGaveUp:
        return cite.assumed(Assumption::kSystemSuspendAfter).done();
      case Blocker::kLaunchSuspended:
      case Blocker::kTerminateSuspended:
      case Blocker::kHealthCheckSuspended:
      case Blocker::kAlarmsSuspended:
        return cite.suspension().done();
      case Blocker::kRefreshCeiling:
        return cite.refresh_bounds().assumed(OwnAssumption::kCeilingCapsGroup).done();
      case Blocker::kNextCheck:
        if (awaited == fleet::Awaited::kRebalance)
          return cite.assumed(OwnAssumption::kAutoRebalanceInterval).done();
        return cite.assumed(Assumption::kCheckInterval).assumed(Assumption::kRetryBackoff).done();
      case Blocker::kAtMaxSize:
      case Blocker::kNoRoomToRebalance:
        return cite.number("max_size", max_size).done();
      case Blocker::kNoPolicy:
      case Blocker::kGroupShort:
        return cite.sizes().done();
      case Blocker::kNotAskedYet:
        return cite.evaluation_counts().done();
      case Blocker::kCooldown:
        return cite.refusal(refusal::kCooldown).done();
      case Blocker::kCheckpointPause:
        return cite.checkpoints().done();
      case Blocker::kBatchRunning:
        return cite.assumed(OwnAssumption::kStallTimeout).done();
      case Blocker::kBatchGap:
        return cite.assumed(OwnAssumption::kBatchGap).done();
      case Blocker::kNoRoomInHealthyPercentages:
        return cite.refresh_bounds().done();
      case Blocker::kNoRoomUnderMaxSize:
        return cite.number("max_size", max_size)
            .assumed(Assumption::kSurgeAboveMaxSize)
            .refresh_bounds()
            .done();
      case Blocker::kNotBalanced:
      case Blocker::kRebalanceNeedsStrictBalance:
        return cite.zone_policy().done();
      case Blocker::kRebalanceOnlyOnRequest:
        return cite.flag("auto_rebalance", false).done();
      case Blocker::kEvenEnough:
        return cite.rebalancing().done();
      default:
        return {};
    }
  }

  Citations of_event(const GroupController& controller, const EventBody& event) const override {
    Cite cite = cite_for(controller);
    cite.common_event(event);
    if (const auto* notice = std::get_if<SpotNoticed>(&event))
      cite.bid(controller.group().world.journal.profiles()[notice->profile]);
    if (const auto* change = std::get_if<RefreshChanged>(&event);
        change && has_failed(change->status))
      cite.refresh_time_limits();
    return cite.done();
  }

  Citations of_rejection(const GroupController& controller,
                         const observe::RejectedRequest& request) const override {
    return cite_for(controller).rejected(request).done();
  }
};

}  // namespace

const run::CitationRules& citation_rules() {
  static const ScalingGroupCitations rules;
  return rules;
}

}  // namespace fleetsim::alibaba
