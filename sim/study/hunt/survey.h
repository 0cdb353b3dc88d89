#pragma once

#include <array>
#include <map>
#include <set>
#include <vector>

#include "sim/run/simulation.h"
#include "sim/study/hunt/fault.h"

namespace fleetsim::study {

/// Where and when faults could do harm in one run.
struct Survey {
  struct FragileMoment {
    Time at{};
    MomentKind kind{};
  };

  /// A sample of the fragile moments, each once: one of every kind, then a second of every kind,
  /// and so on.
  std::vector<FragileMoment> sampled;
  /// All the fragile moments of each kind.
  std::array<std::vector<Time>, kCountOf<MomentKind>> moments;
  /// The faults that were played.
  Faults faults;
  /// Where the groups may launch.
  std::vector<ZoneId> zones;
  /// The notices that its spot instances get; empty if it has none.
  std::set<Duration> spot_notices;
  /// The images that a group launches and did not start with, each with its first launch.
  std::map<std::pair<GroupId, ImageId>, Time> releases;
};

/// Plays a run, and notes its fragile moments from `from` on. `rest` is how long after one fault
/// another zone may be struck.
Survey survey(const ScenarioSpec& scenario, const run::RunId& id, const run::RunOptions& options,
              Time from, Duration rest);

}  // namespace fleetsim::study
