#include "sim/run/story.h"

#include <fmt/core.h>

#include "sim/base/check.h"
#include "sim/base/text/text.h"
#include "sim/observe/story/causes.h"

namespace fleetsim::run {

using observe::Origin;
using observe::RejectedRequest;
using observe::Sentence;

namespace {

/// Each load that is followed costs time after every instant. With more groups than this, only the
/// sum of their loads is followed.
constexpr std::size_t kLoadsFollowedMax = 16;
constexpr std::size_t kRejectionsToldMax = 6;

/// Keeps a few: first the scheduled tasks, then the requests that were repeated most often.
void keep_most_telling(std::vector<RejectedRequest>& requests) {
  std::ranges::stable_sort(requests, std::greater(), [](const RejectedRequest& request) {
    return std::pair(request.is_task(), request.times);
  });
  requests.resize(std::min(requests.size(), kRejectionsToldMax));
  std::ranges::stable_sort(requests, {}, &RejectedRequest::first);
}

bool has_policies(const GroupSpec& group) {
  return !group.rules.empty() || !group.scheduled_tasks.empty() || group.custom_policy;
}

const Selector* dropped_requests_in(const Expression& condition) {
  const auto found = std::ranges::find_if(condition.terms, [](const Term& term) {
    return term.operation == Operation::kSelector && term.selector.metric == Metric::kUnserved;
  });
  return found == condition.terms.end() ? nullptr : &found->selector;
}

}  // namespace

StoryTeller::StoryTeller(Simulation& simulation)
    : simulation_(simulation),
      moments_(simulation.world().scenario),
      rejected_(simulation.world().scenario),
      capacity_(simulation.add_sparkline({Metric::kCapacity}, Story::kChartColumns)),
      shortfall_(simulation.add_sparkline({Metric::kShortfall}, Story::kChartColumns, 0)) {
  simulation.add_observer(moments_);
  const ScenarioSpec& scenario = simulation.world().scenario;
  if (std::ranges::any_of(scenario.groups, has_policies))
    simulation.add_observer(rejected_, Interest::kNotable);

  if (!scenario.has_load()) return;
  utilization_ = &simulation.add_sparkline({Metric::kUtilization}, Story::kChartColumns, 100);
  std::vector<std::optional<GroupId>> loaded;
  for (const GroupId group : scenario.groups.ids()) {
    if (scenario.groups[group].load) loaded.emplace_back(group);
  }
  if (loaded.size() > kLoadsFollowedMax) loaded.assign(1, std::nullopt);
  for (const std::optional<GroupId> group : loaded) {
    const auto of_group = [&](Metric metric) {
      return group ? Selector{metric}.with(Label::kGroup, *group) : Selector{metric};
    };
    loads_.push_back({group,
                      &simulation.add_watch<observe::SpikeWatch>(
                          of_group(Metric::kDemand), [this] { moments_.start_afresh(); }),
                      &simulation.add_watch<observe::OverloadWatch>(of_group(Metric::kUnserved))});
  }
}

std::vector<RejectedRequest> StoryTeller::rejections_that_matter(const Outcome& outcome) const {
  const ScenarioSpec& scenario = simulation_.world().scenario;
  std::vector<RejectedRequest> blamed;
  for (std::size_t expectation_index = 0; expectation_index < outcome.verdicts.size();
       ++expectation_index) {
    if (outcome.verdicts[expectation_index].held) continue;
    const Origin& origin = outcome.verdicts[expectation_index].origin;
    std::ranges::copy(rejected_.bearing_on(scenario.expectations[expectation_index].condition,
                                           origin.at, origin.until),
                      std::back_inserter(blamed));
  }
  const auto leads_to_drops = [&](const RejectedRequest& request) {
    return std::ranges::any_of(loads_, [&](const Load& load) {
      return load.group.value_or(request.policy.group) == request.policy.group &&
             std::ranges::any_of(load.unserved->overloads(),
                                 [&](const observe::Overload& overload) {
                                   return request.direction.more &&
                                          request.leads_into(overload.from, overload.until);
                                 });
    });
  };
  // A busy group rejects its rules' requests all day, mostly without harm, so those are left out.
  std::vector<RejectedRequest> requests = rejected_.all();
  std::erase_if(requests, [&](const RejectedRequest& request) {
    const bool is_blamed = std::ranges::any_of(blamed, [&](const RejectedRequest& other) {
      return other.first == request.first && other.policy.group == request.policy.group;
    });
    return !request.is_task() && !is_refusal(request.refusal, Refusal::Kind::kSuspended) &&
           !is_blamed && !leads_to_drops(request);
  });
  keep_most_telling(requests);
  return requests;
}

Story StoryTeller::story(const Outcome& outcome) const {
  Story story{.has_more_moments = moments_.is_cut_short(),
              .capacity = capacity_.columns(),
              .shortfall = shortfall_.columns(),
              .lowest_capacity = capacity_.lowest(),
              .lowest_at = capacity_.lowest_at(),
              .time_short = shortfall_.time_above(),
              .failed = moments_.failed(),
              .failed_to_launch = moments_.failed_to_launch()};
  if (utilization_ != nullptr) {
    story.utilization = utilization_->columns();
    story.time_overloaded = utilization_->time_above();
  }
  const observe::Narrator narrator(simulation_.world().scenario,
                                   simulation_.world().journal.profiles());
  // The sort is stable, so within one instant the order below stays, which is causes before
  // effects.
  for (const Load& load : loads_) {
    for (const observe::Spike& spike : load.demand->spikes())
      story.moments.push_back(narrator.tell(spike, load.group));
  }
  for (const observe::Moment& moment : moments_.moments())
    story.moments.push_back(narrator.tell(moment));
  for (const RejectedRequest& request : rejections_that_matter(outcome))
    story.moments.push_back(narrator.tell(request));
  for (const Load& load : loads_) {
    for (const observe::Overload& overload : load.unserved->overloads())
      story.moments.push_back(narrator.tell(overload, load.group));
  }
  std::ranges::stable_sort(story.moments, {}, &Sentence::at);
  return story;
}

ScenarioSpec cut_at(const ScenarioSpec& scenario, Time end) {
  ScenarioSpec part = scenario;
  part.duration = end;
  part.expectations.clear();
  part.extra_metrics.clear();
  return part;
}

Focus focus_of(const ScenarioSpec& scenario, const RunId& id, const Expectation& expectation,
               const observe::Verdict& verdict, const RunOptions& options) {
  Focus focus{verdict.origin};
  const Selector* unserved = dropped_requests_in(expectation.condition);
  if (unserved == nullptr && std::ranges::none_of(scenario.groups, has_policies)) return focus;

  const ScenarioSpec part =
      cut_at(scenario, unserved != nullptr ? verdict.at : verdict.origin.until);
  Simulation simulation(part, id, options);
  observe::RejectedRequests rejected(part);
  simulation.add_observer(rejected, Interest::kNotable);
  double fastest = 0;
  // Of the stretches in which requests were dropped without a break, `worst` is the one that had
  // the fastest rate, and `dropping_since` is the start of the present one.
  Origin worst = verdict.origin;
  std::optional<Time> dropping_since;
  if (unserved != nullptr) {
    simulation.sample_into([&, line = &simulation.track(*unserved).line()](Time now, auto) {
      const Time time = std::max(now, expectation.from);
      if (dropping_since == worst.at) worst.until = time;
      dropping_since =
          line->slope > 0 ? std::optional(dropping_since.value_or(time)) : std::nullopt;
      if (now > expectation.from && line->slope <= fastest) return;
      fastest = line->slope;
      focus.origin = dropping_since ? Origin{time, time, line->cause} : verdict.origin;
      worst = dropping_since ? Origin{*dropping_since, time} : verdict.origin;
    });
  }
  simulation.run();
  focus.rejected = rejected.bearing_on(expectation.condition, worst.at, worst.until);
  keep_most_telling(focus.rejected);
  return focus;
}

std::vector<Sentence> explain(const ScenarioSpec& scenario, const RunId& id,
                              const Expectation& expectation, const observe::Verdict& verdict,
                              const RunOptions& options) {
  const auto [origin, rejected] = focus_of(scenario, id, expectation, verdict, options);
  const ScenarioSpec part = cut_at(scenario, origin.until);
  Simulation simulation(part, id, options);
  observe::CauseRecorder recorder;
  observe::Effects effects{origin.cause};
  recorder.pin(effects[0]);
  simulation.add_observer(recorder);
  const Selector* read = dropped_requests_in(expectation.condition);
  const Selector unserved = read != nullptr ? *read : Selector{Metric::kUnserved};
  const observe::Line& dropped = simulation.track(unserved).line();
  const observe::Line& demand = simulation.track({Metric::kDemand, unserved.labels}).line();
  simulation.run();

  if (recorder.last_setback() > effects[0]) effects.push_back(recorder.last_setback());
  const observe::Narrator narrator(part, simulation.world().journal.profiles());
  const std::vector<observe::Chain> chains = recorder.chains({&effects, 1});
  std::vector<Sentence> sentences;
  for (const observe::Link& link : chains[0]) sentences.push_back(observe::tell(narrator, link));
  for (const RejectedRequest& request : rejected) sentences.push_back(narrator.tell(request));
  if (read != nullptr && dropped.slope > 0) {
    sentences.push_back(
        {origin.until,
         fmt::format("demand is {} requests a second, of which {} are dropped",
                     format_number(demand.value),
                     format_number(dropped.slope * static_cast<double>(kSecond.count())))});
  }
  std::ranges::stable_sort(sentences, {}, &Sentence::at);
  return sentences;
}

}  // namespace fleetsim::run
