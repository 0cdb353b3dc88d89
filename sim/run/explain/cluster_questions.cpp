#include "sim/run/explain/cluster_questions.h"

#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/observe/story/cluster_words.h"

namespace fleetsim {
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

void cite_pool(Citations& cited, const NodePool& pool, const ClusterEvent& event) {
  const auto add = [&](std::string_view field, const std::string& value) {
    cited.push_back(fmt::format("node_pools.{}.{}={}", pool.state().spec.name, field, value));
  };
  const std::optional<SizeRange>& range = pool.settings.autoscaling;
  if (event.why == ClusterReason::kAtMaxSize && range && pool.size() >= range->max)
    add("scaling_config.max_size", std::to_string(range->max));
  if (event.why == ClusterReason::kAtMinSize && range)
    add("scaling_config.min_size", std::to_string(range->min));
  if (event.why == ClusterReason::kNoRoom && !range)
    add("desired_size", std::to_string(pool.size()));
  const std::optional<int>& parallelism = pool.settings.rolling.max_parallelism;
  if (event.kind == ClusterEvent::Kind::kBatch && parallelism)
    add("rolling_policy.max_parallelism", std::to_string(*parallelism));
  if (event.kind == ClusterEvent::Kind::kRepairBegan) add("management.auto_repair", "true");
}

void cite_autoscaler(Citations& cited, const AutoscalerSpec& spec, const ClusterEvent& event) {
  const auto add = [&](std::string_view field, std::string_view value) {
    cited.push_back(fmt::format("autoscaler.{}={}", field, value));
  };
  if (event.why == ClusterReason::kAwaitingScan)
    add("scan_interval", format_duration(spec.scan_interval));
  if (event.why == ClusterReason::kNotFromZero) add("scale_up_from_zero", "false");
  if (event.why == ClusterReason::kScaleDownOff) add("scale_down_enabled", "false");
  if (event.why == ClusterReason::kSystemPod) add("skip_nodes_with_system_pods", "true");
  if (event.why == ClusterReason::kLocalStorage) add("skip_nodes_with_local_storage", "true");
  if (event.why == ClusterReason::kFewReplicas)
    add("min_replica_count", std::to_string(spec.min_replica_count));
  if (event.kind == ClusterEvent::Kind::kScaleUp) add("expander", name_of(spec.expander));
  if (event.kind == ClusterEvent::Kind::kScaleDown) {
    add("utilization_threshold", format_number(spec.threshold));
    add("unneeded_duration", format_duration(spec.wait_when_unneeded));
  }
}

void explain_batch(Query& query, const ClusterState& cluster, GroupId pool) {
  int at_work = 0;
  std::map<WorkloadId, int> held;
  for (const NodeId id : cluster.nodes.ids()) {
    const KubeNode& node = cluster.nodes[id];
    if (node.pool != pool || !node.is_claimed) continue;
    if (node.is_cordoned && !node.pods.empty()) {
      ++held[node.pods.front().workload];
    } else {
      ++at_work;
    }
  }
  for (const auto& [workload, nodes] : held) {
    query.say(fmt::format("the drain of {} waits for the disruption budget of {}",
                          count_of(nodes, "node"), cluster.pods.spec(workload).name),
              cluster_settings({.why = ClusterReason::kBudget, .workload = workload}, cluster));
  }
  if (at_work > 0) query.say(fmt::format("it is at work on {}", count_of(at_work, "node")));
  if (at_work > 0 || !held.empty()) return;
  const NodePool& rolled = cluster.pools.at(pool);
  if (rolled.state().fleet.tally().starting > 0) {
    query.say("it waits for nodes that are starting");
  } else {
    query.say("it rests between two batches",
              {fmt::format("rolling_policy.batch_interval={}",
                           rolled.settings.rolling.batch_interval / kMinute)});
  }
}

}  // namespace

Citations cluster_settings(const ClusterEvent& event, const ClusterState& cluster) {
  Citations cited;
  if (event.workload) cite_workload(cited, cluster.pods.spec(*event.workload), event.why);
  for (const auto& [id, pool] : cluster.pools) {
    if (event.pool.value_or(id) == id) cite_pool(cited, pool, event);
  }
  cite_autoscaler(cited, cluster.spec().autoscaler, event);
  return cited;
}

std::optional<Query> why_pods_wait(const ClusterState& cluster, WorkloadId workload) {
  const Pods& pods = cluster.pods;
  const int pending = pods.replicas(workload) - pods.running(workload);
  if (pending <= 0) return std::nullopt;
  const Workload& spec = pods.spec(workload);
  Query query = Query::about(fmt::format("Why {} {} of {} pending", pending == 1 ? "is" : "are",
                                         count_of(pending, "pod"), spec.name),
                             cluster.now());
  const int unplaced = pods.unplaced(workload);
  if (unplaced > 0) {
    const ClusterReason why = pods.waits_for(workload);
    query.say(fmt::format("for {} there is no node: {}", count_of(unplaced, "pod"), explain(why)),
              cluster_settings({.why = why, .workload = workload}, cluster));
  }
  int stranded = 0;
  for (const NodeId id : cluster.nodes.ids()) {
    const KubeNode& node = cluster.nodes[id];
    const auto own = std::ranges::count(node.pods, workload, &PodName::workload);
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

std::optional<Query> why_rollout_waits(const ClusterState& cluster, GroupId pool,
                                       const RecentEvents& recent) {
  if (!recent.refresh || !recent.is_rollout) return std::nullopt;
  const RefreshStatus status = std::get<RefreshChanged>(recent.refresh->body).status;
  if (!is_open(status) && status != RefreshStatus::kFailed) return std::nullopt;
  const NodePool& rolled = cluster.pools.at(pool);
  Query query =
      Query::about(fmt::format("Why {} the rollout of {} {}", is_open(status) ? "is" : "has",
                               rolled.state().spec.name, is_open(status) ? "waiting" : "failed"),
                   cluster.now());
  if (status == RefreshStatus::kFailed) {
    query.say("a drain timed out, or a node did not come back");
  } else if (status == RefreshStatus::kPaused || status == RefreshStatus::kPending) {
    Citations cited{
        fmt::format("rolling_policy.pause_policy={}", name_of(rolled.settings.rolling.pause))};
    const bool has_window = cluster.spec().window.has_value();
    if (has_window) cited.emplace_back("cluster.maintenance_window");
    query.say(fmt::format("it waits for {}{}",
                          status == RefreshStatus::kPaused ? "a `resume_refresh`"
                                                           : "another pool's rollout",
                          has_window ? ", or for the maintenance window" : ""),
              std::move(cited));
  } else {
    explain_batch(query, cluster, pool);
  }
  query.effects = {recent.refresh->id, recent.batch};
  return query;
}

std::optional<Query> why_nodes_stay(const ClusterState& cluster, GroupId pool,
                                    const RecentEvents& recent) {
  Query query =
      Query::about(fmt::format("Why does {} not shrink", cluster.pools.at(pool).state().spec.name),
                   cluster.now());
  std::set<ClusterReason> told;
  for (const NodeId id : cluster.nodes.ids()) {
    const auto kept = recent.kept_nodes.find(cluster.nodes[id].name);
    if (cluster.nodes[id].pool != pool || kept == recent.kept_nodes.end()) continue;
    if (told.insert(std::get<ClusterEvent>(kept->second.body).why).second)
      query.effects.push_back(kept->second.id);
  }
  return told.empty() ? std::nullopt : std::optional(query);
}

}  // namespace fleetsim
