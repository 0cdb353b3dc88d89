#pragma once

#include <optional>
#include <string>

#include "sim/run/simulation.h"

namespace fleetsim::run {

/// Demand has no events, so no chain of causes leads to it. This follows the demand that a
/// condition reads through the last hour of a replay, to tell how it has risen.
class DemandRise {
 public:
  /// It takes the simulation's `on_each_change`, and must outlive its run.
  DemandRise(Simulation& simulation, const Expression& condition);
  DemandRise(const DemandRise&) = delete;
  DemandRise& operator=(const DemandRise&) = delete;

  /// Once the replay is over. None if the condition reads no load, or demand has hardly risen.
  std::optional<std::string> tell() const;

 private:
  void sample(Time now);

  Time end_;
  const observe::Line* demand_ = nullptr;
  std::optional<double> latest_;
  /// The lowest demand of the hour, and when it last gave way to another.
  double lowest_ = kNoLimit;
  Time lowest_until_{};
};

}  // namespace fleetsim::run
