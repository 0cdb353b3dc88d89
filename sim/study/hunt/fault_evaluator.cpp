#include "sim/study/hunt/fault_evaluator.h"

#include <bit>

#include "sim/study/drill/drill_advisor.h"
#include "sim/study/optimize/margin.h"

namespace fleetsim::study {

FaultEvaluator::FaultEvaluator(const Trial& trial, std::size_t job, const HuntBudget& budget,
                               const run::RunOptions& options)
    : trial_(trial),
      scenario_(*trial.scenario),
      id_(trial.id_of(job)),
      undisturbed_(present(trial.outcomes[job])),
      budget_(budget),
      options_(options),
      baseline_survey_(survey(scenario_, id_, options, Time{}, budget.rest)) {
  for (const Verb kind : budget.kinds) {
    if (kind == kBadRelease) {
      add_bad_releases();
      continue;
    }
    const Duration length = kind == Verb::kFailInstances ? Duration{} : budget.longest;
    for (const Duration notice :
         kind == Verb::kSpotReclaim ? baseline_survey_.spot_notices : std::set{Duration{}}) {
      if (kind != Verb::kZoneOutage && baseline_survey_.zones.size() > 1 &&
          budget.zones >= baseline_survey_.zones.size()) {
        shapes_.push_back({.kind = kind, .length = length, .notice = notice});
      }
      for (const ZoneId zone : baseline_survey_.zones)
        shapes_.push_back({.kind = kind, .zone = zone, .length = length, .notice = notice});
    }
  }
}

void FaultEvaluator::add_bad_releases() {
  using Flaw = BadRelease::Flaw;
  const auto add = [&](GroupId group, std::optional<ImageId> own_image, Time at) {
    for (const Flaw flaw : IdRange<Flaw>(kCountOf<Flaw>)) {
      if (flaw != Flaw::kCrashes && !scenario_.groups[group].load) continue;
      for (const double amount : severities_of(flaw)) {
        shapes_.push_back(
            {.kind = kBadRelease, .at = at, .release = BadRelease{group, own_image, flaw, amount}});
      }
    }
  };
  for (const auto& [image, at] : baseline_survey_.releases) add(image.first, image.second, at);
  if (!baseline_survey_.releases.empty()) return;
  for (const GroupId group : scenario_.groups.ids()) {
    const GroupSpec& spec = scenario_.groups[group];
    if (!spec.node_pool && drill_advisor_of(scenario_).takes_image_refresh(spec))
      add(group, std::nullopt, Time{});
  }
}

Survey FaultEvaluator::survey_after(const Faults& faults) const {
  const Fault& last = faults.back();
  return survey(with_faults(scenario_, faults), id_, options_, last.at, budget_.rest);
}

bool FaultEvaluator::allows(const Faults& faults) const {
  const auto covers = [&](const Fault& fault, Time time) {
    return fault.at <= time && time < std::max(fault.end() + budget_.rest, fault.at + kSecond);
  };
  if (std::ranges::count(faults, kBadRelease, &Fault::kind) > 1) return false;
  Faults all = faults;
  for (const Fault& own : baseline_survey_.faults) {
    const auto meets = [&](const Fault& added) {
      return covers(added, own.at) || covers(own, added.at);
    };
    if (own.zone && std::ranges::any_of(faults, meets)) all.push_back(own);
  }
  // The number of suffering zones rises only when a fault begins.
  const auto is_within_budget = [&](const Fault& beginning) {
    ZoneSet suffering = 0;
    for (const Fault& fault : all) {
      if (fault.zone && covers(fault, beginning.at)) suffering |= zone_bit(*fault.zone);
    }
    return index_of(std::popcount(suffering)) <= budget_.zones;
  };
  return std::ranges::all_of(faults,
                             [&](const Fault& fault) {
                               return fault.at < scenario_.duration &&
                                      std::ranges::count(budget_.kinds, fault.kind) > 0;
                             }) &&
         std::ranges::all_of(all, is_within_budget);
}

/// A `finally` about a level is spared while a fault or its rest is under way, because a fault just
/// before the one moment at which it is judged would always break it.
bool FaultEvaluator::is_hunted(std::size_t index, const Faults& faults) const {
  if (budget_.expectation.value_or(index) != index) return false;
  const Expectation& expectation = scenario_.expectations[index];
  if (expectation.kind != Expectation::Kind::kFinally ||
      !is_level(expectation.condition, expectation.condition.root())) {
    return true;
  }
  return std::ranges::none_of(faults, [&](const Fault& fault) {
    return fault.at <= expectation.until && expectation.until < fault.end() + budget_.rest;
  });
}

Attempt FaultEvaluator::play(Faults faults) const {
  const run::Outcome outcome = run::Simulation(with_faults(scenario_, faults), id_, options_).run();
  Attempt attempt{.faults = std::move(faults)};
  for (std::size_t index = 0; index < outcome.verdicts.size(); ++index) {
    if (!is_hunted(index, attempt.faults)) continue;
    if (!outcome.verdicts[index].held) attempt.broken.push_back(index);
    const Expectation& expectation = scenario_.expectations[index];
    const double before = gap_to_limit(expectation, undisturbed_.verdicts[index]).value_or(0);
    const double after = gap_to_limit(expectation, outcome.verdicts[index]).value_or(0);
    if (after < before) attempt.pressure = std::max(attempt.pressure, 1 - after / before);
  }
  // A margin may not move at all, so faults that leave the groups short or uneven count as well.
  const auto rise = [&](Metric metric) {
    return std::max(0.0, outcome.of(metric).mean - undisturbed_.of(metric).mean) /
           std::max(1.0, undisturbed_.of(Metric::kCapacity).mean);
  };
  attempt.pressure += rise(Metric::kShortfall) + rise(Metric::kZoneSkew);
  return attempt;
}

Trial FaultEvaluator::trial_with(const Faults& faults) const {
  Trial struck;
  struck.subject = trial_.subject;
  struck.scenario = std::make_shared<const ScenarioSpec>(with_faults(scenario_, faults));
  return struck;
}

}  // namespace fleetsim::study
