#pragma once

#include <vector>

#include "sim/run/simulation.h"
#include "sim/study/fault.h"

namespace fleetsim {

/// What one run offers to a hunt.
struct Survey {
  struct Opening {
    Time at{};
    Aim aim{};
  };

  /// The fragile moments, each once. Every aim has one before any has two.
  std::vector<Opening> openings;
  /// The faults that were played.
  Faults faults;
  /// Where the groups may launch.
  std::vector<ZoneId> zones;
  bool has_spot = false;
};

/// Plays a run, and notes its fragile moments from `from` on. `rest` is how long after one fault
/// another zone may be struck.
Survey survey(const Scenario& scenario, const RunId& id, const RunOptions& options, Time from,
              Duration rest);

}  // namespace fleetsim
