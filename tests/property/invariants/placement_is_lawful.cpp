// The scheduler's hard rules, worked out again by walking every node and pod. It shares neither
// counts nor filters with the scheduler.

#include <map>

#include "sim/kube/cluster.h"
#include "tests/property/invariants/invariants.h"

namespace fleetsim {
namespace {

/// A registered node, or one that a lost zone has left behind.
struct PlainNode {
  std::optional<kube::NodeId> id;
  ZoneId zone{};
  Labels labels;
  bool has_taint = false;
  bool takes_pods = false;
  Resources room;
  std::vector<WorkloadId> live;
  std::vector<WorkloadId> stopping;
};
using PlainNodes = std::vector<PlainNode>;

bool meets(const Labels& labels, const LabelRequirement& requirement) {
  using enum LabelRequirement::Operator;
  if (!labels.contains(requirement.key)) return is_any_of(requirement.test, kNotIn, kDoesNotExist);
  const std::string& value = labels.at(requirement.key);
  const bool is_listed = std::ranges::count(requirement.values, value) > 0;
  if (requirement.test == kGt) return std::stoi(value) > std::stoi(requirement.values.at(0));
  if (requirement.test == kLt) return std::stoi(value) < std::stoi(requirement.values.at(0));
  return requirement.test == kExists || requirement.test == (is_listed ? kIn : kNotIn);
}

bool is_selected_by(const Workload& workload, const PlainNode& node) {
  for (const auto& [key, value] : workload.node_selector) {
    if (node.labels.at(key) != value) return false;
  }
  return workload.node_affinity.empty() ||
         std::ranges::any_of(workload.node_affinity, [&](const auto& term) {
           return std::ranges::all_of(term,
                                      [&](const auto& one) { return meets(node.labels, one); });
         });
}

/// Every toleration that is drawn covers the one taint that is.
bool is_tolerated_by(const Workload& workload, const PlainNode& node) {
  return !node.has_taint || !workload.tolerations.empty();
}

bool has_spread_labels(const Workload& workload, const PlainNode& node) {
  return std::ranges::all_of(workload.topology_spread, [&](const SpreadConstraint& rule) {
    return !rule.is_hard || node.labels.contains(rule.key);
  });
}

int count_listed(const std::vector<WorkloadId>& pods, const std::vector<WorkloadId>& listed) {
  return static_cast<int>(std::ranges::count_if(
      pods, [&](WorkloadId pod) { return std::ranges::count(listed, pod) > 0; }));
}

class PlacementIsLawful final : public Invariant, private kube::BindingWatcher {
 public:
  explicit PlacementIsLawful(const Scene& watched) : Invariant(watched) {
    cluster().pods.set_watcher(*this);
  }

  void on_event(const Event& event) override {
    const auto* happening = std::get_if<ClusterEvent>(&event.body);
    if (happening != nullptr && happening->why == ClusterReason::kPreempted)
      preemptions_.push_back(*happening);
  }

  void after_step() override { insist(preemptions_.empty(), "pods were preempted for nobody"); }

  void at_end(const run::Outcome&) override {
    for (const WorkloadId id : cluster().pods.workloads()) {
      for (const auto& [pod, count] : cluster().pods.pending(id)) check_stuck(pod);
    }
  }

 private:
  const kube::ClusterState& cluster() const { return present(scene.simulation.cluster()).state(); }
  const Workload& spec(WorkloadId id) const { return scene.scenario.cluster.workloads[id]; }

  void before_binding(const kube::PendingPod& pod, int ordinal, kube::NodeId id) override {
    const Workload& workload = spec(pod.workload);
    const PlainNodes nodes = plain_nodes();
    const PlainNode& node = *std::ranges::find(nodes, std::optional(id), &PlainNode::id);
    const std::string_view broken = rule_against(nodes, node, pod.workload);
    insist(broken.empty(), "a pod of {} was placed against its {}", workload.name, broken);
    if (workload.has_zonal_volume) {
      insist(volumes_.try_emplace({pod.workload, ordinal}, node.zone).first->second == node.zone,
             "replica {} of {} has left its volume behind", ordinal, workload.name);
    }
    for (const ClusterEvent& preemption : std::exchange(preemptions_, {})) {
      const Workload& victim = spec(present(preemption.workload));
      insist(workload.may_preempt && victim.priority < workload.priority, "{} preempted {}",
             workload.name, victim.name);
      insist(preemption.node == cluster().nodes[id].name &&
                 preemption.pool == cluster().nodes[id].pool,
             "{} preempted a pod of another node", workload.name);
    }
  }

  /// No node takes the pod, even without the pods that it could preempt.
  void check_stuck(const kube::PendingPod& pod) const {
    const Workload& workload = spec(pod.workload);
    PlainNodes nodes = plain_nodes();
    for (PlainNode& node : nodes) {
      if (pod.zone.value_or(node.zone) != node.zone) continue;
      insist(!rule_against(nodes, node, pod.workload).empty(),
             "a pod of {} is pending although a node would take it", workload.name);
      if (!workload.may_preempt) continue;
      const std::vector<WorkloadId> all = node.live;
      std::erase_if(node.live,
                    [&](WorkloadId id) { return spec(id).priority < workload.priority; });
      insist(!rule_against(nodes, node, pod.workload).empty(),
             "a pod of {} is pending although it could preempt", workload.name);
      node.live = all;
    }
  }

  PlainNode plain_node(const kube::NodeKind& kind, std::size_t number) const {
    PlainNode node{.zone = kind.zone, .labels = kind.node.labels, .room = kind.offer.room};
    node.labels["topology.kubernetes.io/zone"] = scene.scenario.cloud.zones[kind.zone];
    node.labels[kHostnameLabel] = std::to_string(number);
    node.has_taint = std::ranges::any_of(kind.node.taints, [](const Taint& taint) {
      return taint.effect != TaintEffect::kPreferNoSchedule;
    });
    return node;
  }

  PlainNodes plain_nodes() const {
    const kube::Nodes& nodes = cluster().nodes;
    PlainNodes all;
    for (const kube::NodeId id : nodes.ids()) {
      if (!nodes[id].has_registered) continue;
      PlainNode& node = all.emplace_back(plain_node(nodes.kind_of(id), all.size()));
      node.id = id;
      node.takes_pods = nodes[id].is_ready && !nodes[id].is_cordoned;
      for (const kube::PodName pod : nodes[id].pods) node.live.push_back(pod.workload);
      for (const kube::PodName pod : nodes[id].stopping) node.stopping.push_back(pod.workload);
    }
    for (const kube::KindId kind : nodes.lost())
      all.push_back(plain_node(nodes.kinds()[kind], all.size()));
    return all;
  }

  /// Empty if the node would take one more pod of the workload.
  std::string_view rule_against(const PlainNodes& nodes, const PlainNode& node,
                                WorkloadId id) const {
    const Workload& workload = spec(id);
    if (!node.takes_pods || !is_tolerated_by(workload, node)) return "node's taints";
    if (!is_selected_by(workload, node)) return "node affinity";
    Resources free = node.room;
    for (const auto* pods : {&node.live, &node.stopping}) {
      for (const WorkloadId pod : *pods) free = free - spec(pod).requests;
    }
    if (!free.covers(workload.requests)) return "requests";
    if (!has_spread_labels(workload, node)) return "topology keys";
    for (const SpreadConstraint& rule : workload.topology_spread) {
      if (rule.is_hard && skew_with_pod(nodes, node, id, rule) > rule.max_skew) return "spread";
    }
    for (const PlainNode& other : nodes) {
      const auto clashes = [&](WorkloadId pod) {
        return repels(id, pod, node, other) || repels(pod, id, node, other);
      };
      if (std::ranges::any_of(other.live, clashes) || std::ranges::any_of(other.stopping, clashes))
        return "anti-affinity";
    }
    return {};
  }

  int skew_with_pod(const PlainNodes& nodes, const PlainNode& chosen, WorkloadId id,
                    const SpreadConstraint& rule) const {
    const Workload& workload = spec(id);
    std::map<std::string, int> pods_in;
    for (const PlainNode& node : nodes) {
      if (!has_spread_labels(workload, node) ||
          (rule.honors_affinity && !is_selected_by(workload, node)) ||
          (rule.honors_taints && !(node.takes_pods && is_tolerated_by(workload, node))))
        continue;
      pods_in[node.labels.at(rule.key)] += count_listed(node.live, rule.workloads);
    }
    int fewest = std::ssize(pods_in) < rule.min_domains ? 0 : kReplicasMax;
    for (const auto& [domain, pods] : pods_in) fewest = std::min(fewest, pods);
    return pods_in.at(chosen.labels.at(rule.key)) + count_listed({id}, rule.workloads) - fewest;
  }

  bool repels(WorkloadId owner, WorkloadId pod, const PlainNode& one,
              const PlainNode& other) const {
    return std::ranges::any_of(spec(owner).anti_affinity, [&](const AntiAffinity& term) {
      return term.is_hard() && std::ranges::count(term.workloads, pod) > 0 &&
             one.labels.contains(term.key) && other.labels.contains(term.key) &&
             one.labels.at(term.key) == other.labels.at(term.key);
    });
  }

  std::map<std::pair<WorkloadId, int>, ZoneId> volumes_;
  /// Those whose preemptor has yet to be bound.
  std::vector<ClusterEvent> preemptions_;
};

}  // namespace

std::unique_ptr<Invariant> placement_is_lawful(const Scene& scene) {
  return std::make_unique<PlacementIsLawful>(scene);
}

}  // namespace fleetsim
