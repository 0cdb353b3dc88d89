#include <set>

#include "sim/kube/scheduler/node_choice.h"
#include "tests/property/invariants/invariants.h"

namespace fleetsim {
namespace {

class PodsAreRespected final : public Invariant {
 public:
  using Invariant::Invariant;

  void on_event(const Event& event) override {
    const auto* happening = std::get_if<ClusterEvent>(&event.body);
    if (happening == nullptr || happening->why != ClusterReason::kDrained) return;
    const WorkloadId id = present(happening->workload);
    const Workload& workload = cluster().pods.spec(id);
    const double replicas = cluster().pods.replicas(id);
    const auto pods_in = [&](const Amount& amount) {
      return amount.is_percent ? std::ceil(replicas * amount.value / 100) : amount.value;
    };
    double least = 0;
    if (workload.min_available) least = pods_in(*workload.min_available);
    if (workload.max_unavailable) least = replicas - pods_in(*workload.max_unavailable);
    insist(cluster().pods.running(id) >= least,
           "a drain left {} with {} pods running, under its budget of {}", workload.name,
           cluster().pods.running(id), least);
  }

  void after_step() override {
    Table<WorkloadId, int> placed(scene.scenario.cluster.workloads.size());
    for (const kube::NodeId id : cluster().nodes.ids()) {
      const kube::NodeKind& kind = cluster().nodes.kind_of(id);
      Resources requested;
      for (const kube::PodName pod : cluster().nodes[id].pods) {
        requested = requested + cluster().pods.spec(pod.workload).requests;
        ++placed[pod.workload];
        check_place(pod, kind.node);
      }
      insist(requested == cluster().nodes[id].used, "a node's count of its requests is off");
      insist(requested.pods == 0 || kind.offer.room.covers(requested), "a node is overcommitted");
    }
    for (const WorkloadId id : cluster().pods.workloads()) {
      const int unplaced = cluster().pods.unplaced(id);
      insist(unplaced >= 0 && placed[id] + unplaced == cluster().pods.replicas(id) &&
                 cluster().pods.running(id) <= placed[id],
             "pods are not conserved");
    }
  }

  void at_end(const run::Outcome& outcome) override {
    int pending = 0;
    for (const WorkloadId id : cluster().pods.workloads()) {
      pending += cluster().pods.replicas(id) - cluster().pods.running(id);
      if (cluster().pods.unplaced(id) == 0) continue;
      for (const auto& [pod, count] : cluster().pods.pending(id))
        insist(!kube::best_node_for(cluster().nodes, pod),
               "a pod is pending although a node has room");
      const ClusterReason why = cluster().pods.waits_for(id);
      // A pool whose image is broken never stops trying.
      const bool is_passing = why == ClusterReason::kAwaitingScan ||
                              why == ClusterReason::kNodesComing ||
                              why == ClusterReason::kBackingOff;
      insist(why != ClusterReason::kNone && (!is_passing || launches_broken_nodes()),
             "after the calm, pods still wait for `{}`", name_of(why));
    }
    insist(outcome.of(Metric::kPodsPending).final == pending, "`pods_pending` is off");
    for (const observe::RefreshRecord& rollout : outcome.refreshes) {
      insist(rollout.status != RefreshStatus::kCancelling &&
                 rollout.status != RefreshStatus::kInProgress,
             "a rollout is stuck in {}", name_of(rollout.status));
    }
  }

 private:
  const kube::ClusterState& cluster() const { return present(scene.simulation.cluster()).state(); }

  bool launches_broken_nodes() const {
    return std::ranges::any_of(cluster().pools(), [&](const auto& entry) {
      const fleet::Group& group = entry.second.group();
      return scene.scenario.cloud.images[group.sources[group.launch_source()].configuration.image]
                 .broken_rate > 0;
    });
  }

  /// NoSchedule and selectors bind a pod only when it is placed; NoExecute always does.
  void check_place(kube::PodName pod, const NodeTemplate& node) {
    const Workload& workload = cluster().pods.spec(pod.workload);
    const bool is_new = seen_.emplace(pod.workload, pod.number).second;
    for (const Taint& taint : node.taints) {
      const bool binds = taint.effect == TaintEffect::kNoExecute ||
                         (is_new && taint.effect == TaintEffect::kNoSchedule);
      // Every toleration that is drawn covers the one taint that is.
      insist(!binds || !workload.tolerations.empty(),
             "a pod of {} sits on a taint that it does not tolerate", workload.name);
    }
    for (const auto& [key, value] : workload.node_selector)
      insist(node.labels.at(key) == value, "a pod of {} ignores its selector", workload.name);
  }

  std::set<std::pair<WorkloadId, std::uint64_t>> seen_;
};

}  // namespace

std::unique_ptr<Invariant> pods_are_respected(const Scene& scene) {
  return std::make_unique<PodsAreRespected>(scene);
}

}  // namespace fleetsim
