#include "sim/study/optimize/decision.h"

#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/input/document/json_text.h"
#include "sim/input/loading/settings.h"
#include "sim/study/assembly/trials.h"
#include "sim/study/runner/sensitivity.h"
#include "sim/study/worst/worst_time.h"

namespace fleetsim::study {
namespace {

class Preparation {
 public:
  Preparation(input::Loader& loader, const StudyInputs& inputs, Runner& runner)
      : loader_(loader), inputs_(inputs), runner_(runner) {}

  void list_changes(const Subject& subject) {
    const input::MergedScenario today =
        loader_.merge(request_for(inputs_, variant_of(subject, {})));
    const input::ScenarioFormat& format = today.provider->format();
    for (const Setting& setting : subject.settings) {
      for (const std::string_view path : input::paths_in(setting.path)) {
        Decision::Change& change =
            decision.changes.emplace_back(Decision::Change{std::string(path), {}, setting.value});
        try {
          change.path = input::full_path(today.document, format, path);
          if (const std::optional<input::Node> value =
                  input::value_at(today.document, format, path))
            change.today = mask_secrets(value->is_text() ? value->text : input::to_json(*value));
        } catch (const input::InputError&) {
          // Another of the settings adds the entry that this one is in, so today has no such value.
          change.today.reset();
        }
      }
    }
  }

  void compare_with_today(const Standing& answer) {
    std::vector<Trial> trials;
    try {
      trials = load(answer, {});
    } catch (const input::InputError& error) {
      decision.why_not_today = error.errors()[0].message;
      decision.chosen = answer.cases;
      return;
    }
    const std::size_t cases = trials.size();
    for (std::size_t index = 0; index < cases; ++index) {
      Trial& trial = trials.emplace_back();
      trial.scenario = answer.scenarios[index];
      trial.subject = answer.cases[index].subject;
    }
    finish(trials);
    for (Result& result : compare(trials))
      (decision.today.size() < cases ? decision.today : decision.chosen)
          .push_back(std::move(result));

    if (answer.cases[0].subject.first_run == 0 ||
        !std::ranges::all_of(decision.today, &Result::passed))
      return;
    trials = load(answer, {});
    for (Trial& trial : trials) trial.subject.first_run = 0;
    finish(trials);
    std::vector<Result> results = compare(trials);
    if (!std::ranges::all_of(results, &Result::passed))
      decision.today_on_first_seeds = std::move(results);
  }

  /// Returns how many alternatives it tried.
  std::size_t find_flips(const Standing& standing, bool is_rival) {
    AssumptionSet used;
    for (const Result& result : standing.cases) used |= result.assumptions_used;
    const AssumptionValues& values = standing.cases[0].subject.assumptions;
    std::size_t tried = 0;
    for (const AssumptionInfo& info : values.table()) {
      if (!used[info.id.index]) continue;
      for (const double value : alternative_values(info, values[info.id])) {
        const Alternative alternative{info.id, info.format(value)};
        std::vector<Setting> settings = standing.settings();
        settings.push_back({fmt::format("assumptions.{}", info.name), alternative.value});
        Standing other = judge(standing, settings, Timing::kBorrowed);
        // To fail at any time is to fail, but a pass counts only at the setting's own worst time.
        if (other.passed() && !standing.passed() && !standing.cases[0].subject.worst_times.empty())
          other = judge(standing, settings, Timing::kOwn);
        if (other.passed() != standing.passed())
          decision.flips.push_back({alternative, other.representative_case(), is_rival});
        ++tried;
      }
    }
    return tried;
  }

  /// Whether a fault at `"worst"` keeps the time that it had, or gets a new search.
  enum class Timing { kBorrowed, kOwn };

  /// The verdict with these settings, on the seeds of `standing`.
  Standing judge(const Standing& standing, const std::vector<Setting>& settings, Timing timing) {
    std::vector<Trial> trials = load(standing, settings);
    for (std::size_t index = 0; timing == Timing::kBorrowed && index < trials.size(); ++index)
      use_worst_times(trials[index], standing.cases[index].subject.worst_times);
    finish(trials);
    Standing judged;
    for (const Trial& trial : trials) judged.cases.push_back(summarise(trial));
    return judged;
  }

  Decision decision;

 private:
  static Variant variant_of(const Subject& subject, std::vector<Setting> settings) {
    return {subject.file == "<stdin>" ? "-" : subject.file, subject.case_name, std::move(settings)};
  }

  /// Each case of the standing with other settings, on its seeds.
  std::vector<Trial> load(const Standing& standing, const std::vector<Setting>& settings) const {
    std::vector<Trial> trials;
    for (const Result& result : standing.cases) {
      Subject& subject = trials
                             .emplace_back(load_trial_quietly(loader_, inputs_,
                                                              variant_of(result.subject, settings)))
                             .subject;
      subject.seed = result.subject.seed;
      subject.first_run = result.subject.first_run;
      subject.runs = result.subject.runs;
    }
    return trials;
  }

  void finish(std::span<Trial> trials) {
    settle_worst_times(trials, runner_);
    runner_.run(trials);
    if (runner_.was_interrupted()) throw run::Interrupted();
  }

  input::Loader& loader_;
  const StudyInputs& inputs_;
  Runner& runner_;
};

/// Of the failing neighbours that would beat the winner, the one that came nearest to passing.
const Standing* rival_of(const Optimum& optimum) {
  const Standing* rival = nullptr;
  const auto closeness = [&](const Standing& standing) {
    double rate = 1;
    for (const ExpectationResult& judged : standing.representative_case().expectations)
      rate = std::min(rate, judged.pass_rate);
    return std::pair{rate, optimum.score_of(standing.objective.mean)};
  };
  for (const Standing& other : optimum.neighbours) {
    const bool would_win = optimum.best && optimum.score_of(other.objective.mean) <
                                               optimum.score_of(optimum.best->objective.mean);
    if (would_win && !other.passed() && (rival == nullptr || closeness(other) > closeness(*rival)))
      rival = &other;
  }
  return rival;
}

}  // namespace

Decision prepare_decision(const Optimum& optimum, input::Loader& loader, const StudyInputs& inputs,
                          Runner runner) {
  const Standing& answer = present(optimum.answer());
  Preparation preparation(loader, inputs, runner);
  preparation.list_changes(answer.representative_case().subject);
  preparation.compare_with_today(answer);
  preparation.decision.alternatives_tried = preparation.find_flips(answer, false);
  if (const Standing* rival = rival_of(optimum)) {
    // The search may have dropped it after a few runs, so its verdict is taken from all of them.
    const Standing in_full =
        preparation.judge(*rival, rival->settings(), Preparation::Timing::kBorrowed);
    if (!in_full.passed()) preparation.find_flips(in_full, true);
  }
  return std::move(preparation.decision);
}

}  // namespace fleetsim::study
