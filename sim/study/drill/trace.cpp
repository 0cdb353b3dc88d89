#include "sim/study/drill/trace.h"

#include <algorithm>

#include "sim/run/explain/citations/citation_rules.h"
#include "sim/study/drill/faults.h"

namespace fleetsim::study {
namespace {

class LevelRecorder final : public observe::Watch {
 public:
  LevelRecorder(const Selector& level, observe::Metrics& metrics, LevelHistory* history)
      : observe::Watch(Expression::of(level, ""), metrics, Time{}, kNever),
        steps_(history->steps) {}

 private:
  void observe() override {
    const std::pair step{evaluator().now(), evaluator().value(TermId{})};
    if (!steps_.empty() && steps_.back().first == step.first) steps_.pop_back();
    if (steps_.empty() || steps_.back().second != step.second) steps_.push_back(step);
  }

  std::vector<std::pair<Time, double>>& steps_;
};

/// Keeps the last drain that was stuck, or launch that failed, in a group's refresh.
class ObstacleRecorder final : public Observer {
 public:
  explicit ObstacleRecorder(GroupId group) : group_(group) {}

  void on_event(const Event& event, const Profiles& profiles) override {
    const auto* cluster = std::get_if<ClusterEvent>(&event.body);
    const auto* launch = std::get_if<LaunchFailed>(&event.body);
    const bool is_stuck = cluster != nullptr && cluster->kind == ClusterEvent::Kind::kDrainStuck &&
                          cluster->pool == group_;
    const bool has_failed = launch != nullptr && launch->reason == Reason::kRefresh &&
                            profiles[launch->profile].group == group_;
    if (is_stuck || has_failed) last = event;
  }

  std::optional<Event> last;

 private:
  GroupId group_;
};

GroupTrace trace_job(Trial& trial, std::size_t job, GroupId group, const run::RunOptions& options) {
  const ScenarioSpec& scenario = *trial.scenario;
  GroupTrace trace{.end = scenario.duration};
  run::Simulation simulation(scenario, trial.id_of(job), options);
  const Selector capacity = Selector{Metric::kCapacity}.with(Label::kGroup, group);
  record_level(simulation, capacity, trace.capacity);
  record_level(simulation, capacity.with(Label::kMarket, Market::kSpot), trace.spot_capacity);
  record_level(simulation, Selector{Metric::kDesired}.with(Label::kGroup, group), trace.desired);
  record_level(simulation, Selector{Metric::kPending}.with(Label::kGroup, group), trace.starting);
  if (scenario.groups[group].node_pool)
    record_level(simulation, Selector{Metric::kPodsPending}, trace.pods_pending);
  ObstacleRecorder obstacles(group);
  simulation.add_observer(obstacles);

  for (const observe::RefreshRecord& refresh :
       trial.outcomes[job].emplace(simulation.run()).refreshes) {
    if (refresh.group == scenario.groups[group].name) trace.refresh = refresh;
  }
  if (obstacles.last) {
    trace.refresh_obstacle = observe::Narrator(scenario, simulation.world().journal.profiles())
                                 .tell(*obstacles.last)
                                 .text;
  } else if (const auto failure =
                 scenario.provider->citations.of_failed_refresh(*simulation.controllers()[group])) {
    trace.refresh_obstacle = failure->text;
  }
  const fleet::Group& played = simulation.group(group);
  const Configuration* first = launch_source_of(scenario, group);
  const std::optional<fleet::LaunchSourceId> last = played.active_source();
  if (!trace.refresh || !last || first == nullptr || played.spec.node_pool) return trace;
  trace.launches_new_image = played.sources[*last].configuration.image != first->image;
  trace.serves_old_image =
      std::ranges::any_of(played.fleet.oldest_first(), [&](fleet::MemberId id) {
        return is_serving(played.fleet[id].state) &&
               played.fleet.cohort_of(id).labels.image == first->image;
      });
  return trace;
}

}  // namespace

double LevelHistory::at(Time time) const {
  const auto later = std::ranges::upper_bound(steps, time, {}, &std::pair<Time, double>::first);
  return later == steps.begin() ? 0 : later[-1].second;
}

void record_level(run::Simulation& simulation, const Selector& level, LevelHistory& history) {
  simulation.add_watch<LevelRecorder>(level, &history);
}

std::vector<Time> changes_of(std::vector<Time> times,
                             std::initializer_list<const LevelHistory*> levels) {
  const Time from = times[0];
  for (const LevelHistory* level : levels) {
    for (const auto& [time, value] : level->steps) times.push_back(std::max(from, time));
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

std::vector<GroupTrace> trace_group(Trial& trial, GroupId group, const Runner& runner) {
  trial.outcomes.resize(trial.job_count());
  std::vector<GroupTrace> traces(trial.job_count());
  runner.in_parallel(traces.size(), [&](std::size_t job) {
    traces[job] = trace_job(trial, job, group, runner.run_options());
  });
  if (runner.was_interrupted()) throw run::Interrupted();
  return traces;
}

}  // namespace fleetsim::study
