#pragma once

#include "sim/observe/expressions/watch.h"
#include "sim/study/charts/recording.h"

namespace fleetsim::study {

/// Draws the chart of one `--metric`: as steps if it only ever jumps, and otherwise as lines that
/// show both sides of each jump.
class MetricPlot final : public observe::Watch {
 public:
  MetricPlot(const Expression& metric, observe::Metrics& metrics, const Curves& blank);

  /// Complete after the run.
  Panel panel;

 private:
  void observe() override;
  void look_ahead(Time until) override;

  /// The value just before the next observation.
  std::optional<double> before_;
};

}  // namespace fleetsim::study
