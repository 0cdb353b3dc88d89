#pragma once

#include <map>
#include <vector>

#include "sim/observe/expressions/sliding_window.h"
#include "sim/observe/metrics/metrics.h"

namespace fleetsim::observe {

/// An expression's value as time passes, with its functions taken from `open` to now, or over their
/// sliding windows. It reads the
/// metrics only in `load`. So even after they have changed, it can still be moved through the time
/// before the change.
class Evaluator {
 public:
  Evaluator(Expression expression, Metrics& metrics);

  const Expression& expression() const { return expression_; }
  /// Whether a metric that it reads has changed since `load`.
  bool has_news() const;
  /// Takes the metrics as they are now.
  void load();
  /// Starts the window of time that its functions cover.
  void open(Time time);

  Time now() const { return now_; }
  /// The first moment up to `limit` at which a comparison flips although no metric jumps, or a
  /// sliding window passes a change.
  Time next_crossing(Time limit) const;
  /// Lets time pass, no further than `next_crossing`.
  void move_to(Time time);
  /// Takes note of the value at this instant, after `load` if the metrics jumped.
  void mark();

  double value(TermId term) const { return value_at(term, now_); }
  /// For a time from now up to `next_crossing`. At its end, this is the value just before it.
  double value_at(TermId id, Time time) const;
  bool is_true() const { return value(expression_.root()) != 0; }
  Origin origin(TermId id) const;

 private:
  /// What is kept for each term.
  struct Memory {
    const Track* track = nullptr;
    std::uint64_t version = 0;
    Line line;
    bool drifts = false;  // Whether it changes between events.
    double total = 0;     // An extreme, an integral, a starting value or a time.
    // For `seconds` and `longest`, a stretch is a time in which the condition holds without a
    // break.
    double stretch = 0;
    double longest = 0;
    bool in_stretch = false;
    Origin origin;
    Origin stretch_origin;
  };

  double function_at(TermId id, Time time) const;
  double sliding_function_at(TermId id, Time time) const;
  double operand_at(TermId id, Time time) const;
  Time start_of_window(const Term& function, Time time) const;
  Time next_corner(TermId function, Time limit) const;
  void remember(TermId function, Time from, Time until, int depth);
  double integral(TermId id, Time from, Time until, int depth) const;
  int side_at(const Term& comparison, Time time) const;
  void note_extreme(TermId id, Time time);

  Expression expression_;
  Table<TermId, Memory> memory_;
  std::map<TermId, SlidingWindow> windows_;
  Time opened_{};
  Time now_{};
};

}  // namespace fleetsim::observe
