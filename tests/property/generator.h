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

}  // namespace fleetsim
