#include "sim/run/explain/cluster_questions.h"

#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/observe/story/cluster_words.h"
#include "sim/run/explain/citations/cluster_citation_rules.h"
#include "sim/run/explain/rollout_words.h"

namespace fleetsim::run {

using kube::ClusterState;

namespace {

void cite_workload(Citations& cited, const Workload& workload, ClusterReason why) {
  const auto add = [&](std::string_view field, const std::string& value) {
    cited.push_back(fmt::format("workloads.{}.{}={}", workload.name, field, value));
  };
  const auto amount = [](const Amount& given) {
    return fmt::format("{}{}", given.value, given.is_percent ? "%" : "");
  };
  if (why == ClusterReason::kBudget) {
    if (workload.max_unavailable) add("max_unavailable", amount(*workload.max_unavailable));
    if (workload.min_available) add("min_available", amount(*workload.min_available));
  } else if (why == ClusterReason::kNoMatch) {
    for (const auto& [key, value] : workload.node_selector)
      add("node_selector", fmt::format("{}:{}", key, value));
    cited.push_back(fmt::format("workloads.{}.tolerations", workload.name));
  } else if (why == ClusterReason::kTooLarge || why == ClusterReason::kNoRoom) {
    add("cpu", fmt::format("{}m", workload.requests.millicores));
    add("memory", fmt::format("{}Mi", workload.requests.bytes / kMebibyte));
    if (workload.requests.gpus > 0) add("gpu", std::to_string(workload.requests.gpus));
  } else if (why == ClusterReason::kOptedOut) {
    add("safe_to_evict", "false");
  }
}

const ClusterCitationRules& citation_rules_of(const ClusterState& cluster) {
  return present(cluster.world.provider().pool_managers).citations();
}

void cite_budget(Citations& cited, const ClusterState& cluster,
                 std::optional<WorkloadId> workload) {
  if (workload) cite_workload(cited, cluster.pods.spec(*workload), ClusterReason::kBudget);
}

}  // namespace

Citations cluster_settings(const ClusterEvent& event, const ClusterState& cluster) {
  const ClusterCitationRules& rules = citation_rules_of(cluster);
  Citations cited;
  if (event.workload) cite_workload(cited, cluster.pods.spec(*event.workload), event.why);
  for (const auto& [id, pool] : cluster.pools()) {
    if (event.pool.value_or(id) == id)
      std::ranges::move(rules.of_pool(pool, event), std::back_inserter(cited));
  }
  std::ranges::move(rules.of_autoscaler(cluster.spec().autoscaler, event),
                    std::back_inserter(cited));
  return cited;
}

std::optional<Query> why_pods_wait(const ClusterState& cluster, WorkloadId workload) {
  const kube::Pods& pods = cluster.pods;
  const int pending = pods.replicas(workload) - pods.running(workload);
  if (pending <= 0) return std::nullopt;
  const Workload& spec = pods.spec(workload);
  Query query = Query::about(fmt::format("Why {} {} of {} pending", pending == 1 ? "is" : "are",
                                         count_of(pending, "pod"), spec.name),
                             cluster.now());
  const int unplaced = pods.unplaced(workload);
  if (unplaced > 0) {
    const ClusterReason why = pods.waits_for(workload);
    query.say(fmt::format("for {} there is no node: {}", count_of(unplaced, "pod"),
                          observe::explain(why)),
              cluster_settings({.why = why, .workload = workload}, cluster));
  }
  int stranded = 0;
  for (const kube::NodeId id : cluster.nodes.ids()) {
    const kube::KubeNode& node = cluster.nodes[id];
    const auto own = std::ranges::count(node.pods, workload, &kube::PodName::workload);
    if (node.is_ready || own == 0) continue;
    if (stranded == 0) query.effects.push_back(node.last_event);
    stranded += static_cast<int>(own);
  }
  if (stranded > 0)
    query.say(fmt::format("for {} the node is not Ready", count_of(stranded, "pod")));
  if (const int starting = pending - unplaced - stranded; starting > 0) {
    query.say(
        fmt::format("{} {} starting", count_of(starting, "pod"), starting == 1 ? "is" : "are"),
        {fmt::format("workloads.{}.startup_time={}", spec.name,
                     format_duration(spec.startup_time))});
  }
  query.effects.push_back(pods.last_event(workload));
  return query;
}

std::optional<Query> why_rollout_waits(const kube::Cluster& cluster, GroupId pool,
                                       const RecentEvents& recent) {
  if (!recent.refresh || !recent.is_rollout) return std::nullopt;
  const std::vector<kube::RolloutWait> waits = cluster.manager().rollout_waits(pool);
  const std::optional<kube::RolloutFailure> failure = cluster.manager().rollout_failure(pool);
  if (waits.empty() && !failure) return std::nullopt;

  const ClusterState& state = cluster.state();
  const ScenarioSpec& scenario = state.world.scenario;
  const std::string& name = scenario.groups[pool].name;
  Query query = Query::about(waits.empty() ? fmt::format("Why has the rollout of {} failed", name)
                                           : fmt::format("Why is the rollout of {} waiting", name),
                             state.now());
  if (failure) {
    Citations cited;
    cite_budget(cited, state, failure->workload);
    query.say(rollout_failure_words(scenario, pool, *failure) +
                  (waits.empty() ? "" : "; it will end as failed"),
              std::move(cited));
  }
  for (const kube::RolloutWait& wait : waits) {
    Citations cited =
        citation_rules_of(state).of_rollout_wait(cluster.manager(), state.pool(pool), wait);
    cite_budget(cited, state, wait.workload);
    query.say(rollout_wait_words(scenario, wait), std::move(cited));
  }
  query.effects = {recent.refresh->id, recent.batch};
  return query;
}

std::optional<Query> why_nodes_stay(const ClusterState& cluster, GroupId pool,
                                    const RecentEvents& recent) {
  Query query = Query::about(
      fmt::format("Why does {} not shrink", cluster.pool(pool).group().spec.name), cluster.now());
  std::set<ClusterReason> told;
  for (const kube::NodeId id : cluster.nodes.ids()) {
    const auto kept = recent.kept_nodes.find(cluster.nodes[id].name);
    if (cluster.nodes[id].pool != pool || kept == recent.kept_nodes.end()) continue;
    if (told.insert(std::get<ClusterEvent>(kept->second.body).why).second)
      query.effects.push_back(kept->second.id);
  }
  return told.empty() ? std::nullopt : std::optional(query);
}

}  // namespace fleetsim::run
