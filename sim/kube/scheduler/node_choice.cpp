#include "sim/kube/scheduler/node_choice.h"

#include <algorithm>
#include <cmath>

#include "sim/base/limits.h"

namespace fleetsim::kube {
namespace {

/// Like the real scheduler in a large cluster, this scores only a sample of the nodes (POD-6).
constexpr int kScoredOfEachKind = 12;
/// The default profile weighs spread and affinity twice as much as free resources.
constexpr int kScoreMax = 100;
constexpr int kTopologyWeight = 2;

/// A node that may take the pod.
struct Candidate {
  bool is_last_resort = false;
  Nodes::Rank rank;
  const Host* host = nullptr;
  /// The raw scores, of which lower is better. A node that lacks a spread's label has none.
  std::optional<double> crowding;
  std::int64_t aversion = 0;
};
using Candidates = boost::container::small_vector<Candidate, 96>;

/// The soft rules of one workload that tell the nodes of a kind apart.
class HostPreferences {
 public:
  HostPreferences(const Nodes& nodes, const WorkloadRules& rules) : nodes_(nodes) {
    for (const SpreadRule& rule : rules.soft_spread) {
      if (rule.key == KeyId::kHostname) sets_.push_back(rule.counted);
    }
    for (const AntiAffinityRule& rule : rules.soft_anti_affinity) {
      if (rule.key == KeyId::kHostname) sets_.push_back(rule.counted);
    }
  }

  /// No later node of its kind can score higher than one that has none of those pods.
  bool is_ideal(const Host& host) const {
    return std::ranges::all_of(sets_, [&](PodSetId set) { return host.count(set) == 0; });
  }
  bool is_indifferent() const { return sets_.empty(); }
  /// Whether the kind has so few of those pods that some node must have none.
  bool has_ideal(KindId kind) const {
    int pods = 0;
    for (const PodSetId set : sets_)
      pods += nodes_.counts().pods(kind, Host::State::kSchedulable, set);
    return pods < nodes_.counts().hosts(kind, Host::State::kSchedulable);
  }

 private:
  const Nodes& nodes_;
  boost::container::small_vector<PodSetId, 4> sets_;
};

/// The nodes of each kind that could win, in the order of their rank.
Candidates find_candidates(const Nodes& nodes, const PendingPod& pod) {
  const Resources& requests = nodes.spec().workloads[pod.workload].requests;
  const PodFilter filter(nodes, nodes.counts(), pod);
  const HostPreferences preferences(nodes, nodes.rules().of(pod.workload));
  const int sample = preferences.is_indifferent() ? 1 : kScoredOfEachKind;
  Candidates candidates;
  for (const KindId kind : nodes.kinds().ids()) {
    const NodeOffer& offer = nodes.kinds()[kind].offer;
    if (!offer.suits(nodes.spec(), pod.workload) || !filter.admits(kind)) continue;
    int taken = 0;
    bool seeks_ideal = !preferences.is_indifferent() && preferences.has_ideal(kind);
    for (const Nodes::Rank& rank : nodes.ranked(kind)) {
      const KubeNode& node = nodes[rank.id];
      if (!(offer.room - node.used).covers(requests) || !filter.admits(node.host)) continue;
      const bool is_sought = seeks_ideal && preferences.is_ideal(node.host);
      if (taken < sample || is_sought)
        candidates.push_back({offer.fits[pod.workload].is_last_resort, rank, &node.host});
      seeks_ideal = seeks_ideal && !is_sought;
      if (++taken >= sample && !seeks_ideal) break;
    }
  }
  return candidates;
}

/// POD-3: each pod in the node's domain counts for more where there are more domains to choose
/// from.
void add_crowding(const Nodes& nodes, WorkloadId workload, Candidates& candidates) {
  const std::vector<SpreadRule>& rules = nodes.rules().of(workload).soft_spread;
  for (Candidate& each : candidates) {
    if (has_every_key(nodes.kinds()[each.host->kind], rules)) each.crowding = 0;
  }
  for (const SpreadRule& rule : rules) {
    const bool is_by_host = rule.key == KeyId::kHostname;
    const PerDomain pods =
        is_by_host ? PerDomain() : count_domains(nodes, nodes.counts(), workload, rule, rules).pods;
    const auto domain_of = [&](const Candidate& each) {
      return present(nodes.kinds()[each.host->kind].domains[rule.key]);
    };
    PerDomain offered(pods.size());
    int domains = 0;
    for (const Candidate& each : candidates) {
      if (each.crowding && (is_by_host || offered[domain_of(each)]++ == 0)) ++domains;
    }
    const double weight = std::log(domains + 2);
    for (Candidate& each : candidates) {
      if (!each.crowding) continue;
      const int count = is_by_host ? each.host->count(rule.counted) : pods[domain_of(each)];
      *each.crowding += count * weight + rule.spec->max_skew - 1;
    }
  }
}

void add_aversion(const Nodes& nodes, WorkloadId workload, Candidates& candidates) {
  for (const AntiAffinityRule& rule : nodes.rules().of(workload).soft_anti_affinity) {
    const bool is_by_host = rule.key == KeyId::kHostname;
    const PerDomain pods = is_by_host ? PerDomain() : count_domains(nodes, nodes.counts(), rule);
    for (Candidate& each : candidates) {
      const std::optional<std::size_t>& domain = nodes.kinds()[each.host->kind].domains[rule.key];
      const int in_domain = domain && !is_by_host ? pods[*domain] : 0;
      each.aversion +=
          std::int64_t{rule.weight} * (is_by_host ? each.host->count(rule.counted) : in_domain);
    }
  }
}

/// The lowest and the highest of a raw score.
struct ScoreRange {
  void add(std::int64_t score) {
    lowest = std::min(lowest, score);
    highest = std::max(highest, score);
  }

  std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
  std::int64_t highest = 0;
};

/// Scales the raw scores as the scheduler's plugins do, and adds them to that for free resources.
NodeId highest_scoring(const Candidates& candidates) {
  // Scores are never negative, so this rounds them.
  const auto rounded = [](double score) { return static_cast<std::int64_t>(2 * score + 1) / 2; };
  ScoreRange crowding;
  ScoreRange aversion;
  for (const Candidate& each : candidates) {
    if (each.crowding) crowding.add(rounded(*each.crowding));
    aversion.add(each.aversion);
  }
  const auto score_of = [&](const Candidate& each) {
    std::int64_t score = 0;
    if (each.crowding) {
      score = crowding.highest == 0
                  ? kScoreMax
                  : kScoreMax * (crowding.highest + crowding.lowest - rounded(*each.crowding)) /
                        crowding.highest;
    }
    if (aversion.highest > aversion.lowest)
      score +=
          kScoreMax * (aversion.highest - each.aversion) / (aversion.highest - aversion.lowest);
    return static_cast<double>(kTopologyWeight * score) - kScoreMax * each.rank.load / 2;
  };
  std::optional<std::tuple<bool, double, Nodes::Rank>> best;
  for (const Candidate& each : candidates) {
    const std::tuple standing{each.is_last_resort, -score_of(each), each.rank};
    if (!best || standing < *best) best = standing;
  }
  return std::get<Nodes::Rank>(present(best)).id;
}

}  // namespace

std::optional<NodeId> best_node_for(const Nodes& nodes, const PendingPod& pod) {
  Candidates candidates = find_candidates(nodes, pod);
  if (candidates.empty()) return std::nullopt;
  if (!nodes.rules().of(pod.workload).has_soft()) {
    return std::ranges::min(
               candidates, {},
               [](const Candidate& each) { return std::pair(each.is_last_resort, each.rank); })
        .rank.id;
  }
  add_crowding(nodes, pod.workload, candidates);
  add_aversion(nodes, pod.workload, candidates);
  return highest_scoring(candidates);
}

ClusterReason rule_in_the_way(const Nodes& nodes, const PendingPod& pod) {
  if (!is_constrained(nodes, pod)) return ClusterReason::kNone;
  const PodFilter filter(nodes, nodes.counts(), pod);
  for (const KindId id : nodes.kinds().ids()) {
    const NodeKind& kind = nodes.kinds()[id];
    if (!kind.offer.takes(pod.workload) || pod.zone.value_or(kind.zone) != kind.zone) continue;
    for (const Nodes::Rank& rank : nodes.ranked(id)) {
      if (nodes.free_on(rank.id).covers(nodes.spec().workloads[pod.workload].requests))
        return filter.rule_against(nodes[rank.id].host);
    }
  }
  return pod.zone ? ClusterReason::kVolumeZone : ClusterReason::kNone;
}

std::map<ClusterReason, int> refusals_of(const Nodes& nodes, const PendingPod& pod) {
  using enum ClusterReason;
  const PodFilter filter(nodes, nodes.counts(), pod);
  const auto refusal_of = [&](NodeId id) {
    const KubeNode& node = nodes[id];
    if (!node.takes_pods()) return node.is_cordoned ? kDrained : kNodeNotReady;
    if (!nodes.kind_of(id).offer.takes(pod.workload)) return kNoMatch;
    // Unlike the scheduler, this names a rule before a lack of room, since room would not help.
    if (!filter.admits(node.host)) return filter.rule_against(node.host);
    return nodes.free_on(id).covers(nodes.spec().workloads[pod.workload].requests) ? kNone
                                                                                   : kNoRoom;
  };
  std::map<ClusterReason, int> refusals;
  for (const NodeId id : nodes.ids()) {
    if (nodes[id].has_registered) ++refusals[refusal_of(id)];
  }
  if (!nodes.lost().empty()) refusals[kNodeNotReady] += static_cast<int>(nodes.lost().size());
  return refusals;
}

}  // namespace fleetsim::kube
