#include <algorithm>

#include "sim/run/explain/cluster/cluster_questions.h"
#include "sim/run/explain/cluster/rollout_words.h"
#include "tests/property/invariants/invariants.h"

namespace fleetsim {

using kube::RolloutBlocker;
using kube::RolloutWait;

namespace {

class RolloutsAreExplained final : public Invariant {
 public:
  explicit RolloutsAreExplained(const Scene& watched)
      : Invariant(watched), recent_(watched.scenario) {}

  void on_event(const Event& event) override {
    recent_.on_event(event, scene.simulation.world().journal.profiles());
    has_news_ = true;
  }

  void after_step() override {
    if (scene.simulation.world().scheduler.has_timer_now()) return;
    for (const auto& [id, pool] : state().pools()) check_pool(id);
    has_news_ = false;
  }

 private:
  const kube::Cluster& cluster() const { return present(scene.simulation.cluster()); }
  const kube::ClusterState& state() const { return cluster().state(); }

  /// What the log last said of the pool's rollout.
  std::optional<RefreshStatus> status_of(GroupId pool) const {
    const run::RecentEvents& recent = recent_.of(pool);
    if (!recent.refresh || !recent.is_rollout) return std::nullopt;
    return std::get<RefreshChanged>(recent.refresh->body).status;
  }

  void check_pool(GroupId pool) {
    const std::optional<RefreshStatus> status = status_of(pool);
    if (!status) return;
    const std::string& name = scene.scenario.groups[pool].name;
    const std::vector<RolloutWait> waits = cluster().manager().rollout_waits(pool);
    const std::optional<kube::RolloutFailure> failure = cluster().manager().rollout_failure(pool);
    insist(is_open(*status) != waits.empty(), "the rollout of {} is {} with {} reasons to wait",
           name, name_of(*status), waits.size());
    insist(is_open(*status) || has_failed(*status) == failure.has_value(),
           "the rollout of {} is {}, which its failure contradicts", name, name_of(*status));
    insist(!failure || failure->at <= scene.now(), "the rollout of {} fails in the future", name);
    for (const RolloutWait& wait : waits) {
      if (is_true(pool, wait)) continue;
      insist(false, "the rollout of {} gives a reason that is not so: {}", name,
             run::rollout_wait_words(scene.scenario, wait));
    }
    // Putting it into words at every instant would be slow.
    if (!has_news_ || (waits.empty() && !failure)) return;
    const std::optional<run::Query> query =
        run::why_rollout_waits(cluster(), pool, recent_.of(pool));
    const auto insist_on_words = [&](const std::string& words) {
      const auto has_words = [&](const run::Step& reason) {
        return reason.text.starts_with(words);
      };
      insist(query && std::ranges::any_of(query->account.reasons, has_words),
             "explain leaves out: {}", words);
    };
    for (const RolloutWait& wait : waits)
      insist_on_words(run::rollout_wait_words(scene.scenario, wait));
    if (failure) insist_on_words(run::rollout_failure_words(scene.scenario, pool, *failure));
  }

  template <class Test>
  bool has_nodes(GroupId pool, int least, Test test) const {
    const auto count = std::ranges::count_if(state().pool(pool).nodes(), [&](const auto& entry) {
      return test(state().nodes[entry.second]);
    });
    return least > 0 && count >= least;
  }

  /// Judges a reason by the log and the cluster's state, without the rollout's checks.
  bool is_true(GroupId pool, const RolloutWait& wait) const {
    const fleet::Group& group = scene.group(pool);
    const bool is_ahead = wait.until > scene.now() && wait.until != kNever;
    switch (wait.blocker) {
      case RolloutBlocker::kNone:
        break;
      case RolloutBlocker::kPausedByOperator:
      case RolloutBlocker::kPausedByPolicy:
        return status_of(pool) == RefreshStatus::kPaused;
      case RolloutBlocker::kOtherPool:
        return wait.pool != pool && is_open(present(status_of(present(wait.pool))));
      case RolloutBlocker::kScaleIn:
        return wait.nodes > 0 && group.fleet.committed_size() >= group.capacity() + wait.nodes;
      case RolloutBlocker::kBatchInterval:
        return is_ahead && status_of(pool) == RefreshStatus::kInProgress;
      case RolloutBlocker::kMaintenanceWindow:
        return is_ahead;
      case RolloutBlocker::kSurgeStarting:
      case RolloutBlocker::kNodesStarting:
        return wait.nodes > 0 && group.fleet.tally().starting >= wait.nodes;
      case RolloutBlocker::kNodesLocked:
        return has_nodes(pool, wait.nodes,
                         [](const kube::KubeNode& node) { return node.is_locked; });
      case RolloutBlocker::kNodesUpdating:
        return is_ahead && has_nodes(pool, wait.nodes,
                                     [](const kube::KubeNode& node) { return node.is_locked; });
      case RolloutBlocker::kGracePeriod:
        return is_ahead && has_nodes(pool, wait.nodes, [&](const kube::KubeNode& node) {
                 return node.is_cordoned &&
                        std::ranges::count(node.stopping, present(wait.workload),
                                           &kube::PodName::workload) > 0;
               });
      case RolloutBlocker::kDisruptionBudget:
      case RolloutBlocker::kSurgeDraining:
        return is_ahead && !state().pods.allows_eviction(present(wait.workload)) &&
               has_nodes(pool, wait.nodes, [&](const kube::KubeNode& node) {
                 return node.is_cordoned && std::ranges::count(node.pods, present(wait.workload),
                                                               &kube::PodName::workload) > 0;
               });
    }
    return false;
  }

  run::RecentEventsRecorder recent_;
  bool has_news_ = false;
};

}  // namespace

std::unique_ptr<Invariant> rollouts_are_explained(const Scene& scene) {
  return std::make_unique<RolloutsAreExplained>(scene);
}

}  // namespace fleetsim
