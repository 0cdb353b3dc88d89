#pragma once

#include <optional>
#include <vector>

#include "sim/run/explain/explanation.h"
#include "sim/study/hunt/fault.h"
#include "sim/study/runner/result.h"
#include "sim/study/runner/runner.h"

namespace fleetsim::study {

/// What a hunt may try.
struct HuntBudget {
  std::size_t runs = 2000;
  std::size_t faults = 2;
  std::vector<Verb> kinds{Verb::kZoneOutage, Verb::kStockOut, Verb::kSpotReclaim,
                          Verb::kFailInstances};
  /// How many zones may suffer at once, counting the scenario's own faults.
  std::size_t zones = 1;
  Duration longest = kHour;
  /// How long a zone counts as suffering after its fault. A level that is judged at one moment is
  /// given as long to recover.
  Duration rest = 15 * kMinute;
  /// The only expectation to hunt for; none for all.
  std::optional<std::size_t> expectation;
  /// Draws every fault at random, as a yardstick for the aimed search.
  bool is_blind = false;
};

struct Weakness {
  /// The faults after shrinking. See `entries_of` for their places in the trial's timeline.
  Faults faults;
  /// For each fault, what goes on in the run when it strikes.
  std::vector<std::string> occasions;
  Trial trial;
  Result result;
  std::size_t expectation = 0;
  /// The job in which it fails worst, and why it does.
  std::size_t job = 0;
  std::vector<run::Account> accounts;
};

struct Hunt {
  HuntBudget budget;
  /// With no fault added. If what is hunted fails here, there is no search.
  Result baseline;
  bool fails_unaided = false;
  std::optional<Weakness> weakness;

  /// The runs that the search made until it found something, and those that shrinking then made.
  std::size_t runs = 0;
  std::size_t shrinking_runs = 0;
  /// How many sets of one fault were tried, how many of two, and so on.
  std::vector<std::size_t> tried;
  std::size_t fragile_moments = 0;
  std::size_t zones_in_cloud = 0;
  bool is_partial = false;

  bool passed() const { return !fails_unaided && !weakness; }
};

/// Searches for faults that break an expectation. The result does not depend on the threads.
Hunt hunt(Trial& trial, const HuntBudget& budget, Runner& runner);

}  // namespace fleetsim::study
