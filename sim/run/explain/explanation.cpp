#include "sim/run/explain/explanation.h"

#include <fmt/core.h>

#include "sim/run/explain/citations/citation_rules.h"
#include "sim/run/explain/cluster/cluster_questions.h"
#include "sim/run/explain/cluster/pending_pods.h"
#include "sim/run/explain/cluster/workload_load.h"
#include "sim/run/explain/demand_rise.h"
#include "sim/run/explain/group_questions.h"
#include "sim/run/explain/instance_history.h"
#include "sim/run/explain/verdict_causes.h"
#include "sim/run/story.h"

namespace fleetsim::run {
namespace {

/// The run as far as one moment, stopped there to be examined.
class PausedReplay {
 public:
  PausedReplay(const Replay& replay, Time time)
      : replay_(replay),
        scenario_(cut_at(replay.scenario, time)),
        simulation_(scenario_, replay.id, replay.options),
        recent_(scenario_),
        rejected_(scenario_) {
    simulation_.add_observer(rejected_, Interest::kNotable);
    simulation_.add_observer(causes);
    simulation_.add_observer(recent_);
  }

  /// Call it before `play`.
  const DemandRise& follow_demand(const Expression& condition) {
    return demand_.emplace(simulation_, condition);
  }

  Outcome play() { return simulation_.run(); }
  GroupSnapshot snapshot(GroupId group) const {
    return {*simulation_.controllers()[group], recent_.of(group), simulation_.traffic(group)};
  }
  void add_holdups(GroupId group, Topics topics, std::vector<Query>& queries) const {
    for (Query& query : holdups_of(snapshot(group), topics)) queries.push_back(std::move(query));
    if (!scenario_.groups[group].node_pool) return;
    const kube::Cluster& cluster = present(simulation_.cluster());
    if (topics.refresh) add(why_rollout_waits(cluster, group, recent_.of(group)), queries);
    if (topics.surplus) add(why_nodes_stay(cluster.state(), group, recent_.of(group)), queries);
  }
  void add_workload(WorkloadId id, bool only_trouble, std::vector<Query>& queries) const {
    const kube::Cluster& cluster = present(simulation_.cluster());
    add(how_workload_serves(cluster, id, only_trouble), queries);
    add(why_pods_wait(cluster.state(), id), queries);
  }

  const observe::RejectedRequests& rejected() const { return rejected_; }
  void add_rejections(std::span<const observe::RejectedRequest> requests, Account& account) const {
    const observe::Narrator narrator(scenario_, simulation_.world().journal.profiles());
    for (const observe::RejectedRequest& request : requests) {
      const GroupId group = request.policy.group;
      account.reasons.push_back(
          {request.first,
           fmt::format("at {}, {}", format_duration(request.first), narrator.tell(request).text),
           scenario_.provider->citations.of_rejection(*simulation_.controllers()[group], request)});
    }
  }

  /// Each step is told once, under the first question that it bears on.
  std::vector<Account> close(std::vector<Query> queries) const {
    for (Query& query : queries) query.continues = true;
    return answer(replay_, causes, std::move(queries));
  }

  observe::CauseRecorder causes;

 private:
  static void add(std::optional<Query> query, std::vector<Query>& queries) {
    if (query) queries.push_back(std::move(*query));
  }

  const Replay& replay_;
  ScenarioSpec scenario_;
  Simulation simulation_;
  RecentEventsRecorder recent_;
  observe::RejectedRequests rejected_;
  std::optional<DemandRise> demand_;
};

Topics topics_of(const Expression& condition) {
  return {.load = condition.reads([](const Selector& read) { return is_about_load(read.metric); }),
          .any_latency =
              condition.reads([](const Selector& read) { return is_about_queues(read.metric); }),
          .jobs = condition.reads([](const Selector& read) { return is_about_jobs(read.metric); }),
          .refresh = condition.reads([](const Selector& read) {
            return name_of(read.metric).starts_with("refresh") ||
                   read.labels[index_of(Label::kImage)] || read.labels[index_of(Label::kRefreshed)];
          }),
          .zones = condition.reads([](const Selector& read) {
            return read.metric == Metric::kZoneSkew || read.labels[index_of(Label::kZone)];
          }),
          .surplus = condition.reads(
              [](const Selector& read) { return is_about_instances(read.metric); })};
}

}  // namespace

std::vector<Account> explain_instance(const Replay& replay, const std::string& name) {
  Simulation simulation(replay.scenario, replay.id, replay.options);
  observe::CauseRecorder causes;
  InstanceHistoryRecorder histories(causes, [&](GroupId group, InstanceName instance) {
    return replay.scenario.groups[group].instance_name(instance) == name;
  });
  simulation.add_observer(causes);
  simulation.add_observer(histories);
  simulation.run();
  std::vector<Query> queries;
  for (const InstanceHistory& life : histories.lives()) ask_about(life, replay.scenario, queries);
  return answer(replay, causes, std::move(queries));
}

std::vector<Account> explain_moment(const Replay& replay, Time time) {
  PausedReplay paused(replay, time);
  paused.play();
  std::vector<Query> queries;
  for (const GroupId group : replay.scenario.groups.ids()) {
    const std::size_t first = queries.size();
    queries.push_back(standing_of(paused.snapshot(group)));
    paused.add_rejections(paused.rejected().standing(group, time), queries.back().account);
    paused.add_holdups(group, {}, queries);
    if (queries.size() > first + 1) {
      queries[first].effects.clear();  // The holdups tell the same story, with a point to it.
    } else {
      queries[first].account.reasons.push_back(
          {time, "it is not short or overloaded, its zones are even, and no refresh is open"});
    }
  }
  for (const WorkloadId id : replay.scenario.cluster.workloads.ids())
    paused.add_workload(id, /*only_trouble=*/false, queries);
  return paused.close(std::move(queries));
}

std::vector<Account> explain_holdups(const Replay& replay, Time time) {
  PausedReplay paused(replay, time);
  paused.play();
  std::vector<Query> queries;
  for (const GroupId group : replay.scenario.groups.ids()) paused.add_holdups(group, {}, queries);
  for (const WorkloadId id : replay.scenario.cluster.workloads.ids())
    paused.add_workload(id, /*only_trouble=*/true, queries);
  return paused.close(std::move(queries));
}

std::vector<Account> explain_verdict(const Replay& replay, std::size_t expectation_index,
                                     const observe::Verdict& verdict) {
  const Expectation& expectation = replay.scenario.expectations[expectation_index];
  const auto [origin, rejected] =
      focus_of(replay.scenario, replay.id, expectation, verdict, replay.options);
  // A stretch is over at its end, and has barely begun at its start.
  const Time middle = std::max(origin.at, round_down((origin.at + origin.until) / 2, kSecond));
  PausedReplay paused(replay, middle);
  paused.causes.pin(origin.cause);
  const DemandRise& demand = paused.follow_demand(expectation.condition);
  const Outcome outcome = paused.play();

  Query root{{fmt::format("Why did `{}` {}?",
                          expectation.name.empty() ? expectation.text : expectation.name,
                          verdict.held ? "come as close as it did" : "fail")},
             {origin.cause}};
  paused.add_rejections(rejected, root.account);
  if (std::optional<std::string> rise = demand.tell(); rise && origin.cause == kNoEvent)
    root.account.reasons.push_back({middle, std::move(*rise)});
  for (const observe::Sentence& alert :
       spent_alerts(replay.scenario, expectation.condition, outcome))
    root.account.reasons.push_back(
        {alert.at, fmt::format("at {}, {}", format_duration(alert.at), alert.text)});
  if (origin.until > origin.at) {
    root.account.reasons.push_back(
        {middle, fmt::format("its longest stretch lasts from {} to {}", format_duration(origin.at),
                             format_duration(origin.until))});
  } else if (origin.cause == kNoEvent && root.account.reasons.empty()) {
    root.account.reasons.push_back(
        {middle, "no single event is to blame: it follows from the time, the load or the prices"});
  }
  std::vector<Query> queries{std::move(root)};
  const Expression& condition = expectation.condition;
  for (const WorkloadId id : replay.scenario.cluster.workloads.ids()) {
    const bool reads_load =
        replay.scenario.cluster.workloads[id].load && condition.reads([&](const Selector& read) {
          return is_about_load(read.metric) && read.admits(id);
        });
    const bool reads_pods = condition.reads(
        [&](const Selector& read) { return is_about_pods(read.metric) && read.admits(id); });
    if (reads_load || reads_pods) paused.add_workload(id, /*only_trouble=*/false, queries);
  }
  for (const GroupId group : replay.scenario.groups.ids()) {
    if (condition.reads([&](const Selector& read) { return read.admits(Label::kGroup, group); }))
      paused.add_holdups(group, topics_of(condition), queries);
  }
  return paused.close(std::move(queries));
}

}  // namespace fleetsim::run
