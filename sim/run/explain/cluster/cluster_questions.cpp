#include "sim/run/explain/cluster/cluster_questions.h"

#include <fmt/core.h>

#include "sim/run/explain/citations/cluster_citation_rules.h"
#include "sim/run/explain/citations/workload_citations.h"
#include "sim/run/explain/cluster/rollout_words.h"

namespace fleetsim::run {

using kube::ClusterState;

namespace {

const ClusterCitationRules& citation_rules_of(const ClusterState& cluster) {
  return present(cluster.world.provider().pool_managers).citations();
}

void cite_drain(Citations& cited, const ClusterState& cluster, std::optional<WorkloadId> workload,
                bool is_grace_period) {
  const ClusterReason why = is_grace_period ? ClusterReason::kGracePeriod : ClusterReason::kBudget;
  if (workload)
    std::ranges::move(cite_workload(cluster, *workload, why), std::back_inserter(cited));
}

}  // namespace

Citations cluster_settings(const ClusterEvent& event, const ClusterState& cluster) {
  const ClusterCitationRules& rules = citation_rules_of(cluster);
  Citations cited;
  if (event.workload) cited = cite_workload(cluster, *event.workload, event.why);
  if (event.workload && event.constraint != event.why)
    std::ranges::move(cite_workload(cluster, *event.workload, event.constraint),
                      std::back_inserter(cited));
  for (const auto& [id, pool] : cluster.pools()) {
    if (event.pool.value_or(id) == id)
      std::ranges::move(rules.of_pool(pool, event), std::back_inserter(cited));
  }
  std::ranges::move(rules.of_autoscaler(cluster.spec().autoscaler, event),
                    std::back_inserter(cited));
  return cited;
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
    cite_drain(cited, state, failure->workload,
               failure->cause == kube::RolloutFailure::Cause::kSlowToStop);
    query.say(rollout_failure_words(scenario, pool, *failure) +
                  (waits.empty() ? "" : "; it will end as failed"),
              std::move(cited));
  }
  for (const kube::RolloutWait& wait : waits) {
    Citations cited =
        citation_rules_of(state).of_rollout_wait(cluster.manager(), state.pool(pool), wait);
    cite_drain(cited, state, wait.workload, wait.blocker == kube::RolloutBlocker::kGracePeriod);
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
