#pragma once

// A plain simulator of single requests, against which the flow is checked. It includes nothing of
// fleetsim's, so that the two cannot share a mistake. Times are in seconds.

#include <cstdint>
#include <vector>

namespace request_by_request {

struct Instance {
  /// How many requests it works on at once.
  int workers = 1;
  double slowdown = 1;
  double error_rate = 0;
  double joins_at = -1e9;
};

struct DemandStep {
  double from = 0;
  double rate = 0;
};

struct Setup {
  std::vector<Instance> instances;
  std::vector<DemandStep> demand;
  double duration = 0;
  /// The first rate runs for this long before time 0, and is not counted.
  double lead_in = 0;
  double mean_service = 0;
  /// Of a lognormal; 0 for an exponential.
  double sigma = 0;
  double timeout = 0;
  int retries = 0;
  /// Otherwise each attempt goes to an instance drawn at random.
  bool one_queue = false;
};

struct Tally {
  /// Means over the repeats.
  double requests = 0;
  double failures = 0;
  /// Of the attempts that answered a request, in all repeats together.
  double p99 = 0;
};

Tally simulate(const Setup& setup, int repeats, std::uint64_t seed);

}  // namespace request_by_request
