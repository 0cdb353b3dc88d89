#include "sim/run/explain/demand_rise.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text/text.h"

namespace fleetsim::run {

DemandRise::DemandRise(Simulation& simulation, const Expression& condition)
    : end_(simulation.world().scenario.duration) {
  const auto load = std::ranges::find_if(condition.terms, [](const Term& term) {
    return term.operation == Operation::kSelector && is_about_load(term.selector.metric);
  });
  if (load == condition.terms.end()) return;
  Selector demand{Metric::kDemand};
  for (const Label owner : {Label::kGroup, Label::kWorkload})
    demand.labels[index_of(owner)] = load->selector.labels[index_of(owner)];
  demand_ = &simulation.track(demand).line();
  simulation.on_each_change([this](Time now) { sample(now); });
}

void DemandRise::sample(Time now) {
  if (latest_ == demand_->value) return;
  if (latest_ && now >= end_ - kHour && *latest_ <= lowest_) {
    lowest_ = *latest_;
    lowest_until_ = now;
  }
  latest_ = demand_->value;
}

std::optional<std::string> DemandRise::tell() const {
  constexpr double kLeastRise = 1.1;
  if (!latest_ || *latest_ <= kLeastRise * lowest_) return std::nullopt;
  const std::string when =
      lowest_until_ == end_
          ? "at " + format_duration(end_)
          : fmt::format("between {} and {}", format_duration(lowest_until_), format_duration(end_));
  return fmt::format("demand rises from {} to {} requests a second {}", format_number(lowest_),
                     format_number(*latest_), when);
}

}  // namespace fleetsim::run
