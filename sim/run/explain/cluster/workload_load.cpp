#include "sim/run/explain/cluster/workload_load.h"

#include <fmt/format.h>

#include "sim/base/text/text.h"
#include "sim/run/explain/citations/workload_citations.h"
#include "sim/run/explain/work_reasons.h"

namespace fleetsim::run {
namespace {

std::string question_about(const TrafficFlow& flow, const std::string& name) {
  if (is_overloaded(flow)) return fmt::format("Why does {} drop requests", name);
  if (flow.errors > 0) return fmt::format("Why do requests to {} fail", name);
  if (is_slow(flow)) return fmt::format("Why is the latency of {} as high as it is", name);
  return fmt::format("How does {} stand", name);
}

void say_load(const kube::ClusterState& cluster, const kube::PodTraffic& traffic, Query& query) {
  const WorkloadId id = traffic.workload();
  const Workload& spec = cluster.pods.spec(id);
  const LoadSpec& load = present(spec.load);
  const TrafficFlow& flow = traffic.flow();
  Citations throughput{workload_setting(spec, "load.per_pod", fmt::to_string(load.per_instance))};
  if (cluster.world.assume.noted()[index_of(Assumption::kPodCpuBurst)])
    throughput.push_back(cite_assumption(cluster.world, Assumption::kPodCpuBurst));
  query.say(fmt::format("demand is {} requests a second; {} of its {} run, and can take {}",
                        format_number(flow.offered), format_number(cluster.pods.running(id)),
                        count_of(cluster.pods.replicas(id), "pod"), format_number(flow.capacity)),
            std::move(throughput));
  if (flow.retries > 0.01 * flow.offered) {
    query.say(fmt::format("retries add {} a second", format_number(flow.retries)),
              {workload_setting(spec, "load.retries", fmt::to_string(load.retries))});
  }
  if (flow.errors > 0) {
    const std::optional<Duration>& given = present(load.balancer).eject_after;
    query.say(fmt::format("{} of requests fail on dead pods that the balancer has yet to eject",
                          format_percent(flow.errors / flow.offered)),
              {given ? workload_setting(spec, "load.balancer.eject_after",
                                        *given == kNever ? "never" : format_duration(*given))
                     : cite_assumption(cluster.world, Assumption::kEjectAfter)});
  }
  if (const double p99 = p99_of(flow); p99 > 0) {
    query.say(fmt::format("the p99 is {}, against {} on an idle pod", format_latency(p99),
                          format_latency(idle_p99_of(flow))),
              {workload_setting(spec, "load.service_time",
                                "mean " + format_latency(flow.service_time->mean()))});
  }
}

void say_hpa(const kube::ClusterState& cluster, WorkloadId id, const kube::Hpa& hpa,
             bool is_dropping, Query& query) {
  const Workload& spec = cluster.pods.spec(id);
  const HpaSpec& settings = present(spec.hpa);
  const auto setting = [&](std::string_view field, const auto& value) {
    return workload_setting(spec, fmt::format("hpa.{}", field), fmt::to_string(value));
  };
  const std::optional<kube::Hpa::Decision>& decision = hpa.last_decision();
  if (cluster.pods.replicas(id) == 0) {
    query.say("the HPA leaves a workload alone that has been scaled to 0",
              {workload_setting(spec, "replicas", "0")});
    return;
  }
  if (!decision) {
    query.say(spec.requests.millicores == 0
                  ? "the pods request no CPU, so the HPA does nothing"
                  : "the HPA has no pod that has run for a whole measurement, so it does nothing");
    return;
  }
  const auto& [reading, recommended, stabilized] = *decision;
  const int replicas = cluster.pods.replicas(id);
  query.say(fmt::format("the HPA last saw {}% CPU on {}, which calls for {}", reading.cpu_percent,
                        count_of(reading.ready, "ready pod"),
                        recommended == replicas ? "no change from " + count_of(replicas, "replica")
                                                : count_of(recommended, "replica")),
            {setting("target_cpu_utilization", settings.target),
             cite_assumption(cluster.world, Assumption::kPodMetricsInterval)});
  if (is_dropping && recommended >= replicas && replicas < settings.max_replicas &&
      settings.up.select != HpaRules::Select::kDisabled)
    query.say(
        "a saturated pod shows no more CPU however far demand is ahead, so the HPA catches up in "
        "steps");
  const bool rises = recommended > replicas;
  const HpaRules& rules = rises ? settings.up : settings.down;
  const std::string behavior = rises ? "behavior.scale_up" : "behavior.scale_down";
  if (recommended == replicas) {
    if (reading.cpu_percent > settings.target && cluster.pods.running(id) < replicas)
      query.say(
          "it counts the pods that are not ready as idle, so it asks for no more until they run");
  } else if (replicas == (rises ? settings.max_replicas : settings.min_replicas)) {
    query.say(fmt::format("it is at its {}", rises ? "maximum" : "minimum"),
              {setting(rises ? "max_replicas" : "min_replicas", replicas)});
  } else if (rules.select == HpaRules::Select::kDisabled) {
    query.say("it may not scale in that direction",
              {setting(behavior + ".select_policy", "Disabled")});
  } else if (rises ? stabilized <= replicas : stabilized >= replicas) {
    query.say(fmt::format("it waits until that has held for its stabilization window of {}",
                          format_duration(rules.stabilization_window)),
              {setting(behavior + ".stabilization_window_seconds",
                       rules.stabilization_window / kSecond)});
  } else if (settings.has_behavior) {
    query.say("its policies allow no larger step now",
              {fmt::format("workloads.{}.hpa.{}", spec.name, behavior)});
  } else {
    query.say("in one period it may only double the replicas, or raise them to 4",
              {setting("sync_period", format_duration(settings.sync_period))});
  }
}

}  // namespace

std::optional<Query> how_workload_serves(const kube::Cluster& cluster, WorkloadId id,
                                         bool only_trouble) {
  const kube::PodTraffic* traffic = cluster.traffic_of(id);
  if (traffic == nullptr) return std::nullopt;
  const TrafficFlow& flow = traffic->flow();
  const bool has_failures = is_overloaded(flow) || flow.errors > 0;
  if (only_trouble && !has_failures && !is_slow(flow)) return std::nullopt;
  const kube::ClusterState& state = cluster.state();
  Query query = Query::about(question_about(flow, state.pods.spec(id).name), state.now());
  say_load(state, *traffic, query);
  if (const kube::Hpa* hpa = cluster.hpa_of(id)) {
    say_hpa(state, id, *hpa, is_overloaded(flow), query);
  } else if (has_failures) {
    query.say("it has no HPA, so its replicas do not follow the load");
  }
  if (has_failures) query.effects.push_back(traffic->harm());
  return query;
}

}  // namespace fleetsim::run
