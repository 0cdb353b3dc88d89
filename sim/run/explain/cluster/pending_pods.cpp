#include "sim/run/explain/cluster/pending_pods.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/base/text/text.h"
#include "sim/kube/scheduler/node_choice.h"
#include "sim/observe/story/cluster_words.h"
#include "sim/run/explain/citations/workload_citations.h"
#include "sim/run/explain/cluster/cluster_questions.h"

namespace fleetsim::run {
namespace {

using PodState = kube::Pods::Pod::State;

/// What follows "3 nodes".
std::string_view refusal_words(ClusterReason why) {
  using enum ClusterReason;
  if (why == kNodeNotReady) return "not Ready";
  if (why == kDrained) return "cordoned";
  if (why == kNoMatch) return "ruled out by selector, affinity or taints";
  if (why == kVolumeZone) return "in another zone than the volume";
  if (why == kTopologySpread) return "ruled out by topology spread";
  return why == kAntiAffinity ? "ruled out by anti-affinity" : "without room";
}

/// Says why one workload's pods do not run.
class PendingPodsQuestion {
 public:
  PendingPodsQuestion(const kube::ClusterState& cluster, WorkloadId id, int pending)
      : cluster_(cluster),
        pods_(cluster.pods),
        id_(id),
        spec_(pods_.spec(id)),
        query_(Query::about(fmt::format("Why {} {} of {} pending", pending == 1 ? "is" : "are",
                                        count_of(pending, "pod"), spec_.name),
                            cluster.now())) {}

  Query ask() {
    say_unplaced();
    say_stranded();
    say_starting();
    query_.effects.push_back(pods_.last_event(id_));
    return std::move(query_);
  }

 private:
  const std::string& zone_name(ZoneId zone) const {
    return cluster_.world.scenario.cloud.zones[zone];
  }
  std::string assumption(Assumption id) const { return cite_assumption(cluster_.world, id); }

  void say_unplaced() {
    const kube::PendingPods pending = pods_.pending(id_);
    int created = 0;
    for (const auto& [pod, count] : pending) created += count;
    if (created > 0) {
      const ClusterReason why = pods_.waits_for(id_);
      query_.say(fmt::format("for {} there is no node: {}", count_of(created, "pod"),
                             observe::explain(why)),
                 cluster_settings({.why = why, .workload = id_}, cluster_));
    }
    for (const auto& [pod, count] : pending) {
      if (kube::is_constrained(cluster_.nodes, pod)) say_refusals(pod, count);
    }
    if (const int held = pods_.unplaced(id_) - created; held > 0) {
      const ClusterReason why = pods_.why_not_created(id_);
      query_.say(fmt::format("{} {} yet to be created: {}", count_of(held, "pod"),
                             held == 1 ? "has" : "have", observe::explain(why)),
                 cite_workload(cluster_, id_, why));
    }
  }

  void say_refusals(const kube::PendingPod& pod, int count) {
    const std::map<ClusterReason, int> refusals = kube::refusals_of(cluster_.nodes, pod);
    if (refusals.empty()) return;
    std::vector<std::string> parts;
    Citations cited;
    for (const auto& [why, nodes] : refusals) {
      parts.push_back(fmt::format("{} {}", count_of(nodes, "node"), refusal_words(why)));
      std::ranges::move(cite_workload(cluster_, id_, why), std::back_inserter(cited));
    }
    const std::string whose = pod.zone ? fmt::format("for {} with a volume in zone {}, ",
                                                     count_of(count, "pod"), zone_name(*pod.zone))
                                       : "";
    query_.say(fmt::format("{}the scheduler finds {}", whose, fmt::join(parts, ", ")),
               std::move(cited));
    if (refusals.contains(ClusterReason::kTopologySpread)) say_skew();
  }

  void say_skew() {
    const kube::Nodes& nodes = cluster_.nodes;
    const std::vector<kube::SpreadRule>& rules = nodes.rules().of(id_).hard_spread;
    for (const kube::SpreadRule& rule : rules) {
      const kube::DomainCounts found = kube::count_domains(nodes, nodes.counts(), id_, rule, rules);
      const bool has_too_few = found.domains < rule.spec->min_domains && found.domains > 0;
      query_.say(fmt::format("over {} the emptiest of {} {}, so none may have more than {}",
                             rule.spec->key, count_of(found.domains, "domain"),
                             has_too_few
                                 ? "counts as having no pod, as there are fewer than min_domains"
                                 : "has " + count_of(found.fewest, "pod"),
                             found.fewest + rule.spec->max_skew));
    }
    if (nodes.lost().empty() || std::ranges::all_of(rules, [](const kube::SpreadRule& rule) {
          return rule.spec->honors_taints;
        }))
      return;
    query_.say(
        fmt::format(
            "zone {} is down, but its nodes are still registered, so it counts; ScheduleAnyway, or "
            "a node_taints_policy of Honor, would let the pods go elsewhere",
            zone_name(nodes.kinds()[nodes.lost().front()].zone)),
        {assumption(Assumption::kLostZoneKeepsNodes)});
  }

  void say_stranded() {
    const int stranded = pods_.count(id_, PodState::kNodeNotReady);
    if (stranded == 0) return;
    for (const kube::NodeId id : cluster_.nodes.ids()) {
      const kube::KubeNode& node = cluster_.nodes[id];
      if (node.is_ready || std::ranges::count(node.pods, id_, &kube::PodName::workload) == 0)
        continue;
      query_.effects.push_back(node.last_event);
      break;
    }
    query_.say(fmt::format("for {} the node is not Ready", count_of(stranded, "pod")));
  }

  void say_starting() {
    const auto preempting = std::ranges::count_if(pods_.placed(id_), [&](const auto& entry) {
      return entry.second.state == PodState::kStarting &&
             entry.second.due > cluster_.now() + spec_.startup_time;
    });
    if (preempting > 0) {
      query_.say(fmt::format("for {} others have been preempted, and have yet to stop",
                             count_of(preempting, "pod")),
                 {assumption(Assumption::kGracePeriodUsed)});
    }
    if (const auto starting = pods_.count(id_, PodState::kStarting) - preempting; starting > 0) {
      query_.say(
          fmt::format("{} {} starting", count_of(starting, "pod"), starting == 1 ? "is" : "are"),
          {workload_setting(spec_, "startup_time", format_duration(spec_.startup_time))});
    }
  }

  const kube::ClusterState& cluster_;
  const kube::Pods& pods_;
  WorkloadId id_;
  const Workload& spec_;
  Query query_;
};

}  // namespace

std::optional<Query> why_pods_wait(const kube::ClusterState& cluster, WorkloadId workload) {
  const int pending = cluster.pods.replicas(workload) - cluster.pods.running(workload);
  if (pending <= 0) return std::nullopt;
  return PendingPodsQuestion(cluster, workload, pending).ask();
}

}  // namespace fleetsim::run
