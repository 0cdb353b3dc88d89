#include "sim/run/explain/cluster/rollout_words.h"

#include <fmt/core.h>

#include "sim/base/check.h"
#include "sim/base/text/text.h"

namespace fleetsim::run {

using kube::RolloutBlocker;
using kube::RolloutFailure;

std::string rollout_wait_words(const ScenarioSpec& scenario, const kube::RolloutWait& wait) {
  const std::string nodes = count_of(wait.nodes, "node");
  const auto drain_words = [&] {
    return fmt::format(
        "the drain of {} waits for the {} of {}, and is given up at {}", nodes,
        wait.blocker == RolloutBlocker::kGracePeriod ? "grace period" : "disruption budget",
        scenario.cluster.workloads[present(wait.workload)].name, format_duration(wait.until));
  };
  switch (wait.blocker) {
    case RolloutBlocker::kNone:
      break;
    case RolloutBlocker::kPausedByOperator:
      return "it is suspended until a `resume_refresh`";
    case RolloutBlocker::kPausedByPolicy:
      return "its policy pauses it after a batch, until a `resume_refresh`";
    case RolloutBlocker::kOtherPool:
      return fmt::format("pools are rolled one at a time, and {} has the turn",
                         scenario.groups[present(wait.pool)].name);
    case RolloutBlocker::kScaleIn:
      return fmt::format("the pool has {} too many, and it waits for that scale-in", nodes);
    case RolloutBlocker::kBatchInterval:
      return "it rests between two batches until " + format_duration(wait.until);
    case RolloutBlocker::kMaintenanceWindow:
      return "it waits for the maintenance window, which opens at " + format_duration(wait.until);
    case RolloutBlocker::kSurgeStarting:
      return fmt::format("it has added its surge, and waits for {} to start", nodes);
    case RolloutBlocker::kNodesStarting:
      return fmt::format("it has yet to roll {} that must first finish starting", nodes);
    case RolloutBlocker::kNodesLocked:
      return fmt::format("it has yet to roll {} that a repair or the autoscaler is at work on",
                         nodes);
    case RolloutBlocker::kDisruptionBudget:
    case RolloutBlocker::kGracePeriod:
      return drain_words();
    case RolloutBlocker::kNodesUpdating:
      return fmt::format("it is at work on {} until {}", nodes, format_duration(wait.until));
    case RolloutBlocker::kSurgeDraining:
      return "it is taking back its surge: " + drain_words();
  }
  return "nothing holds it back, and it goes on at the next change in the cluster";
}

std::string rollout_failure_words(const ScenarioSpec& scenario, GroupId pool,
                                  const RolloutFailure& failure) {
  const std::string at = format_duration(failure.at);
  const std::string node = scenario.groups[pool].instance_name(failure.node);
  switch (failure.cause) {
    case RolloutFailure::Cause::kDrainTimedOut:
    case RolloutFailure::Cause::kSlowToStop:
      return fmt::format("at {}, the drain of {} timed out after waiting {} for the {} of {}", at,
                         node, format_duration(failure.drain_time),
                         failure.cause == RolloutFailure::Cause::kSlowToStop ? "grace period"
                                                                             : "disruption budget",
                         scenario.cluster.workloads[present(failure.workload)].name);
    case RolloutFailure::Cause::kBrokenImage:
      return fmt::format("at {}, {} did not come back, as its image keeps it from being Ready", at,
                         node);
    case RolloutFailure::Cause::kStillNotReady:
      break;
  }
  return fmt::format("at {}, {} was still not Ready after its turn, which does not fix its fault",
                     at, node);
}

}  // namespace fleetsim::run
