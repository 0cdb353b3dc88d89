#include "sim/study/optimize/optimizer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "sim/base/check.h"
#include "sim/study/optimize/margin.h"

namespace fleetsim::study {
namespace {

constexpr int kPilotRuns = 8;
/// The confidence is high, since a candidate is looked at several times and a wrong drop cannot be
/// undone.
constexpr double kDropConfidence = 0.999;

/// A candidate with the summary of its runs so far.
struct Entrant {
  Candidate trials;
  Standing standing;
  std::vector<double> objective;
  /// For each setting, the position of its value among those that were asked for.
  std::vector<std::ptrdiff_t> place;
  int runs = 0;
  bool is_out = false;

  bool is_complete() const { return std::ranges::none_of(standing.cases, &Result::is_partial); }
  /// An unknown objective sorts last.
  double score() const { return std::fmin(standing.objective.mean, kNoLimit); }
};

/// Run by run, the mean over the cases.
template <class Sample>
std::vector<double> across_cases(const Entrant& entrant, Sample sample) {
  std::vector<double> means;
  for (std::size_t index = 0; index < entrant.trials.size(); ++index) {
    const std::vector<double> values =
        sample(entrant.trials[index], entrant.standing.cases[index].worst_zone);
    means.resize(index == 0 ? values.size() : std::min(means.size(), values.size()));
    for (std::size_t run = 0; run < means.size(); ++run)
      means[run] += values[run] / static_cast<double>(entrant.trials.size());
  }
  return means;
}

bool is_hopeless(const Result& result) {
  if (result.was_refused()) return true;
  for (std::size_t index = 0; index < result.expectations.size(); ++index) {
    const ExpectationInfo& expectation = result.subject.expectations[index];
    const int held = result.expectations[index].held;
    const int at_best = held + result.subject.runs - result.runs;
    if (!meets(expectation, at_best, result.subject.runs)) return true;
    if (wilson_interval(held, result.runs, kDropConfidence).high < expectation.probability)
      return true;
  }
  return false;
}

/// Orders failing candidates, first by the share of passes that they lack, and then by how badly
/// their worst runs missed. A miss is relative to its limit, so all misses of a limit of 0 are
/// alike. Such ties go to the absolute gap, then to the risk, and then to the objective.
std::array<double, 5> distance_to_passing(const Entrant& entrant) {
  double deficit = 0;
  double miss = 0;
  double gap = 0;
  for (std::size_t place = 0; place < entrant.standing.cases.size(); ++place) {
    const Result& result = entrant.standing.cases[place];
    for (const auto& [refusal, run] : result.refusals) deficit += refusal.fails_run ? 1 : 0;
    for (std::size_t index = 0; index < result.expectations.size(); ++index) {
      const ExpectationResult& judged = result.expectations[index];
      if (judged.passed) continue;
      deficit += result.subject.expectations[index].probability - judged.pass_rate;
      miss += judged.verdict.miss;
      // An `always` keeps what it saw when it first failed, which says nothing of how far it fell.
      const Expectation& expectation = entrant.trials[place].scenario->expectations[index];
      if (expectation.kind != Expectation::Kind::kAlways)
        gap += std::fmin(gap_to_limit(expectation, judged.verdict).value_or(0), kNoLimit);
    }
  }
  return {deficit, miss, gap, entrant.standing.risk.mean, entrant.score()};
}

/// How many single steps of the grid lie between two candidates.
std::ptrdiff_t steps_between(const Entrant& one, const Entrant& other) {
  return std::transform_reduce(one.place.begin(), one.place.end(), other.place.begin(),
                               std::ptrdiff_t{0}, std::plus(),
                               [](auto here, auto there) { return std::abs(here - there); });
}

class Search {
 public:
  Search(std::vector<Candidate> candidates, const std::string& objective, Runner& runner)
      : runner_(runner), optimum_{.objective = objective, .candidates = candidates.size()} {
    std::map<std::string, std::map<std::string, std::ptrdiff_t>> places;
    for (Candidate& candidate : candidates) {
      std::vector<std::ptrdiff_t> place;
      for (const Setting& setting : candidate[0].subject.settings) {
        auto& values = places[setting.path];
        place.push_back(values.emplace(setting.value, std::ssize(values)).first->second);
      }
      for (const Trial& trial : candidate) {
        optimum_.exhaustive_simulations += trial.job_count();
        note_risk_of(trial);
      }
      entrants_.push_back({.trials = std::move(candidate), .place = std::move(place)});
    }
  }

  Optimum run() {
    const std::size_t jobs_before = runner_.jobs_done();
    try {
      run_pilot();
      while (Entrant* leader = race()) {
        if (confirm(*leader)) break;
      }
      if (!optimum_.best) find_nearest_miss();
    } catch (const run::Interrupted&) {
      optimum_.is_partial = true;
    }
    find_front();
    if (optimum_.answer()) find_neighbours(*optimum_.answer());
    optimum_.simulations = runner_.jobs_done() - jobs_before;
    return std::move(optimum_);
  }

 private:
  void note_risk_of(const Trial& trial) {
    const Subject& subject = trial.subject;
    const std::array<std::pair<Metric, bool>, 4> by_priority{
        {{Metric::kErrorBudgetUsed, subject.has_errors},
         {Metric::kUnserved, subject.has_load},
         {Metric::kJobsWaiting, subject.has_jobs},
         {Metric::kPodsPending, !trial.scenario->cluster.workloads.empty()}}};
    for (const auto& [metric, applies] : by_priority) {
      if (applies) optimum_.risk = metric;
      if (optimum_.risk == metric) return;
    }
  }

  void assess(Entrant& entrant) const {
    if (std::ranges::any_of(entrant.trials,
                            [](const Trial& trial) { return trial.finished_runs() == 0; }))
      return;
    Standing& standing = entrant.standing;
    standing = {};
    for (const Trial& trial : entrant.trials) {
      standing.cases.push_back(summarise(trial));
      standing.scenarios.push_back(trial.scenario);
      entrant.runs = std::max(entrant.runs, standing.cases.back().runs);
    }
    const auto headline = [&](std::string_view name) {
      return across_cases(entrant, [&](const Trial& trial, std::size_t zone) {
        const std::size_t figure = trial.subject.figure(name);
        return trial.samples(figure, trial.subject.figures[figure].headline, zone);
      });
    };
    const auto risk = [&](const Trial& trial, std::size_t zone) {
      if (is_running_total(optimum_.risk))
        return trial.samples(index_of(optimum_.risk), Stat::kFinal, zone);
      std::vector<double> hours = trial.samples(index_of(optimum_.risk), Stat::kMean, zone);
      for (double& value : hours) value *= to_seconds(trial.subject.duration) / to_seconds(kHour);
      return hours;
    };
    entrant.objective = headline(optimum_.objective);
    standing.objective = estimate(entrant.objective);
    standing.cost = estimate(headline(name_of(Metric::kCost)));
    standing.risk = estimate(across_cases(entrant, risk));
  }

  void extend(std::span<Entrant> entrants, int runs) {
    std::vector<Trial*> trials;
    for (Entrant& entrant : entrants) {
      for (Trial& trial : entrant.trials) trials.push_back(&trial);
    }
    runner_.run(trials, runs);
    for (Entrant& entrant : entrants) assess(entrant);
    if (runner_.was_interrupted()) throw run::Interrupted();
  }

  void run_pilot() {
    // The pilot takes at most a quarter of the runs, but at least the two that an interval needs.
    const int budget = entrants_.front().trials.front().subject.runs;
    extend(entrants_, std::clamp(budget / 4, 2, kPilotRuns));
    std::ranges::stable_sort(entrants_, {}, &Entrant::score);
  }

  static bool is_beaten(const Entrant& entrant, const Entrant* leader) {
    if (leader == nullptr) return false;
    const std::vector<double> excess = paired_differences(leader->objective, entrant.objective);
    // A rare event may separate two candidates that have been level so far, so a tie drops
    // neither.
    return excess.size() > 1 && mean_interval(excess, kDropConfidence).low > 0;
  }

  /// The best candidate that passes all of its runs; null if there is none.
  Entrant* race() {
    Entrant* leader = nullptr;
    for (Entrant& entrant : entrants_) {
      const auto is_done = [&] {
        return entrant.is_out || entrant.is_complete() ||
               std::ranges::any_of(entrant.standing.cases, is_hopeless) ||
               is_beaten(entrant, leader);
      };
      while (!is_done()) extend({&entrant, 1}, 2 * entrant.runs);
      const bool qualifies = !entrant.is_out && entrant.is_complete() && entrant.standing.passed();
      if (qualifies && (leader == nullptr || entrant.score() < leader->score())) leader = &entrant;
    }
    return leader;
  }

  /// The winner of a search owes part of its lead to its seeds, so it must win again on other runs.
  bool confirm(Entrant& winner) {
    Entrant fresh{.trials = winner.trials};
    for (Trial& trial : fresh.trials) {
      trial.outcomes.clear();
      trial.subject.first_run += trial.subject.runs;
    }
    extend({&fresh, 1}, kRunsMax);
    if (fresh.standing.passed()) {
      optimum_.best = std::move(fresh.standing);
      return true;
    }
    winner.is_out = true;
    winner.standing = fresh.standing;
    optimum_.unconfirmed.push_back(std::move(fresh.standing));
    return false;
  }

  void find_nearest_miss() {
    // A few runs can flatter or wrong a candidate, so the nearest must have had them all.
    while (true) {
      Entrant& nearest = *std::ranges::min_element(entrants_, {}, distance_to_passing);
      if (!nearest.is_complete()) {
        extend({&nearest, 1}, kRunsMax);
      } else if (!nearest.standing.passed()) {
        optimum_.nearest_miss = nearest.standing;
        return;
      } else if (confirm(nearest)) {  // It was dropped because of its first few runs.
        return;
      }
    }
  }

  void find_front() {
    std::vector<const Standing*> measured;
    for (const Entrant& entrant : entrants_) {
      if (entrant.runs > 0 && !std::isnan(entrant.standing.objective.mean))
        measured.push_back(&entrant.standing);
    }
    std::ranges::stable_sort(measured, {}, [](const Standing* standing) {
      return std::pair{standing->objective.mean, standing->risk.mean};
    });
    for (const Standing* standing : measured) {
      if (optimum_.front.empty() || standing->risk.mean < optimum_.front.back().risk.mean)
        optimum_.front.push_back(*standing);
    }
  }

  void find_neighbours(const Standing& answer) {
    std::ranges::stable_sort(entrants_, {}, &Entrant::score);
    const auto own = std::ranges::find_if(entrants_, [&](const Entrant& entrant) {
      return entrant.standing.has_settings(answer.settings());
    });
    const auto [equal, dearer] =
        std::ranges::equal_range(entrants_, own->score(), {}, &Entrant::score);
    for (auto other = entrants_.begin(); other != entrants_.end(); ++other) {
      if (steps_between(*other, *own) == 1 || other + 1 == equal || other == dearer)
        optimum_.neighbours.push_back(other->standing);
    }
  }

  Runner& runner_;
  std::vector<Entrant> entrants_;
  Optimum optimum_;
};

}  // namespace

const Result& Standing::representative_case() const {
  const auto failing = std::ranges::find(cases, false, &Result::passed);
  return failing == cases.end() ? cases.front() : *failing;
}

Optimum optimize(std::vector<Candidate> candidates, const std::string& objective, Runner& runner) {
  check(!candidates.empty(), "nothing to optimise");
  return Search(std::move(candidates), objective, runner).run();
}

}  // namespace fleetsim::study
