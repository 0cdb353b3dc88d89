#include "sim/kube/scheduler/preemption.h"

#include <algorithm>
#include <ranges>

namespace fleetsim::kube {
namespace {

/// The scheduler stops looking once it has found so many nodes on which preemption would work.
constexpr int kPreemptionCandidatesMax = 100;

/// The scheduler takes the node for which these are least, in this order.
struct PreemptionHarm {
  int budgets_broken = 0;
  int highest_priority = std::numeric_limits<int>::min();
  /// Each priority is raised to be at least 0, so that one more victim never lowers the sum.
  std::int64_t priority_sum = 0;
  int victims = 0;

  auto operator<=>(const PreemptionHarm&) const = default;
};

/// Works out the victims of one pod on any node.
class VictimFinder {
 public:
  struct Found {
    PreemptionHarm harm;
    std::vector<PodName> victims;
  };

  VictimFinder(const Nodes& nodes, const Pods& pods, const PendingPod& pod)
      : nodes_(nodes), pods_(pods), pod_(pod), filter_(nodes, nodes.counts(), pod) {
    if (nodes.rules().of(pod.workload).counts_lower_priority) counts_ = nodes.counts();
  }

  bool may_help(KindId id) const {
    return nodes_.kinds()[id].offer.suits(nodes_.spec(), pod_.workload) &&
           (counts_ || filter_.admits(id));
  }

  /// It takes off every pod of lower priority, and then puts back each that leaves room enough.
  std::optional<Found> on(NodeId id) {
    const std::vector<Suspect> suspects = suspects_on(id);
    free_ = nodes_.free_on(id);
    host_ = nodes_[id].host;
    for (const Suspect& each : suspects) move(each.name, -1);
    std::optional<Found> found;
    if (fits()) found.emplace();
    for (const Suspect& each : suspects) {
      move(each.name, 1);
      if (!found || fits()) continue;
      move(each.name, -1);
      found->victims.push_back(each.name);
      PreemptionHarm& harm = found->harm;
      harm = {harm.budgets_broken + int{each.breaks_budget},
              std::max(harm.highest_priority, each.priority),
              harm.priority_sum + each.priority - std::numeric_limits<int>::min(),
              harm.victims + 1};
    }
    if (!found) return std::nullopt;
    for (const PodName victim : found->victims) move(victim, 1);
    return found;
  }

 private:
  struct Suspect {
    PodName name;
    int priority = 0;
    bool breaks_budget = false;
  };

  /// In the order in which they are spared: by budget, then by priority, then by age.
  std::vector<Suspect> suspects_on(NodeId id) const {
    std::vector<Suspect> suspects;
    for (const PodName name : nodes_[id].pods) {
      const int priority = pods_.spec(name.workload).priority;
      if (priority < pods_.spec(pod_.workload).priority) suspects.push_back({name, priority});
    }
    std::ranges::stable_sort(suspects, std::greater(), &Suspect::priority);
    boost::container::flat_map<WorkloadId, int> taken;
    for (Suspect& each : suspects) {
      const WorkloadId workload = each.name.workload;
      each.breaks_budget = pods_.spec(workload).has_budget() &&
                           ++taken[workload] > pods_.disruptions_allowed(workload);
    }
    std::ranges::stable_partition(suspects, &Suspect::breaks_budget);
    return suspects;
  }

  void move(PodName name, int change) {
    free_ = free_ - pods_.spec(name.workload).requests * change;
    if (counts_) counts_->count_pods(host_, name.workload, change);
  }

  bool fits() const {
    return free_.covers(pods_.spec(pod_.workload).requests) &&
           (counts_ ? PodFilter(nodes_, *counts_, pod_).admits(host_) : filter_.admits(host_));
  }

  const Nodes& nodes_;
  const Pods& pods_;
  PendingPod pod_;
  PodFilter filter_;
  /// A copy to try evictions on. There is none if they cannot change what the pod's rules allow.
  std::optional<TopologyCounts> counts_;
  Resources free_;
  Host host_;
};

}  // namespace

std::optional<Preemption> plan_preemption(const Nodes& nodes, const Pods& pods,
                                          const PendingPod& pod) {
  const Workload& spec = pods.spec(pod.workload);
  if (!spec.may_preempt || spec.priority <= pods.spec(pods.by_priority().back()).priority)
    return std::nullopt;
  VictimFinder finder(nodes, pods, pod);
  bool may_help = false;
  for (const KindId kind : nodes.kinds().ids()) may_help = may_help || finder.may_help(kind);
  if (!may_help) return std::nullopt;

  std::optional<Preemption> best;
  PreemptionHarm least;
  std::optional<int> lowest_priority;
  std::set<NodeId> tried;
  int candidates = 0;
  // The newest pods come first, since among equals the scheduler prefers those as victims.
  for (const WorkloadId lower : std::views::reverse(pods.by_priority())) {
    if (pods.spec(lower).priority >= spec.priority) break;
    for (const auto& [number, victim] : std::views::reverse(pods.placed(lower))) {
      lowest_priority = lowest_priority.value_or(pods.spec(lower).priority);
      const KubeNode& node = nodes[victim.node];
      if (!node.takes_pods() || !finder.may_help(node.kind()) || !tried.insert(victim.node).second)
        continue;
      std::optional<VictimFinder::Found> found = finder.on(victim.node);
      if (!found) continue;
      if (!best || found->harm < least) {
        least = found->harm;
        best = {victim.node, std::move(found->victims)};
      }
      const bool is_ideal = least.budgets_broken == 0 && least.victims == 1 &&
                            least.highest_priority == lowest_priority;
      if (is_ideal || ++candidates == kPreemptionCandidatesMax) return best;
    }
  }
  return best;
}

}  // namespace fleetsim::kube
