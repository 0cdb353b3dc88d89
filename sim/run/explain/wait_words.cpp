#include "sim/run/explain/wait_words.h"

#include <fmt/core.h>

#include "sim/observe/story/narrator.h"

namespace fleetsim::run {

using fleet::Awaited;
using fleet::Blocker;

namespace {

std::string suspension_words(const fleet::Group& group, Process process) {
  return fmt::format("the {} process is suspended", group.world.provider().words.of(process));
}

std::string other_activity_words(Awaited awaited, const fleet::Wait& wait) {
  const std::string other(wait.activity ? observe::activity_name(*wait.activity)
                                        : "another activity");
  if (wait.asked_at && wait.activity == Reason::kScaleOut) {
    return fmt::format("a policy asked again at {}, and can add no more until the scale-out ends",
                       format_duration(*wait.asked_at));
  }
  if (wait.asked_at) {
    return fmt::format(
        "a policy last asked for more at {}, and was rejected because {} was running",
        format_duration(*wait.asked_at), other);
  }
  return other + (awaited == Awaited::kRebalance
                      ? " is running, and a rebalance runs alone"
                      : " is running, and launches must wait for its end");
}

std::string next_check_words(Awaited awaited, const std::string& time) {
  if (awaited == Awaited::kRebalance) return "the service next looks at " + time;
  const char* purpose =
      awaited == Awaited::kLaunch ? ", when the service launches whatever is still missing" : "";
  return "the next check is at " + time + purpose;
}

}  // namespace

std::optional<Process> suspended_process(Blocker blocker) {
  switch (blocker) {
    case Blocker::kLaunchSuspended:
      return Process::kLaunch;
    case Blocker::kTerminateSuspended:
      return Process::kTerminate;
    case Blocker::kHealthCheckSuspended:
      return Process::kHealthCheck;
    case Blocker::kAlarmsSuspended:
      return Process::kAlarms;
    case Blocker::kReplaceUnhealthySuspended:
      return Process::kReplaceUnhealthy;
    case Blocker::kRebalanceSuspended:
      return Process::kRebalance;
    case Blocker::kRefreshSuspended:
      return Process::kRefresh;
    default:
      return std::nullopt;
  }
}

std::string wait_words(const fleet::Group& group, Awaited awaited, const fleet::Wait& wait) {
  switch (wait.blocker) {
    case Blocker::kNone:
    case Blocker::kUnseenByHealthCheck:
    case Blocker::kProtected:
    case Blocker::kOnStandby:
    case Blocker::kGracePeriod:
    case Blocker::kZonalShift:
    case Blocker::kWaitingItsTurn:
      break;
    case Blocker::kDisabled:
      return "the group is disabled";
    case Blocker::kNothingToLaunchFrom:
      return "the group has nothing to launch from";
    case Blocker::kGaveUp:
      return "the service has stopped trying, after failing for too long";
    case Blocker::kLaunchSuspended:
    case Blocker::kTerminateSuspended:
    case Blocker::kHealthCheckSuspended:
    case Blocker::kAlarmsSuspended:
    case Blocker::kReplaceUnhealthySuspended:
    case Blocker::kRebalanceSuspended:
    case Blocker::kRefreshSuspended:
      return suspension_words(group, present(suspended_process(wait.blocker)));
    case Blocker::kOtherActivity:
      return other_activity_words(awaited, wait);
    case Blocker::kRefreshCeiling:
      return fmt::format("the open refresh lets at most {} exist, so other launches wait for room",
                         wait.ceiling);
    case Blocker::kNextCheck:
      return next_check_words(awaited, format_duration(wait.until));
    case Blocker::kAtMaxSize:
      return "it may grow no further";
    case Blocker::kNoPolicy:
      return fmt::format("no alarm or tracking {} makes it follow the load",
                         group.world.provider().words.rule);
    case Blocker::kNotAskedYet:
      return "no policy has asked for more yet";
    case Blocker::kCooldown:
      return "a policy has asked for more, but the group is cooling down until " +
             format_duration(wait.until);
    case Blocker::kWarmup:
      return fmt::format("new instances are warming up, and a {} counts them as help on its way",
                         group.world.provider().words.rule);
    case Blocker::kCheckpointPause:
      return fmt::format("it pauses at its {}% checkpoint until {}", wait.checkpoint,
                         format_duration(wait.until));
    case Blocker::kPausedByOperator:
      return "it is suspended until a `resume_refresh`";
    case Blocker::kBatchRunning:
      return "the next batch waits for this one";
    case Blocker::kBatchGap:
      return "it rests between two batches until " + format_duration(wait.until);
    case Blocker::kNoCandidateInService:
      if (group.spec.jobs && group.spec.jobs->on_scale_in == JobsSpec::OnScaleIn::kProtect)
        return "the old instances that are left are busy, starting or being replaced already";
      return "the old instances that are left are still starting, or are being replaced for "
             "another reason";
    case Blocker::kNoRoomInHealthyPercentages:
      return fmt::format(
          "it has no room for a batch: {} must serve and {} count as serving; {} may exist and {} "
          "do, or are yet to be launched",
          wait.floor, wait.serving, wait.ceiling, wait.existing);
    case Blocker::kNoRoomUnderMaxSize:
      return fmt::format(
          "it has no room for a batch: {} must serve and {} count as serving; it may not take the "
          "group above "
          "its max_size of {}, and {} exist or are yet to be launched",
          wait.floor, wait.serving, wait.ceiling, wait.existing);
    case Blocker::kOnlyProtectedLeft:
      return "the old instances that are left are protected or on standby; it fails at " +
             format_duration(wait.until) + " unless they are released";
    case Blocker::kAlarmLacksData:
      return "one of its alarms has no data, which holds up replacements";
    case Blocker::kCheckpointNotReady:
      return "it has enough new instances for its next checkpoint, but not all of them are ready";
    case Blocker::kRefreshingWarmPool:
      return "it is replacing the instances of the warm pool";
    case Blocker::kBaking:
      return "it has nothing more to replace, and bakes until " + format_duration(wait.until);
    case Blocker::kNothingToLaunchThere:
      return "nothing can be launched in the emptier zones";
    case Blocker::kRefreshOpen:
      return "no rebalance starts until the refresh has ended";
    case Blocker::kNotBalanced:
      return "its policy does not aim at even zones";
    case Blocker::kRebalanceRunning:
      return "a rebalance is under way";
    case Blocker::kRebalanceOnlyOnRequest:
      return "only new launches and removals are balanced; running instances move on a `rebalance`";
    case Blocker::kRebalanceNeedsStrictBalance:
      return fmt::format("automatic rebalancing works only with {}",
                         group.world.provider().words.strict_balance);
    case Blocker::kGroupShort:
      return "the group is short, and a rebalance waits until it is whole";
    case Blocker::kEvenEnough:
      return "by the service's count, which includes what is starting or unhealthy, no zone with "
             "an instance that may be moved is far enough ahead";
    case Blocker::kNoRoomToRebalance:
      return "there is no room for the extra instances";
  }
  return "";
}

std::string unhealthy_words(Blocker blocker) {
  switch (blocker) {
    case Blocker::kUnseenByHealthCheck:
      return "serving nothing, which the health check cannot see, so no replacement comes";
    case Blocker::kProtected:
      return "serving nothing but protected, so no replacement comes";
    case Blocker::kOnStandby:
      return "serving nothing but on standby, where its health is not checked";
    case Blocker::kGracePeriod:
      return "serving nothing, but still within the health check's grace period";
    case Blocker::kZonalShift:
      return "serving nothing, and left alone while the zonal shift lasts";
    case Blocker::kWaitingItsTurn:
      return "serving nothing, and waiting its turn, as the service replaces only a few at a time";
    case Blocker::kReplaceUnhealthySuspended:
    case Blocker::kTerminateSuspended:
      return "serving nothing, and a process that its removal needs is suspended";
    case Blocker::kOtherActivity:
      return "serving nothing, and the health check must wait for another activity";
    case Blocker::kNextCheck:
      return "serving nothing, and not yet removed by the health check";
    case Blocker::kDisabled:
      return "serving nothing, and the health check does not run while the group is disabled";
    default:
      return "serving nothing, and the health check is not running";
  }
}

}  // namespace fleetsim::run
