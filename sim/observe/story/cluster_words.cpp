#include "sim/observe/story/cluster_words.h"

#include <fmt/core.h>

#include "sim/base/text/text.h"

namespace fleetsim {

std::string_view explain(ClusterReason why) {
  constexpr auto kReasons = words(
      "",
      "no pool is sure to give them a node that is not cordoned, has the labels that they select, "
      "and has no taint that they do not tolerate",
      "they request more than any node offers, or than the smallest type of any pool that would "
      "take them",
      "no node has room, and no autoscaled pool is sure to give them one that suits",
      "no node has room, and the autoscaler has yet to scan", "new nodes are on their way",
      "the pool is empty, and scale_up_from_zero is off",
      "every pool that would take them is at max_size",
      "the pools that would take them are backing off",
      "the autoscaler has halted, as too many nodes are not Ready",
      "a disruption budget allows no eviction", "it runs a kube-system pod without a budget",
      "it runs a pod that is not safe to evict", "it runs a pod with local storage",
      "it runs a workload with fewer replicas than min_replica_count", "its pods fit nowhere else",
      "the pool is at min_size", "scale_down_enabled is off", "the pool is being rolled",
      "its launches failed", "its nodes did not register in 15m", "the node is being drained",
      "the node is gone", "the node is not Ready", "the node's taints or allocatable changed");
  static_assert(kReasons.size() == kCountOf<ClusterReason>);
  return kReasons[index_of(why)];
}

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
                         explain(event.why));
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
    case kRepairFailed:
      break;
  }
  return fmt::format("the repair of {} failed, which halts repairs in its pool", node);
}

}  // namespace fleetsim
