#include "sim/study/runner/result.h"

#include <algorithm>

#include "sim/base/check.h"

namespace fleetsim::study {

using run::Outcome;

namespace {

template <class Sample>
Estimates estimate_each(Sample sample) {
  Estimates estimates;
  for (const Stat stat : IdRange<Stat>(kCountOf<Stat>))
    estimates[index_of(stat)] = estimate(sample(stat));
  return estimates;
}

class Summary {
 public:
  explicit Summary(const Trial& trial)
      : trial_(trial),
        subject_(trial.subject),
        result_{.subject = subject_, .runs = trial.finished_runs()} {
    check(result_.runs > 0, "a summary of no runs");
  }

  Result make() {
    summarise_zones();
    find_worst_run();
    for (std::size_t expectation = 0; expectation < subject_.expectations.size(); ++expectation)
      result_.expectations.push_back(judge_expectation(expectation));
    result_.passed = std::ranges::all_of(result_.zones, &Result::Zone::passed);
    gather_remarks();
    return std::move(result_);
  }

 private:
  const Outcome& outcome(std::size_t job) const { return present(trial_.outcomes[job]); }
  std::size_t jobs() const { return trial_.job_of(result_.runs, 0); }

  template <class Read>
  std::vector<double> in_each_run(std::size_t zone, Read read) const {
    std::vector<double> values(index_of(result_.runs));
    for (int run = 0; run < result_.runs; ++run)
      values[index_of(run)] = read(outcome(trial_.job_of(run, zone)));
    return values;
  }

  int times_held(std::size_t expectation, std::size_t zone) const {
    int held = 0;
    for (int run = 0; run < result_.runs; ++run)
      held += outcome(trial_.job_of(run, zone)).verdicts[expectation].held ? 1 : 0;
    return held;
  }

  void summarise_zones() {
    std::pair<bool, Badness> worst;
    for (std::size_t index = 0; index < subject_.zone_count(); ++index) {
      Result::Zone& zone = result_.zones.emplace_back();
      for (std::size_t figure = 0; figure < subject_.figures.size(); ++figure) {
        zone.figures.push_back(
            estimate_each([&](Stat stat) { return trial_.samples(figure, stat, index); }));
      }
      for (std::size_t expectation = 0; expectation < subject_.expectations.size(); ++expectation) {
        zone.passed = zone.passed && meets(subject_.expectations[expectation],
                                           times_held(expectation, index), result_.runs);
      }
      Badness total{};
      for (int run = 0; run < result_.runs; ++run) {
        const Outcome& each = outcome(trial_.job_of(run, index));
        zone.passed = zone.passed && !each.was_refused();
        std::ranges::transform(total, badness_of(each), total.begin(), std::plus());
      }
      if (const std::pair rank{!zone.passed, total}; index == 0 || rank > worst) {
        worst = rank;
        result_.worst_zone = index;
      }
    }
    result_.spot_cost = estimate(
        in_each_run(result_.worst_zone, [](const Outcome& each) { return each.spot_cost; }));
    result_.subscription_cost = estimate(in_each_run(
        result_.worst_zone, [](const Outcome& each) { return each.subscription_cost; }));
    if (outcome(0).hindsight_cost) {
      result_.hindsight_cost = mean_of(in_each_run(
          result_.worst_zone, [](const Outcome& each) { return present(each.hindsight_cost); }));
    }
  }

  void find_worst_run() {
    Badness worst{};
    for (int run = 0; run < result_.runs; ++run) {
      const std::size_t job = trial_.job_of(run, result_.worst_zone);
      if (!std::ranges::all_of(outcome(job).refreshes, &observe::RefreshRecord::succeeded))
        ++result_.runs_with_unsuccessful_refresh;
      if (const Badness badness = badness_of(outcome(job)); run == 0 || badness > worst) {
        worst = badness;
        result_.worst_job = job;
      }
    }
    result_.worst_run = trial_.name_of_job(result_.worst_job);
    result_.refreshes = outcome(result_.worst_job).refreshes;
  }

  ExpectationResult judge_expectation(std::size_t expectation) const {
    int held = result_.runs;
    for (std::size_t zone = 0; zone < subject_.zone_count(); ++zone)
      held = std::min(held, times_held(expectation, zone));
    const std::size_t job = worst_failure(trial_, expectation, jobs()).value_or(result_.worst_job);
    const auto chain = trial_.chains.find({job, expectation});
    return {
        .passed = meets(subject_.expectations[expectation], held, result_.runs),
        .held = held,
        .pass_rate = static_cast<double>(held) / result_.runs,
        .ci95 = wilson_interval(held, result_.runs),
        .verdict = outcome(job).verdicts[expectation],
        .run = trial_.name_of_job(job),
        .chain = chain == trial_.chains.end() ? std::vector<observe::Sentence>() : chain->second};
  }

  /// Each refusal and warning once, from the first run that has it.
  void gather_remarks() {
    result_.warnings = subject_.warnings;
    for (std::size_t job = 0; job < jobs(); ++job) {
      result_.assumptions_used |= outcome(job).assumptions_used;
      for (const Warning& warning : outcome(job).warnings) {
        const auto same = [&](const Warning& other) {
          return other.code == warning.code && other.path == warning.path;
        };
        if (std::ranges::none_of(result_.warnings, same)) result_.warnings.push_back(warning);
      }
      for (const run::RefusedAction& refusal : outcome(job).refusals) {
        const auto same = [&](const auto& other) { return other.first.path == refusal.path; };
        if (std::ranges::none_of(result_.refusals, same))
          result_.refusals.emplace_back(refusal, trial_.name_of_job(job));
      }
    }
  }

  const Trial& trial_;
  const Subject& subject_;
  Result result_;
};

void add_differences(Result& result, const Trial& trial, const Result& baseline,
                     const Trial& baseline_trial) {
  const std::vector<Subject::Figure>& theirs = baseline.subject.figures;
  for (std::size_t figure = 0; figure < result.subject.figures.size(); ++figure) {
    const auto first =
        theirs.begin() + (figure < kCountOf<Metric> ? 0 : std::ptrdiff_t{kCountOf<Metric>});
    const auto match = std::ranges::find(first, theirs.end(), result.subject.figures[figure].name,
                                         &Subject::Figure::name);
    result.differences.emplace_back();
    // The bounds are settings rather than outcomes, so their differences are not reported.
    if (match == theirs.end() || match->name == name_of(Metric::kMinSize) ||
        match->name == name_of(Metric::kMaxSize))
      continue;
    result.differences.back() = estimate_each([&](Stat stat) {
      return paired_differences(
          baseline_trial.samples(index_of(match - theirs.begin()), stat, baseline.worst_zone),
          trial.samples(figure, stat, result.worst_zone));
    });
  }
}

}  // namespace

Result summarise(const Trial& trial) { return Summary(trial).make(); }

std::vector<Result> compare(std::span<const Trial> trials) {
  std::vector<Result> results;
  std::map<std::string, std::size_t> baselines;
  for (const Trial& trial : trials) {
    const auto [baseline, is_first] = baselines.emplace(trial.subject.case_name, results.size());
    results.push_back(summarise(trial));
    if (!is_first)
      add_differences(results.back(), trial, results[baseline->second], trials[baseline->second]);
  }
  return results;
}

}  // namespace fleetsim::study
