#include "sim/observe/expressions/watch.h"

namespace fleetsim::observe {
namespace {

Expression with_statistics(Expression expression) {
  const TermId root = expression.root();
  for (const Operation statistic : {Operation::kMin, Operation::kMax, Operation::kMean}) {
    expression.terms.add({.operation = statistic, .left = root, .right = root});
  }
  return expression;
}

bool is_constant(const Expression& expression, TermId id) {
  const Term& term = expression.terms[id];
  if (term.is_leaf()) return term.operation == Operation::kNumber;
  return !is_function(term.operation) && is_constant(expression, term.left) &&
         is_constant(expression, term.right);
}

/// The sides of a condition's comparisons that are not constants.
void find_compared(const Expression& expression, TermId id, std::vector<TermId>& found) {
  const Term& term = expression.terms[id];
  if (term.is_condition()) {
    find_compared(expression, term.left, found);
    find_compared(expression, term.right, found);
    return;
  }
  const auto same_text = [&](TermId other) { return expression.terms[other].text == term.text; };
  if (!is_constant(expression, id) && std::ranges::none_of(found, same_text)) found.push_back(id);
}

}  // namespace

void Watch::visit() {
  evaluator_.mark();
  observe();
}

void Watch::catch_up(Time now) {
  if (closed_) return;
  // The time before `now` is covered first, while the evaluator still has the metrics as they were.
  if (!opened_ && from_ < now) {
    opened_ = true;
    evaluator_.open(from_);
    visit();
  }
  const Time reach = std::min(now, until_);
  while (opened_ && evaluator_.now() < reach) {
    const Time next = evaluator_.next_crossing(reach);
    look_ahead(next);
    evaluator_.move_to(next);
    if (evaluator_.now() < now) visit();
  }
  closed_ = until_ < now;
  if (closed_) return;

  evaluator_.load();
  if (!opened_ && from_ == now) {
    opened_ = true;
    evaluator_.open(now);
  }
  if (opened_) visit();
}

double Watch::peek(Time now) const {
  Watch copy = *this;
  copy.catch_up(now);
  return copy.evaluator_.value(evaluator_.expression().root());
}

FigureWatch::FigureWatch(const Expression& expression, Metrics& metrics, Time end)
    : Watch(with_statistics(expression), metrics, Time{}, end), root_(expression.root()) {}

Stats FigureWatch::stats() const {
  const auto statistic = [&](std::size_t offset) {
    return evaluator().value(static_cast<TermId>(index_of(root_) + offset));
  };
  return {statistic(1), statistic(2), statistic(3), value()};
}

Judge::Judge(const Expectation& expectation, Metrics& metrics)
    : Watch(expectation.condition, metrics, expectation.from, expectation.until),
      expectation_(expectation) {
  const Expression& condition = expectation.condition;
  find_compared(condition, condition.root(), compared_);
  for (const TermId id : compared_) {
    verdict_.seen.push_back({condition.terms[id].text, 0, condition.terms[id].is_time()});
  }
}

/// How comfortably a single comparison holds; 0 for any other condition.
double Judge::margin() const {
  const Term& root = expectation_.condition.terms[expectation_.condition.root()];
  if (root.operation != Operation::kCompare || root.comparison == Comparison::kUnequal) return 0;
  const double excess = evaluator().value(root.left) - evaluator().value(root.right);
  if (root.comparison == Comparison::kEqual) return -std::abs(excess);
  return points_up(root.comparison) ? excess : -excess;
}

double Judge::relative_miss() const {
  const Term& root = expectation_.condition.terms[expectation_.condition.root()];
  if (evaluator().is_true()) return 0;
  if (root.operation != Operation::kCompare) return 1;
  const double left = evaluator().value(root.left);
  const double right = evaluator().value(root.right);
  const double miss =
      left == right ? 0 : std::abs(left - right) / std::max(std::abs(left), std::abs(right));
  return std::isnan(miss) ? 1 : miss;
}

void Judge::observe() {
  using Kind = Expectation::Kind;
  if (decided_) {
    if (!verdict_.held) verdict_.miss = std::max(verdict_.miss, relative_miss());
    return;
  }
  if (expectation_.kind == Kind::kFinally && evaluator().now() != expectation_.until) return;
  verdict_.held = evaluator().is_true();
  decided_ = expectation_.kind == Kind::kFinally ||
             verdict_.held == (expectation_.kind == Kind::kEventually);
  // Until it is decided, the evidence is the moment when the condition came nearest to flipping.
  const double distance = std::abs(margin());
  if (decided_ || !closest_ || distance < *closest_) {
    closest_ = distance;
    take_evidence();
  }
  // What kept an `eventually` from happening is best seen at its deadline.
  if (!verdict_.held && !decided_)
    verdict_.origin = evaluator().origin(expectation_.condition.root());
}

void Judge::take_evidence() {
  verdict_.at = evaluator().now();
  verdict_.miss = relative_miss();
  verdict_.origin = evaluator().origin(expectation_.condition.root());
  for (std::size_t index = 0; index < compared_.size(); ++index) {
    verdict_.seen[index].value = evaluator().value(compared_[index]);
  }
}

}  // namespace fleetsim::observe
