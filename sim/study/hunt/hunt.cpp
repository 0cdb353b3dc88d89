#include "sim/study/hunt/hunt.h"

#include <deque>

#include "sim/study/hunt/fault_evaluator.h"
#include "sim/study/hunt/hunt_reasons.h"
#include "sim/study/hunt/shrink.h"

namespace fleetsim::study {

using run::Interrupted;

namespace {

/// Faults that have been survived, and what is still to be tried on top of them.
struct SurvivedSet {
  Faults faults;
  double pressure = 0;
  /// Lowers its priority. It counts the rounds that it has had, and the earlier sets that had much
  /// the same effect.
  int handicap = 0;
  std::optional<std::deque<Faults>> untried;

  double promise() const { return untried && untried->empty() ? -1 : pressure / (1 + handicap); }
};

/// Faults that break an expectation, before they are shrunk.
struct Breakage {
  Faults faults;
  std::size_t expectation = 0;
};

/// Each round tries single faults at fragile moments, then one more fault on top of the set that
/// came nearest to breaking something, then a few at random, in case the survey missed the right
/// moment.
class Hunter {
 public:
  Hunter(const Trial& trial, std::size_t job, Hunt& hunt, Runner& runner)
      : hunt_(hunt),
        budget_(hunt.budget),
        runner_(runner),
        subject_(trial.subject),
        evaluator_(trial, job, budget_, runner.run_options()),
        random_key_(RandomKey(subject_.seed, job).of("hunt")) {
    if (budget_.is_blind) return;
    singles_ = extensions_of({}, evaluator_.baseline_survey());
    hunt.fragile_moments += evaluator_.baseline_survey().sampled.size();
  }

  /// Goes on until the hunt has made `limit` runs.
  std::optional<Breakage> search(std::size_t limit) {
    while (hunt_.runs < limit) {
      std::vector<Faults> round;
      take(singles_, round);
      if (SurvivedSet* survived = most_promising(limit)) take(*survived->untried, round);
      for (std::size_t draws = round.empty() ? kDraw : kDraw / 4; draws > 0; --draws) {
        if (std::optional<Faults> faults = draw()) round.push_back(std::move(*faults));
      }
      if (round.empty()) break;
      round.resize(std::min(round.size(), limit - hunt_.runs));
      if (std::optional<Breakage> found = play(std::move(round), limit)) return found;
      runner_.report_progress(std::min(hunt_.runs, budget_.runs), budget_.runs);
    }
    return std::nullopt;
  }

  Weakness shrink_to_weakness(const Breakage& found) {
    Weakness weakness{.faults = found.faults, .expectation = found.expectation};
    try {
      shrink(found.faults, [&](const Faults& faults) {
        if (!evaluator_.allows(faults)) return false;
        ++hunt_.shrinking_runs;
        if (std::ranges::count(evaluator_.play(faults).broken, found.expectation) == 0 ||
            !fails_often_enough(faults, found.expectation, hunt_.shrinking_runs)) {
          return false;
        }
        weakness.faults = faults;
        return true;
      });
    } catch (const Interrupted&) {
      hunt_.is_partial = true;
    }
    weakness.trial = evaluator_.trial_with(weakness.faults);
    return weakness;
  }

 private:
  static constexpr std::size_t kDraw = 24;

  static void take(std::deque<Faults>& untried, std::vector<Faults>& round) {
    for (std::size_t left = kDraw; left > 0 && !untried.empty(); --left) {
      round.push_back(std::move(untried.front()));
      untried.pop_front();
    }
  }

  std::deque<Faults> extensions_of(const Faults& base, const Survey& survey) const {
    std::deque<Faults> sets;
    for (const Survey::FragileMoment& moment : survey.sampled) {
      for (Fault fault : evaluator_.shapes()) {
        if (!fault.has_entry() && &moment != survey.sampled.data()) continue;
        // A reclaim starts early, so that the loss falls on the fragile moment, and not only its
        // notice.
        if (fault.has_entry()) fault.at = std::max(Time{}, moment.at - fault.notice);
        Faults faults = base;
        faults.push_back(fault);
        if (evaluator_.allows(faults)) sets.push_back(std::move(faults));
      }
    }
    return sets;
  }

  SurvivedSet* most_promising(std::size_t limit) {
    const auto best = std::ranges::max_element(survived_, {}, &SurvivedSet::promise);
    if (best == survived_.end() || best->promise() < 0 || hunt_.runs + 1 >= limit) return nullptr;
    if (!best->untried) {
      ++hunt_.runs;
      best->untried = extensions_of(best->faults, evaluator_.survey_after(best->faults));
    }
    ++best->handicap;
    return &*best;
  }

  /// A random set of as many faults as the budget allows, each at its most severe. None if no fault
  /// is allowed.
  std::optional<Faults> draw() {
    constexpr int kTriesMax = 100;
    const Faults& shapes = evaluator_.shapes();
    const auto seconds = index_of(round_up(subject_.duration, kSecond) / kSecond);
    // The scenario's own releases have no time to draw, and the aimed search tries them all.
    if (!budget_.is_blind && std::ranges::none_of(shapes, &Fault::has_entry)) return std::nullopt;
    Faults faults;
    for (int tries = 0; tries < kTriesMax && faults.size() < budget_.faults && !shapes.empty();
         ++tries) {
      const RandomKey random_key = random_key_.of(++drawn_);
      faults.push_back(shapes[random_key.of("shape").below(shapes.size())]);
      if (faults.back().has_entry())
        faults.back().at = static_cast<int>(random_key.of("time").below(seconds)) * kSecond;
      if (!evaluator_.allows(faults)) faults.pop_back();
    }
    std::ranges::stable_sort(faults, {}, &Fault::at);
    return faults.empty() ? std::nullopt : std::optional(faults);
  }

  std::optional<Breakage> play(std::vector<Faults> round, std::size_t limit) {
    std::vector<Attempt> attempts(round.size());
    runner_.quiet().in_parallel(round.size(), [&](std::size_t index) {
      attempts[index] = evaluator_.play(std::move(round[index]));
    });
    if (runner_.was_interrupted()) throw Interrupted();
    for (Attempt& attempt : attempts) {
      if (hunt_.runs >= limit) break;
      ++hunt_.runs;
      ++hunt_.tried[attempt.faults.size() - 1];
      for (const std::size_t expectation : attempt.broken) {
        if (fails_often_enough(attempt.faults, expectation, hunt_.runs))
          return Breakage{attempt.faults, expectation};
      }
      if (!budget_.is_blind && attempt.faults.size() < budget_.faults) add_survived(attempt);
    }
    return std::nullopt;
  }

  void add_survived(Attempt& attempt) {
    // The same fault in another zone or at another time mostly leads to the same places.
    const auto key = std::pair(attempt.faults.back().kind, std::lround(attempt.pressure * 20));
    survived_.push_back({std::move(attempt.faults), attempt.pressure, lookalikes_[key]++});
  }

  /// An expectation with a `probability` is allowed to fail in some runs, so all of them are
  /// played.
  bool fails_often_enough(const Faults& faults, std::size_t expectation, std::size_t& runs) {
    if (subject_.expectations[expectation].probability == 1) return true;
    Trial trial = evaluator_.trial_with(faults);
    runner_.quiet().run({&trial, 1});
    if (runner_.was_interrupted()) throw Interrupted();
    runs += trial.job_count();
    return !summarise(trial).expectations[expectation].passed;
  }

  Hunt& hunt_;
  const HuntBudget& budget_;
  Runner& runner_;
  const Subject& subject_;
  FaultEvaluator evaluator_;
  RandomKey random_key_;
  std::uint64_t drawn_ = 0;
  std::deque<Faults> singles_;
  std::deque<SurvivedSet> survived_;
  std::map<std::pair<Verb, long>, int> lookalikes_;
};

/// The first run in which every expectation holds, so that a failure is the faults' doing.
std::size_t job_to_hunt_in(const Trial& trial, std::size_t zone) {
  for (int run = 0; run < trial.subject.runs; ++run) {
    const std::size_t job = trial.job_of(run, zone);
    if (std::ranges::all_of(present(trial.outcomes[job]).verdicts, &observe::Verdict::held))
      return job;
  }
  return trial.job_of(0, zone);
}

}  // namespace

Hunt hunt(Trial& trial, const HuntBudget& budget, Runner& runner) {
  runner.run({&trial, 1});
  runner.explain_failures({&trial, 1});
  if (runner.was_interrupted()) throw Interrupted();
  Hunt hunt{.budget = budget,
            .baseline = summarise(trial),
            .tried = std::vector<std::size_t>(budget.faults)};
  hunt.zones_in_cloud = trial.scenario->cloud.zones.size();
  hunt.fails_unaided = budget.expectation ? !hunt.baseline.expectations[*budget.expectation].passed
                                          : !hunt.baseline.passed;

  const std::size_t zones = trial.subject.zone_count();
  try {
    for (std::size_t zone = 0; zone < zones && hunt.passed(); ++zone) {
      Hunter hunter(trial, job_to_hunt_in(trial, zone), hunt, runner);
      if (const std::optional<Breakage> found = hunter.search(budget.runs * (zone + 1) / zones))
        hunt.weakness = hunter.shrink_to_weakness(*found);
    }
  } catch (const Interrupted&) {
    hunt.is_partial = true;
  }
  runner.report_progress(budget.runs, budget.runs);
  // What was found before Ctrl-C is worth the few runs that it takes to report it.
  if (hunt.weakness)
    explain_weakness(*hunt.weakness, trial, budget.rest, hunt.is_partial ? Runner({}) : runner);
  return hunt;
}

}  // namespace fleetsim::study
