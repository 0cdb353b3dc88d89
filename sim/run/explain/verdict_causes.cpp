#include "sim/run/explain/verdict_causes.h"

#include <fmt/core.h>

#include <map>

#include "sim/base/text/text.h"
#include "sim/observe/story/causes.h"
#include "sim/run/explain/cluster/workload_load.h"
#include "sim/run/explain/work_reasons.h"
#include "sim/run/story.h"

namespace fleetsim::run {

using observe::Origin;
using observe::Sentence;

namespace {

/// What shows, moment by moment, the harm that the condition's first such total adds up.
std::vector<Selector> harm_counted_by(const Expression& condition) {
  for (const Term& term : condition.terms) {
    if (term.operation != Operation::kSelector) continue;
    using enum Metric;
    const auto& [metric, labels] = term.selector;
    if (is_any_of(metric, kUnserved, kErrors, kSlowRequests, kRetries)) return {term.selector};
    if (is_any_of(metric, kAvailability, kErrorBudgetUsed))
      return {{kUnserved, labels}, {kErrors, labels}};
    if (is_any_of(metric, kSlowJobs, kJobWaitSeconds)) {
      Selector waiting{kJobsWaiting, labels};
      waiting.labels[index_of(Label::kOver)].reset();
      return {waiting};
    }
  }
  return {};
}

/// Traces recent events to their sources, so that the many small harms of one source add up.
class HarmSources final : public Observer {
 public:
  /// A kind of event, and which entry, image or reason of that kind. Zeros stand for the demand.
  using Source = std::pair<std::uint32_t, std::uint32_t>;

  explicit HarmSources(const ScenarioSpec& scenario) : scenario_(scenario), recent_(kTraced) {}

  void on_event(const Event& event, const Profiles& profiles) override {
    latest_ = event.id;
    const std::optional<std::size_t> own = own_source(event.body, profiles);
    recent_[index_of(event.id) % kTraced] =
        own ? Source(static_cast<std::uint32_t>(event.body.index() + 1),
                     static_cast<std::uint32_t>(*own))
            : of(event.cause);
  }

  Source of(EventId id) const {
    if (id == kNoEvent || index_of(latest_) - index_of(id) >= kTraced) return {};
    return recent_[index_of(id) % kTraced];
  }

 private:
  static constexpr std::size_t kTraced = 1U << 16U;

  /// None for an event that only passes its cause's harm on.
  std::optional<std::size_t> own_source(const EventBody& body, const Profiles& profiles) const {
    if (const auto* action = std::get_if<ActionTaken>(&body)) return index_of(action->entry);
    if (const auto* crash = std::get_if<InstanceCrashed>(&body))
      return index_of(profiles[crash->profile].image);
    if (const auto* notice = std::get_if<SpotNoticed>(&body);
        notice != nullptr && notice->why != ReclaimCause::kAction) {
      return index_of(notice->why);
    }
    // A flawed image does the same harm whatever has launched it.
    const auto* change = std::get_if<InstanceChanged>(&body);
    if (change == nullptr || !is_starting(change->from)) return std::nullopt;
    const ImageId id = profiles[change->profile].image;
    const Image& image = scenario_.cloud.images[id];
    if (image.error_rate > 0 || image.broken_rate > 0 || image.slowdown > 1) return index_of(id);
    return std::nullopt;
  }

  const ScenarioSpec& scenario_;
  std::vector<Source> recent_;
  EventId latest_ = kNoEvent;
};

/// Finds the moment of the greatest harm, and the unbroken stretch of harm around it. Failed
/// requests are first added up by their source, and the moment is one of the worst source.
class WorstMoment {
 public:
  WorstMoment(Simulation& simulation, const std::vector<Selector>& harms, Time from,
              const Origin& otherwise)
      : moment(otherwise),
        stretch(otherwise),
        otherwise_(otherwise),
        from_(from),
        is_total_(is_running_total(harms[0].metric)),
        counts_errors_(harms.back().metric == Metric::kErrors),
        sources_(simulation.world().scenario) {
    if (counts_errors_) simulation.add_observer(sources_);
    for (const Selector& harm : harms) lines_.push_back(&simulation.track(harm).line());
    simulation.on_each_change([this](Time now) { sample(now); });
  }

  Origin moment;
  Origin stretch;
  /// Whether the harm then is mostly errors, against which more capacity does not help.
  bool is_errors = false;

 private:
  struct Candidate {
    double harm = 0;
    Origin moment;
    Origin stretch;
    bool is_errors = false;
    HarmSources::Source source{};
  };
  /// The requests that one source has failed: in all, and in its worst stretch.
  struct Toll {
    double total = 0;
    double most = 0;
    Candidate worst;
  };

  /// Errors are weighed by how long they last, or a dead instance's few seconds would take the
  /// blame for a bad release's hours.
  void count_failures(double failed, Time now) {
    count_ += failed;
    Toll& toll = tolls_[latest_.source];
    toll.total += failed;
    if (count_ > toll.most) {
      toll.most = count_;
      toll.worst = latest_;
    }
    if (harmful_since_ == toll.worst.stretch.at) toll.worst.stretch.until = now;
    if (toll.total > greatest_) choose(toll.worst, toll.total);
  }

  void choose(const Candidate& candidate, double weight) {
    greatest_ = weight;
    moment = candidate.moment;
    stretch = candidate.stretch;
    is_errors = candidate.is_errors;
  }

  void sample(Time now) {
    const auto harm_of = [&](const observe::Line* line) {
      return is_total_ ? line->slope : line->value;
    };
    double harm = 0;
    for (const observe::Line* line : lines_) harm += harm_of(line);
    const Time time = std::max(now, from_);
    if (counts_errors_ && harm_ > 0) count_failures(harm_ * to_seconds(time - sampled_at_), time);
    harm_ = harm;
    sampled_at_ = time;
    if (harmful_since_ == stretch.at) stretch.until = time;
    harmful_since_ = harm > 0 ? std::optional(harmful_since_.value_or(time)) : std::nullopt;
    // A stretch of errors goes on through the small steps of the demand.
    if (counts_errors_ && now > from_ && harm > latest_.harm / 2 && harm < 2 * latest_.harm) return;
    count_ = 0;
    const observe::Line* most = std::ranges::max(lines_, {}, harm_of);
    latest_ = harmful_since_ ? Candidate{harm,
                                         {time, time, most->cause},
                                         {*harmful_since_, time},
                                         counts_errors_ && most == lines_.back(),
                                         sources_.of(most->cause)}
                             : Candidate{0, otherwise_, otherwise_};
    if (!counts_errors_ && (now <= from_ || harm > greatest_)) choose(latest_, harm);
  }

  Origin otherwise_;
  Time from_;
  bool is_total_;
  bool counts_errors_;
  HarmSources sources_;
  std::map<HarmSources::Source, Toll> tolls_;
  Candidate latest_;
  /// The requests that have failed since `latest_`, and their rate at the last sample.
  double count_ = 0;
  double harm_ = 0;
  Time sampled_at_{};
  std::vector<const observe::Line*> lines_;
  double greatest_ = 0;
  std::optional<Time> harmful_since_;
};

/// How the requests or jobs that the condition reads stand at the end of this run.
void add_state_of_work(const Simulation& simulation, const Expression& condition,
                       std::vector<Sentence>& sentences) {
  const ScenarioSpec& scenario = simulation.world().scenario;
  for (const GroupId id : scenario.groups.ids()) {
    const auto reads = [&](auto is_about) {
      return condition.reads(
          [&](const Selector& read) { return is_about(read.metric) && read.admits(id); });
    };
    const WorkReasons work(*simulation.controllers()[id], simulation.traffic(id));
    std::vector<Step> reasons;
    if (reads(is_about_failures)) reasons = work.of_errors();
    const bool asks_of_latency = reads(is_about_queues);
    if (asks_of_latency) std::ranges::move(work.of_latency(), std::back_inserter(reasons));
    if (asks_of_latency || (reads(is_about_load) && work.is_overloaded()))
      std::ranges::move(work.of_uneven_load(), std::back_inserter(reasons));
    if (reads(is_about_jobs))
      std::ranges::move(work.of_waiting_jobs(), std::back_inserter(reasons));
    const std::string prefix = scenario.groups.size() > 1 ? scenario.groups[id].name + ": " : "";
    for (const Step& reason : reasons) sentences.push_back({reason.at, prefix + reason.text});
  }
  for (const WorkloadId id : scenario.cluster.workloads.ids()) {
    if (!condition.reads(
            [&](const Selector& read) { return is_about_load(read.metric) && read.admits(id); }))
      continue;
    const std::optional<Query> trouble =
        how_workload_serves(present(simulation.cluster()), id, /*only_trouble=*/true);
    if (!trouble) continue;
    for (const Step& reason : trouble->account.reasons)
      sentences.push_back({reason.at, scenario.cluster.workloads[id].name + ": " + reason.text});
  }
}

}  // namespace

std::vector<Sentence> spent_alerts(const ScenarioSpec& scenario, const Expression& condition,
                                   const Outcome& outcome) {
  std::vector<Sentence> sentences;
  if (!condition.reads([](const Selector& read) { return is_about_failures(read.metric); }))
    return sentences;
  for (const RefusedAction& refusal : outcome.refusals) {
    const auto entry = std::ranges::find(scenario.timeline, refusal.path, &TimelineEntry::path);
    if (entry == scenario.timeline.end() || !entry->when) continue;
    sentences.push_back(
        {refusal.at, fmt::format("the `{}` of {} is refused, and its `when` does not act again: {}",
                                 refusal.verb, refusal.path, refusal.reason)});
  }
  return sentences;
}

Focus focus_of(const ScenarioSpec& scenario, const RunId& id, const Expectation& expectation,
               const observe::Verdict& verdict, const RunOptions& options) {
  const std::vector<Selector> harms = harm_counted_by(expectation.condition);
  if (harms.empty() && std::ranges::none_of(scenario.groups, &GroupSpec::has_policies))
    return {verdict.origin};

  const ScenarioSpec part = cut_at(scenario, harms.empty() ? verdict.origin.until : verdict.at);
  Simulation simulation(part, id, options);
  observe::RejectedRequests rejected(part);
  simulation.add_observer(rejected, Interest::kNotable);
  // Harm that has left a sliding window is not what broke the condition.
  Time from = expectation.from;
  if (const Duration window =
          std::ranges::max(expectation.condition.terms, {}, &Term::window).window;
      window > Duration{}) {
    from = std::max(from, verdict.origin.at - window);
  }
  std::optional<WorstMoment> worst;
  if (!harms.empty()) worst.emplace(simulation, harms, from, verdict.origin);
  simulation.run();

  const Origin& stretch = worst ? worst->stretch : verdict.origin;
  Focus focus{worst ? worst->moment : verdict.origin,
              rejected.bearing_on(expectation.condition, stretch.at, stretch.until)};
  if (worst && worst->is_errors) focus.rejected.clear();
  observe::keep_most_telling(focus.rejected);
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
  const std::vector<Selector> harms = harm_counted_by(expectation.condition);
  const bool counts_drops = !harms.empty() && harms[0].metric == Metric::kUnserved;
  const Selector unserved = counts_drops ? harms[0] : Selector{Metric::kUnserved};
  const observe::Line& dropped = simulation.track(unserved).line();
  const observe::Line& demand = simulation.track({Metric::kDemand, unserved.labels}).line();
  const Outcome outcome = simulation.run();

  if (recorder.last_setback() > effects[0]) effects.push_back(recorder.last_setback());
  const observe::Narrator narrator(part, simulation.world().journal.profiles());
  const std::vector<observe::Chain> chains = recorder.chains({&effects, 1});
  std::vector<Sentence> sentences;
  for (const observe::Link& link : chains[0]) sentences.push_back(observe::tell(narrator, link));
  for (const observe::RejectedRequest& request : rejected)
    sentences.push_back(narrator.tell(request));
  if (counts_drops && dropped.slope > 0) {
    sentences.push_back(
        {origin.until,
         fmt::format("demand is {} requests a second, of which {} are dropped",
                     format_number(demand.value),
                     format_number(dropped.slope * static_cast<double>(kSecond.count())))});
  }
  std::ranges::move(spent_alerts(part, expectation.condition, outcome),
                    std::back_inserter(sentences));
  if (origin.until > origin.at && expectation.condition.reads([](const Selector& read) {
        return read.metric == Metric::kLatency;
      })) {
    // At the end of a slow stretch the latency has just recovered, which would explain nothing.
    const ScenarioSpec half = cut_at(scenario, (origin.at + origin.until) / 2);
    Simulation midway(half, id, options);
    midway.run();
    add_state_of_work(midway, expectation.condition, sentences);
  } else {
    add_state_of_work(simulation, expectation.condition, sentences);
  }
  std::ranges::stable_sort(sentences, {}, &Sentence::at);
  return sentences;
}

}  // namespace fleetsim::run
