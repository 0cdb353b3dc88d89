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
    if (term.is_sliding()) windows_.try_emplace(id, term.operation, term.window);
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
  if (term.is_sliding()) return sliding_function_at(id, time);
  if (is_function(term.operation)) return function_at(id, time);
  const double left = operand_at(term.left, time);
  if (term.operation == Operation::kNot) {
    // Comparing an unknown cost gives false, which must not turn into a pass.
    const auto is_unknown = [&](TermId side) { return std::isnan(value_at(side, time)); };
    return left == 0 && !any_side(expression_, term.left, is_unknown) ? 1 : 0;
  }
  const double right = operand_at(term.right, time);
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

/// A condition keeps its value up to its next crossing, and only then counts as flipped.
double Evaluator::operand_at(TermId id, Time time) const {
  return value_at(id, expression_.terms[id].is_condition() ? now_ : time);
}

double Evaluator::function_at(TermId id, Time time) const {
  const Term& term = expression_.terms[id];
  const Memory& memory = memory_[id];
  const double running = memory.in_stretch ? to_seconds(time - now_) : 0;
  switch (term.operation) {
    case Operation::kIncrease:
      return operand_at(term.left, time) - memory.total;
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
      return extreme(term.operation, memory.total, operand_at(term.left, time));
  }
}

Time Evaluator::start_of_window(const Term& function, Time time) const {
  return std::max(opened_, time - function.window);
}

/// The window is made of the remembered past, up to now, and of the present stretch after that.
double Evaluator::sliding_function_at(TermId id, Time time) const {
  const Term& term = expression_.terms[id];
  const SlidingWindow& past = windows_.at(id);
  const Time start = start_of_window(term, time);
  const Time present = std::max(start, now_);
  // At a corner the first piece still counts, as this is the value just before it.
  const bool has_past = !past.is_empty() && start <= now_;
  const double latest = operand_at(term.left, time);
  const double earliest = has_past ? past.value_at(start) : operand_at(term.left, start);
  if (term.operation == Operation::kIncrease) return latest - earliest;
  if (is_extreme(term.operation)) {
    const double peak = has_past && past.peak() != nullptr ? past.peak()->value : earliest;
    return extreme(term.operation, extreme(term.operation, earliest, peak),
                   extreme(term.operation, operand_at(term.left, present), latest));
  }
  if (term.operation == Operation::kLongest) {
    const Time since = has_past ? std::max(start, past.true_since()) : present;
    return std::max(has_past ? past.longest_spell_from(start) : 0,
                    latest != 0 ? to_seconds(time - since) : 0);
  }
  const double area =
      (has_past ? past.area_from(start) : 0) + integral(term.left, present, time, 0);
  if (term.operation == Operation::kMean)
    return time == start ? latest : area / milliseconds(time - start);
  return area / milliseconds(term.operation == Operation::kHours ? kHour : kSecond);
}

/// A window's function changes course when its start passes a change in the operand.
Time Evaluator::next_corner(TermId function, Time limit) const {
  const Term& term = expression_.terms[function];
  if (now_ < opened_ + term.window) return std::min(limit, opened_ + term.window);
  const SlidingWindow::Piece next{now_, limit, value(term.left), operand_at(term.left, limit)};
  return std::min(limit, windows_.at(function).first_corner(next) + term.window);
}

/// A curve, such as a ratio of two totals, is halved until its pieces are nearly straight.
void Evaluator::remember(TermId function, Time from, Time until, int depth) {
  constexpr int kDepthMax = 8;
  const TermId operand = expression_.terms[function].left;
  SlidingWindow& past = windows_.at(function);
  const SlidingWindow::Piece piece{from, until, operand_at(operand, from),
                                   operand_at(operand, until)};
  const Time middle = from + (until - from) / 2;
  if (memory_[operand].drifts && middle > from && depth < kDepthMax &&
      !past.is_straight(piece, middle, operand_at(operand, middle))) {
    remember(function, from, middle, depth + 1);
    remember(function, middle, until, depth + 1);
  } else {
    past.add(piece, {from, from, origin(operand).cause});
  }
}

double Evaluator::integral(TermId id, Time from, Time until, int depth) const {
  constexpr int kDepthMax = 16;
  if (from == until) return 0;
  if (!memory_[id].drifts) return operand_at(id, from) * milliseconds(until - from);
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
  return order_of(operand_at(comparison.left, time), operand_at(comparison.right, time));
}

Time Evaluator::next_crossing(Time limit) const {
  for (const TermId id : expression_.terms.ids()) {
    const Term& term = expression_.terms[id];
    if (term.is_sliding()) limit = next_corner(id, limit);
    if (term.operation != Operation::kCompare ||
        !(memory_[term.left].drifts || memory_[term.right].drifts)) {
      continue;
    }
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
    if (term.is_sliding()) {
      remember(id, now_, time, 0);
    } else if (term.operation == Operation::kHours || term.operation == Operation::kMean) {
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
      memory.drifts = memory.line.moves();
      continue;
    }
    memory.drifts =
        !term.is_condition() && (memory_[term.left].drifts || memory_[term.right].drifts);
    if (term.is_sliding()) {
      windows_.at(id).drop_before(start_of_window(term, now_));
      memory.drifts = true;
    } else if (is_extreme(term.operation)) {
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
  if (term.is_sliding()) {
    const SlidingWindow::Peak* peak = windows_.at(id).peak();
    return peak != nullptr && peak->value == value(id) ? peak->origin : origin(term.left);
  }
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
