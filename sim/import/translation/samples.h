#pragma once

#include "sim/import/translation/translation.h"

namespace fleetsim::import {

/// One point of a monitoring service's series.
struct MetricSample {
  const Resource* resource;
  /// The time is in milliseconds since any fixed moment.
  double time;
  double value;
  /// What was measured. Either may be empty.
  std::string group_id;
  std::string instance_id;
};

/// Gives each group its samples: as its `load` if they are CPU use in percent, or else as one of
/// its `metrics`. The options say which.
void add_samples(Translation& translation, std::span<const MetricSample> samples);

}  // namespace fleetsim::import
