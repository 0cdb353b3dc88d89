#include <set>

#include "sim/kube/cluster.h"
#include "tests/property/invariants/invariants.h"

namespace fleetsim {
namespace {

class ReplicasAreLawful final : public Invariant {
 public:
  explicit ReplicasAreLawful(const Scene& watched)
      : Invariant(watched), histories_(watched.scenario.cluster.workloads.size()) {}

  void on_event(const Event& event) override {
    const auto* happening = std::get_if<ClusterEvent>(&event.body);
    if (happening != nullptr && happening->kind == ClusterEvent::Kind::kHpaScaled)
      check_step(*happening, event.at);
  }

  void after_step() override {
    for (const WorkloadId id : histories_.ids()) {
      const Workload& workload = cluster().pods.spec(id);
      if (workload.has_ordinals()) check_ordinals(id);
      if (!workload.hpa) continue;
      const int replicas = cluster().pods.replicas(id);
      insist(workload.replicas->steps.front().value == 0
                 ? replicas == 0
                 : workload.hpa->min_replicas <= replicas && replicas <= workload.hpa->max_replicas,
             "the HPA has taken {} to {} replicas", workload.name, replicas);
    }
  }

 private:
  struct History {
    /// The number of each ordinal's latest pod, and the node that it was on.
    std::map<int, std::pair<std::uint64_t, kube::NodeId>> latest;
    /// So many ordinals, from 0, have been seen to run.
    int have_run = 0;
    /// The replicas before each of the HPA's changes.
    std::map<Time, int> before_change;
  };

  const kube::ClusterState& cluster() const { return present(scene.simulation.cluster()).state(); }

  void check_ordinals(WorkloadId id) {
    const Workload& workload = cluster().pods.spec(id);
    History& history = histories_[id];
    for (const auto& [number, pod] : cluster().pods.placed(id)) {
      insist(pod.ordinal < cluster().pods.replicas(id), "{} keeps replica {}", workload.name,
             pod.ordinal);
      if (pod.state == kube::Pods::Pod::State::kRunning)
        history.have_run = std::max(history.have_run, pod.ordinal + 1);
      const auto [old, node] = std::exchange(history.latest[pod.ordinal], {number, pod.node});
      if (old == number) continue;
      const bool is_stopping =
          cluster().nodes.contains(node) &&
          std::ranges::count(cluster().nodes[node].stopping, kube::PodName{id, old}) > 0;
      insist(!cluster().pods.placed(id).contains(old) && !is_stopping,
             "replica {} of {} has two pods", pod.ordinal, workload.name);
      // A pod that starts at once may run and be evicted between two looks.
      insist(!workload.starts_in_order || workload.startup_time == Duration{} ||
                 pod.ordinal <= history.have_run,
             "replica {} of {} has not waited for those before it", pod.ordinal, workload.name);
    }
  }

  /// HPA-5 and HPA-6: no change is larger than the policies allow.
  void check_step(const ClusterEvent& change, Time at) {
    const WorkloadId id = present(change.workload);
    const Workload& workload = cluster().pods.spec(id);
    const HpaSpec& hpa = present(workload.hpa);
    std::map<Time, int>& before = histories_[id].before_change;
    insist(at % hpa.sync_period == Duration{} && before.emplace(at, change.replicas_before).second,
           "the HPA of {} acts out of turn", workload.name);
    bool is_allowed = change.count <= std::max(2 * change.replicas_before, 4);
    if (hpa.has_behavior) {
      const int sign = change.count > change.replicas_before ? 1 : -1;
      const HpaRules& rules = sign > 0 ? hpa.up : hpa.down;
      const auto allowing = std::ranges::count_if(rules.policies, [&](const HpaPolicy& policy) {
        const int start = before.upper_bound(at - policy.period)->second;
        const bool is_percent = policy.type == HpaPolicy::Type::kPercent;
        return sign * (change.count - start) <=
               (is_percent ? (start * policy.value + 99) / 100 : policy.value);
      });
      is_allowed =
          rules.select != HpaRules::Select::kDisabled &&
          allowing >= (rules.select == HpaRules::Select::kMin ? std::ssize(rules.policies) : 1);
    }
    insist(is_allowed, "the HPA took {} from {} to {} replicas", workload.name,
           change.replicas_before, change.count);
  }

  Table<WorkloadId, History> histories_;
};

}  // namespace

std::unique_ptr<Invariant> replicas_are_lawful(const Scene& scene) {
  return std::make_unique<ReplicasAreLawful>(scene);
}

}  // namespace fleetsim
