#include "sim/study/charts/metric_plot.h"

namespace fleetsim::study {
namespace {

/// Whether the term changes with time alone, and not only at events.
bool moves_between_events(const Term& term) {
  constexpr std::array kSteady{Metric::kCost, Metric::kRequests, Metric::kUnserved,
                               Metric::kRefreshSeconds};
  constexpr std::array kTimed{Operation::kMean, Operation::kHours, Operation::kSeconds,
                              Operation::kLongest};
  return term.operation == Operation::kSelector
             ? std::ranges::count(kSteady, term.selector.metric) > 0
             : std::ranges::count(kTimed, term.operation) > 0;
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
  panel.curves.add_jump(now, before_ ? std::array{follow(*before_, now)} : value, value);
  before_ = evaluator();
}

double MetricPlot::follow(observe::Evaluator& evaluator, Time now) {
  const TermId root = evaluator.expression().root();
  const Time from = evaluator.now();
  const Duration slice = panel.curves.slice();
  std::vector<Curves::Row> rows{{from, {evaluator.value(root)}}};
  // A stretch within one slice still gets a point in its middle, to see whether it bends.
  const Duration step = std::max(Duration{1}, std::min(slice, (now - from) / 2));
  while (evaluator.now() < now) {
    evaluator.move_to(std::min(now, evaluator.now() + step));
    rows.push_back({evaluator.now(), {evaluator.value(root)}});
  }
  const double first = rows.front().values[0];
  const double last = rows.back().values[0];
  if (rows.size() < 3) return last;
  const std::span inner = std::span(rows).subspan(1, rows.size() - 2);
  const bool bends = std::ranges::any_of(inner, [&](const Curves::Row& row) {
    const double straight =
        first + (last - first) * to_seconds(row.at - from) / to_seconds(now - from);
    return !(std::abs(row.values[0] - straight) <= 1e-6 * std::abs(straight));
  });
  if (!bends) return last;
  panel.is_curved = true;
  for (const Curves::Row& row : inner) panel.curves.add(row.at, row.values);
  return last;
}

}  // namespace fleetsim::study
