#include "sim/observe/expressions/evaluator.h"

namespace fleetsim::observe {
namespace {

/// Unlike with std::min, the result is NaN if either value is, since NaN stands for unknown.
double extreme(Operation which, double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return a + b;
  return which == Operation::kMin ? std::min(a, b) : std::max(a, b);
}

double milliseconds(Duration duration) { return static_cast<double>(duration.count()); }

struct Arc {
  double area;
  bool is_straight;
};

/// Simpson's rule: the area under the parabola through a function's values at both ends of a
/// stretch and in its middle.
template <class Function>
Arc arc_of(const Function& value_at, Time from, Time until) {
  const double first = value_at(from);
  const double last = value_at(until);
  const Time middle = from + (until - from) / 2;
  const double share = milliseconds(middle - from) / milliseconds(until - from);
  const double bend = value_at(middle) - (first + (last - first) * share);
  return {((first + last) / 2 + bend * 2 / 3) * milliseconds(until - from),
          std::abs(bend) <= 1e-6 * std::max(std::abs(first), std::abs(last))};
}

/// Whether `test` holds for a side of any comparison in a condition.
template <class Test>
bool any_side(const Expression& expression, TermId id, const Test& test) {
  const Term& term = expression.terms[id];
  if (!term.is_condition()) return test(id);
  return any_side(expression, term.left, test) ||
         (term.right != term.left && any_side(expression, term.right, test));
}

}  // namespace

Evaluator::Evaluator(Expression expression, Metrics& metrics)
    : expression_(std::move(expression)), memory_(expression_.terms.size()) {
  for (const TermId id : expression_.terms.ids()) {
    const Term& term = expression_.terms[id];
    if (term.operation == Operation::kSelector) memory_[id].track = &metrics.track(term.selector);
  }
}

bool Evaluator::has_news() const {
  return std::ranges::any_of(memory_, [](const Memory& memory) {
    return memory.track != nullptr && memory.track->version() != memory.version;
  });
}

void Evaluator::load() {
  for (Memory& memory : memory_) {
    if (memory.track == nullptr) continue;
    memory.line = memory.track->line();
    memory.version = memory.track->version();
  }
}

void Evaluator::open(Time time) {
  opened_ = time;
  now_ = time;
  for (const TermId id : expression_.terms.ids()) {
    const Term& term = expression_.terms[id];
    if (is_extreme(term.operation) || term.operation == Operation::kIncrease) {
      memory_[id].total = value(term.left);
      memory_[id].origin = origin(term.left);
    }
  }
}

double Evaluator::value_at(TermId id, Time time) const {
  const Term& term = expression_.terms[id];
  if (term.operation == Operation::kNumber) return term.number;
  if (term.operation == Operation::kSelector) return memory_[id].line.at(time);
  if (is_function(term.operation)) return function_at(id, time);
  const double left = value_at(term.left, time);
  if (term.operation == Operation::kNot) {
    // Comparing an unknown cost gives false, which must not turn into a pass.
    const auto is_unknown = [&](TermId side) { return std::isnan(value_at(side, time)); };
    return left == 0 && !any_side(expression_, term.left, is_unknown) ? 1 : 0;
  }
  const double right = value_at(term.right, time);
  switch (term.operation) {
    case Operation::kAdd:
      return left + right;
    case Operation::kSubtract:
      return left - right;
    case Operation::kMultiply:
      return left * right;
    case Operation::kDivide:
      return left == 0 && right == 0 ? 0 : left / right;
    case Operation::kCompare:
      return holds(left, term.comparison, right) ? 1 : 0;
    case Operation::kAnd:
      return std::min(left, right);
    default:
      return std::max(left, right);
  }
}

double Evaluator::function_at(TermId id, Time time) const {
  const Term& term = expression_.terms[id];
  const Memory& memory = memory_[id];
  const double running = memory.in_stretch ? to_seconds(time - now_) : 0;
  switch (term.operation) {
    case Operation::kIncrease:
      return value_at(term.left, time) - memory.total;
    case Operation::kHours:
      return (memory.total + integral(term.left, now_, time, 0)) / milliseconds(kHour);
    case Operation::kMean:
      if (time == opened_) return value_at(term.left, time);
      return (memory.total + integral(term.left, now_, time, 0)) / milliseconds(time - opened_);
    case Operation::kSeconds:
      return memory.total + running;
    case Operation::kLongest:
      return std::max(memory.total, memory.stretch + running);
    default:
      return extreme(term.operation, memory.total, value_at(term.left, time));
  }
}

double Evaluator::integral(TermId id, Time from, Time until, int depth) const {
  constexpr int kDepthMax = 16;
  if (from == until) return 0;
  if (!memory_[id].drifts) return value_at(id, from) * milliseconds(until - from);
  const auto value_then = [&](Time time) { return value_at(id, time); };
  const Arc whole = arc_of(value_then, from, until);
  if (whole.is_straight || until - from < Duration{4}) return whole.area;
  // A curve, such as a ratio of two totals, is halved until that no longer changes its area.
  // Halving until it is straight would take thousands of steps, and nested integrals their product.
  const Time middle = from + (until - from) / 2;
  const double halves =
      arc_of(value_then, from, middle).area + arc_of(value_then, middle, until).area;
  if (std::abs(halves - whole.area) > 1e-7 * std::abs(halves) && depth < kDepthMax) {
    return integral(id, from, middle, depth + 1) + integral(id, middle, until, depth + 1);
  }
  return halves;
}

int Evaluator::side_at(const Term& comparison, Time time) const {
  return order_of(value_at(comparison.left, time), value_at(comparison.right, time));
}

Time Evaluator::next_crossing(Time limit) const {
  for (const TermId id : expression_.terms.ids()) {
    const Term& term = expression_.terms[id];
    if (term.operation != Operation::kCompare || !memory_[id].drifts) continue;
    const int side = side_at(term, now_);
    if (side_at(term, limit) == side) continue;
    for (Time same = now_; limit - same > Duration{1};) {
      const Time middle = same + (limit - same) / 2;
      (side_at(term, middle) == side ? same : limit) = middle;
    }
  }
  return limit;
}

void Evaluator::move_to(Time time) {
  // Outer functions first, while those inside them still describe the stretch that is ending.
  for (std::size_t index = memory_.size(); index-- > 0;) {
    const auto id = static_cast<TermId>(index);
    const Term& term = expression_.terms[id];
    Memory& memory = memory_[id];
    if (term.operation == Operation::kHours || term.operation == Operation::kMean) {
      memory.total += integral(term.left, now_, time, 0);
    } else if (is_extreme(term.operation)) {
      if (memory.drifts) note_extreme(id, time);
    } else if (memory.in_stretch) {
      memory.stretch += to_seconds(time - now_);
      memory.stretch_origin.until = time;
      const bool sums = term.operation == Operation::kSeconds;
      if (memory.stretch > memory.longest) memory.origin = memory.stretch_origin;
      memory.longest = std::max(memory.longest, memory.stretch);
      memory.total = sums ? memory.total + to_seconds(time - now_) : memory.longest;
    }
  }
  now_ = time;
}

void Evaluator::note_extreme(TermId id, Time time) {
  Memory& memory = memory_[id];
  const double reached = function_at(id, time);
  if (reached != memory.total)
    memory.origin = {time, time, origin(expression_.terms[id].left).cause};
  memory.total = reached;
}

void Evaluator::mark() {
  for (const TermId id : expression_.terms.ids()) {
    const Term& term = expression_.terms[id];
    Memory& memory = memory_[id];
    if (term.is_leaf()) {
      memory.drifts = memory.line.slope != 0;
      continue;
    }
    memory.drifts = memory_[term.left].drifts || memory_[term.right].drifts;
    if (is_extreme(term.operation)) {
      note_extreme(id, now_);
    } else if (term.operation == Operation::kHours || term.operation == Operation::kMean) {
      memory.drifts = true;
    } else if (term.operation == Operation::kSeconds || term.operation == Operation::kLongest) {
      const bool was_in = std::exchange(memory.in_stretch, value(term.left) != 0);
      if (!memory.in_stretch) memory.stretch = 0;
      if (memory.in_stretch && !was_in)
        memory.stretch_origin = {now_, now_, origin(term.left).cause};
      memory.drifts = memory.in_stretch;
    }
  }
}

Origin Evaluator::origin(TermId id) const {
  const Term& term = expression_.terms[id];
  if (term.is_leaf()) return {now_, now_, memory_[id].line.cause};
  if (is_extreme(term.operation) || term.operation == Operation::kSeconds ||
      term.operation == Operation::kLongest) {
    return memory_[id].origin;
  }
  const Origin left = origin(term.left);
  const Origin right = origin(term.right);
  return right.cause > left.cause || expression_.terms[term.left].operation == Operation::kNumber
             ? right
             : left;
}

}  // namespace fleetsim::observe
