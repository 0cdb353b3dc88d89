#pragma once

#include <cstdint>
#include <string>

namespace fleetsim {

struct RandomScenario {
  std::string json;
  /// Some trouble never ends, such as a tight quota or spot lifetimes, so it need not settle.
  bool chronic = false;
};

/// A valid scenario: two hours of faults and requests, then a long calm.
RandomScenario generate_scenario(std::uint64_t seed);

/// The same for node pools and their pods.
RandomScenario generate_cluster(std::uint64_t seed);

/// The same for AWS Auto Scaling groups.
RandomScenario generate_aws_scenario(std::uint64_t seed);

/// Of every seven seeds, two give a cluster.
inline RandomScenario generate_any(std::uint64_t seed) {
  return (seed % 7 < 2 ? generate_cluster : generate_scenario)(seed);
}

inline constexpr int kUsualScenarios = 4200;
/// Set FLEETSIM_SCENARIOS for a longer search, or for a shorter one that skips the coverage check.
int scenario_count();

/// These come on top: 1,500 in the usual run.
inline int aws_scenario_count() { return scenario_count() * 5 / 14; }

}  // namespace fleetsim
