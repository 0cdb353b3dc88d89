#include "sim/study/charts/metric_plot.h"

namespace fleetsim::study {
namespace {

/// Whether the term changes with time alone, and not only at events.
bool moves_between_events(const Term& term) {
  using enum Metric;
  if (term.operation == Operation::kSelector) {
    return is_any_of(term.selector.metric, kCost, kRefreshSeconds, kOldestJobAge) ||
           (is_about_load(term.selector.metric) && is_running_total(term.selector.metric));
  }
  return is_any_of(term.operation, Operation::kMean, Operation::kHours, Operation::kSeconds,
                   Operation::kLongest);
}

Panel::Kind kind_of_chart(const Expression& metric) {
  const bool moves = !metric.terms[metric.root()].is_condition() &&
                     std::ranges::any_of(metric.terms, moves_between_events);
  return moves ? Panel::Kind::kTotal : Panel::Kind::kLevel;
}

}  // namespace

MetricPlot::MetricPlot(const Expression& metric, observe::Metrics& metrics, const Curves& blank)
    : observe::Watch(metric, metrics, Time{}, kNever),
      panel{kind_of_chart(metric), metric.text(), {"value"}, blank} {}

void MetricPlot::observe() {
  const Time now = evaluator().now();
  const std::array value{evaluator().value(evaluator().expression().root())};
  if (panel.kind == Panel::Kind::kLevel) {
    if (panel.curves.is_news(now, value)) panel.curves.add(now, value);
    return;
  }
  panel.curves.add_jump(now, std::array{std::exchange(before_, std::nullopt).value_or(value[0])},
                        value);
}

void MetricPlot::look_ahead(Time until) {
  if (panel.kind == Panel::Kind::kLevel) return;
  const auto value_at = [&](Time time) {
    return evaluator().value_at(evaluator().expression().root(), time);
  };
  const Time from = evaluator().now();
  const double first = value_at(from);
  const double last = before_.emplace(value_at(until));
  // A stretch within one slice still gets a point in its middle, to see whether it bends.
  const Duration step = std::max(Duration{1}, std::min(panel.curves.slice(), (until - from) / 2));
  std::vector<Curves::Row> rows;
  for (Time time = from + step; time < until; time += step)
    rows.push_back({time, {value_at(time)}});
  const bool bends = std::ranges::any_of(rows, [&](const Curves::Row& row) {
    const double straight =
        first + (last - first) * to_seconds(row.at - from) / to_seconds(until - from);
    return !(std::abs(row.values[0] - straight) <= 1e-6 * std::abs(straight));
  });
  if (!bends) return;
  panel.is_curved = true;
  for (const Curves::Row& row : rows) panel.curves.add(row.at, row.values);
}

}  // namespace fleetsim::study
