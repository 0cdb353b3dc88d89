#include "sim/study/hunt/hunt_reasons.h"

#include <fmt/core.h>

#include "sim/study/hunt/survey.h"

namespace fleetsim::study {

using run::Account;

namespace {

/// Shrinking moves a fault away from the moment that it was aimed at, so this looks at where it
/// ended up. `without` is the run with only the other faults.
std::string occasion_of(const Fault& fault, const Survey& without, Duration rest) {
  if (!fault.has_entry()) return "the scenario's own release";
  std::optional<Time> last_end;
  for (const Fault& other : without.faults) {
    if (other.at <= fault.at) last_end = std::max(last_end.value_or(Time{}), other.end());
  }
  if (last_end && fault.at <= *last_end + rest) {
    if (fault.at < *last_end) return "during another fault";
    return fault.at == *last_end ? "as another fault ends"
                                 : format_duration(fault.at - *last_end) + " after another fault";
  }
  // The survey notes some moments a second early or late.
  const Time from = fault.at + fault.notice - 2 * kSecond;
  for (const MomentKind kind :
       {MomentKind::kPeakLoad, MomentKind::kMidBatch, MomentKind::kCheckpointEnd,
        MomentKind::kRebalance, MomentKind::kScaleOut, MomentKind::kClosestCall,
        MomentKind::kAction}) {
    for (const Time time : without.moments[index_of(kind)]) {
      if (from <= time && time <= fault.end() + 2 * kSecond)
        return fmt::format("meets {} at {}", name_of(kind), format_duration(time));
    }
  }
  return "at an ordinary time";
}

bool cites(const Account& account, const std::string& path) {
  return std::ranges::any_of(account.steps, [&](const run::Step& step) {
    return std::ranges::count(step.settings, path) > 0;
  });
}

bool cites(std::span<const Account> accounts, const std::string& path) {
  return std::ranges::any_of(accounts, [&](const Account& each) { return cites(each, path); });
}

/// What the fault holds back, at the first of some likely moments at which the groups trace their
/// trouble to it. `next` is when the next added fault strikes, which its after-effects may meet.
std::vector<Account> effects_of(const Fault& fault, const std::string& path,
                                const run::Replay& replay, std::optional<Time> next) {
  const Time loss = fault.at + fault.notice;
  std::vector<Time> times{round_down((loss + fault.end()) / 2, kSecond), fault.end() - kSecond,
                          loss};
  if (next) times.insert(times.begin(), *next - kSecond);
  for (const Time time : times) {
    if (time < fault.at || time > replay.scenario.duration) continue;
    std::vector<Account> accounts = run::explain_holdups(replay, time);
    if (!cites(accounts, path)) continue;
    // Each step is told once, so those before the last that cites the fault may lead up to it.
    while (!cites(accounts.back(), path)) accounts.pop_back();
    return accounts;
  }
  return {};
}

std::vector<Account> accounts_of(const Weakness& weakness, const run::Replay& replay,
                                 bool has_own_faults) {
  std::vector<std::string> paths;
  for (const std::optional<EntryId>& entry : entries_of(replay.scenario, weakness.faults))
    paths.push_back(entry ? replay.scenario.timeline[*entry].path : "");
  std::vector<Account> failure = run::explain_verdict(
      replay, weakness.expectation, weakness.result.expectations[weakness.expectation].verdict);
  const auto is_cited = [&](const std::string& path) {
    return path.empty() || cites(failure, path);
  };
  // The worst moment may be the doing of the scenario's own fault, which alone breaks nothing.
  if (has_own_faults && std::ranges::none_of(paths, is_cited)) {
    failure.resize(1);
    failure[0].steps.clear();
    failure[0].reasons.push_back({weakness.faults[0].at,
                                  "it holds with the scenario's own faults alone, but not with the "
                                  "harm that the added ones do as well"});
  }
  std::vector<Account> accounts;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    if (is_cited(paths[index]) || cites(accounts, paths[index])) continue;
    const std::optional<Time> next =
        index + 1 < paths.size() ? std::optional(weakness.faults[index + 1].at) : std::nullopt;
    std::ranges::move(effects_of(weakness.faults[index], paths[index], replay, next),
                      std::back_inserter(accounts));
  }
  std::ranges::move(failure, std::back_inserter(accounts));
  return accounts;
}

}  // namespace

void explain_weakness(Weakness& weakness, const Trial& hunted, Duration rest, Runner runner) {
  Trial& trial = weakness.trial;
  runner.run({&trial, 1});
  runner.explain_failures({&trial, 1});
  if (runner.was_interrupted()) throw run::Interrupted();
  weakness.result = summarise(trial);
  weakness.job = present(worst_failure(trial, weakness.expectation, trial.outcomes.size()));
  const run::Replay replay{*trial.scenario, trial.id_of(weakness.job), runner.run_options()};

  for (const Fault& fault : weakness.faults) {
    Faults others = weakness.faults;
    others.erase(std::ranges::find(others, fault));
    weakness.occasions.push_back(occasion_of(
        fault,
        survey(with_faults(*hunted.scenario, others), replay.id, replay.options, Time{}, rest),
        rest));
  }
  const bool has_own_faults =
      std::ranges::any_of(hunted.scenario->timeline, is_fault, &TimelineEntry::verb);
  weakness.accounts = accounts_of(weakness, replay, has_own_faults);
}

}  // namespace fleetsim::study
