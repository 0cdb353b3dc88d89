#pragma once

// The key moments of a load. Demand is a quantity and has no events, so these watch its metrics.

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "sim/observe/expressions/watch.h"

namespace fleetsim::observe {

/// Demand at least doubled within half an hour.
struct Spike {
  Time began{};
  Time peaked{};
  double low = 0;
  double peak = 0;
};

class SpikeWatch final : public Watch {
 public:
  /// `on_spike` is called as each of the first few spikes is seen.
  SpikeWatch(const Selector& demand, Metrics& metrics, std::function<void()> on_spike);

  /// The largest few, leaving out those that are small beside the run's highest demand.
  std::vector<Spike> spikes() const;

 private:
  /// A value of demand, and when it gave way to the next.
  struct Level {
    double value = 0;
    Time until{};
  };

  void observe() override;

  std::function<void()> on_spike_;
  std::size_t announced_ = 0;
  std::optional<double> previous_;
  double highest_ = 0;
  /// The recent levels that are lower than all later ones. The first is the lowest of the window.
  std::deque<Level> lows_;
  std::optional<Spike> rising_;
  std::vector<Spike> spikes_;
};

/// A stretch in which requests were dropped, or failed by error, with any short breaks.
struct Overload {
  Time from{};
  Time until{};
  double dropped = 0;
  Metric metric = Metric::kUnserved;
};

class OverloadWatch final : public Watch {
 public:
  /// `lost` is `unserved` or `errors`. A queue near its capacity always loses a trickle, so a share
  /// of the demand up to `share_ignored` does not count.
  OverloadWatch(const Selector& lost, Metrics& metrics, double share_ignored);

  /// The few that dropped most.
  std::vector<Overload> overloads() const;

 private:
  void observe() override;

  Metric metric_;
  const Line& lost_;
  const Line& requests_;
  double share_ignored_;
  bool is_dropping_ = false;
  double dropped_before_ = 0;
  std::optional<Overload> latest_;
  std::vector<Overload> overloads_;
};

}  // namespace fleetsim::observe
