#pragma once

#include <optional>

#include "sim/traffic/traffic.h"

namespace fleetsim::scaling {

/// A signal's value now.
struct Reading {
  double value = 0;
  /// On the instances where it is lowest and highest.
  double lowest = value;
  double highest = value;
  /// How much it rises each second, until the next change.
  double slope = 0;
};

/// For any signal but a series. None if there is no data.
std::optional<Reading> read_signal(const Signal& signal, const fleet::Group& group,
                                   const traffic::Traffic& traffic);

}  // namespace fleetsim::scaling
