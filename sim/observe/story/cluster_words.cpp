#include "sim/observe/story/cluster_words.h"

#include <fmt/core.h>

#include "sim/base/check.h"
#include "sim/base/text/text.h"

namespace fleetsim::observe {

std::string_view explain(ClusterReason why) {
  switch (why) {
    case ClusterReason::kNone:
      return "";
    case ClusterReason::kNoMatch:
      return "no pool is sure to give them a node that is not cordoned, has the labels that they "
             "select, and has no taint that they do not tolerate";
    case ClusterReason::kTooLarge:
      return "they request more than any node offers, or than the smallest type of any pool that "
             "would take them";
    case ClusterReason::kNoRoom:
      return "no node has room, and no autoscaled pool is sure to give them one that suits";
    case ClusterReason::kAwaitingScan:
      return "no node has room, and the autoscaler has yet to scan";
    case ClusterReason::kNodesComing:
      return "new nodes are on their way";
    case ClusterReason::kNotFromZero:
      return "the pool is empty, and scale_up_from_zero is off";
    case ClusterReason::kAtMaxSize:
      return "every pool that would take them is at max_size";
    case ClusterReason::kBackingOff:
      return "the pools that would take them are backing off";
    case ClusterReason::kHalted:
      return "the autoscaler has halted, as too many nodes are not Ready";
    case ClusterReason::kBudget:
      return "a disruption budget allows no eviction";
    case ClusterReason::kSystemPod:
      return "it runs a kube-system pod without a budget";
    case ClusterReason::kOptedOut:
      return "it runs a pod that is not safe to evict";
    case ClusterReason::kLocalStorage:
      return "it runs a pod with local storage";
    case ClusterReason::kFewReplicas:
      return "it runs a workload with fewer replicas than min_replica_count";
    case ClusterReason::kNoRoomElsewhere:
      return "its pods fit nowhere else";
    case ClusterReason::kAtMinSize:
      return "the pool is at min_size";
    case ClusterReason::kScaleDownOff:
      return "scale_down_enabled is off";
    case ClusterReason::kRollingOut:
      return "the pool is being rolled";
    case ClusterReason::kLaunchFailed:
      return "its launches failed";
    case ClusterReason::kNeverRegistered:
      return "its nodes did not register in 15m";
    case ClusterReason::kDrained:
      return "the node is being drained";
    case ClusterReason::kNodeGone:
      return "the node is gone";
    case ClusterReason::kNodeNotReady:
      return "the node is not Ready";
    case ClusterReason::kNodeChanged:
      return "the node's taints or allocatable changed";
    case ClusterReason::kTopologySpread:
      return "a topology spread constraint keeps them off every node that has room";
    case ClusterReason::kAntiAffinity:
      return "pod anti-affinity keeps them off every node that has room";
    case ClusterReason::kVolumeZone:
      return "their volumes hold them to a zone where no node can take them";
    case ClusterReason::kEarlierPod:
      return "the StatefulSet waits for an earlier pod to run";
    case ClusterReason::kGracePeriod:
      return "old pods have not stopped yet";
    case ClusterReason::kExpendable:
      return "no node has room, and the autoscaler adds none for so low a priority";
    case ClusterReason::kPreempted:
      return "a pod of higher priority needs the room";
    case ClusterReason::kCpuAboveTarget:
      return "CPU is above its target";
    case ClusterReason::kCpuBelowTarget:
      return "CPU is below its target";
  }
  report_bug("a value of ClusterReason has no words");
}

namespace {

/// The rule comes first, and then what the autoscaler does about it.
std::string pending_words(const ClusterEvent& event) {
  if (is_any_of(event.constraint, ClusterReason::kNone, event.why))
    return std::string(explain(event.why));
  return fmt::format("{}, and {}", explain(event.constraint),
                     event.why == ClusterReason::kAwaitingScan ? "the autoscaler has yet to scan"
                                                               : explain(event.why));
}

}  // namespace

std::string cluster_words(const ScenarioSpec& scenario, const ClusterEvent& event,
                          std::optional<std::int64_t> total) {
  using enum ClusterEvent::Kind;
  const std::string pool = event.pool ? scenario.groups[*event.pool].name : "";
  const std::string workload =
      event.workload ? scenario.cluster.workloads[*event.workload].name : "";
  const std::int64_t count = total.value_or(event.count);
  const char* in_all = count > event.count ? " in all" : "";
  const std::string nodes = count_of(count, "node") + in_all;
  const bool names_node = event.pool && event.node && (!total || *total <= event.count);
  const std::string node = names_node ? scenario.groups[*event.pool].instance_name(*event.node)
                                      : fmt::format("{} of {}", count_of(count, "node"), pool);
  const std::string why =
      fmt::format("{}{}", explain(event.why), workload.empty() ? "" : " (" + workload + ")");
  switch (event.kind) {
    case kReplicas:
      return fmt::format("{} wants {}", workload, count_of(event.count, "replica"));
    case kPodsPending:
      return fmt::format("{} of {} pending: {}", count_of(event.count, "pod"), workload,
                         pending_words(event));
    case kPodsPlaced:
      return fmt::format("every pod of {} has a node", workload);
    case kPodsEvicted:
      return fmt::format("{} of {} evicted from {}: {}", count_of(count, "pod"), workload,
                         names_node ? node : pool, explain(event.why));
    case kScaleUp:
      return fmt::format("the autoscaler asks {} for {}", pool, nodes);
    case kBackOff:
      return fmt::format("the autoscaler leaves {} alone for {}: {}", pool,
                         format_duration(event.count * kSecond), why);
    case kScaleDown:
      return fmt::format("the autoscaler removes {}", node);
    case kNodeKept:
      return fmt::format("the autoscaler keeps {} although little is used: {}", node, why);
    case kBatch:
      return fmt::format("the rollout of {} takes on {}", pool, nodes);
    case kDrainStuck:
      return fmt::format("draining {} timed out: {}", node, why);
    case kRepairBegan:
      return fmt::format("a repair restarts the components of {}", node);
    case kReboot:
      return fmt::format("a repair reboots {}", node);
    case kHpaScaled:
      return fmt::format(
          "the HPA takes {} from {} to {} at {}% CPU{}", workload,
          format_number(event.replicas_before), count_of(event.count, "replica"), event.cpu_percent,
          count == event.count
              ? ""
              : ", and later as far as " + format_number(static_cast<double>(count)));
    case kHpaAtMax:
      return fmt::format("the HPA of {} stops at its max_replicas of {}; {}% CPU calls for {}",
                         workload, format_number(event.replicas_before), event.cpu_percent,
                         format_number(event.count));
    case kRepairFailed:
      break;
  }
  return fmt::format("the repair of {} failed, which halts repairs in its pool", node);
}

}  // namespace fleetsim::observe
