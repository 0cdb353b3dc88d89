#pragma once

#include <vector>

#include "sim/observe/metrics/metrics.h"

namespace fleetsim::observe {

/// When a term took its present value, and the event that caused that.
struct Origin {
  Time at{};
  Time until{};  // The end of the stretch, for `seconds` and `longest`.
  EventId cause = kNoEvent;
};

/// An expression's value as time passes, with its functions taken from `open` to now. It reads the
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
  /// The first moment up to `limit` at which a comparison flips although no metric jumps.
  Time next_crossing(Time limit) const;
  /// Lets time pass, no further than `next_crossing`.
  void move_to(Time time);
  /// Takes note of the value at this instant, after `load` if the metrics jumped.
  void mark();

  double value(TermId term) const { return value_at(term, now_); }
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

  double value_at(TermId id, Time time) const;
  double function_at(TermId id, Time time) const;
  double integral(TermId id, Time from, Time until, int depth) const;
  int side_at(const Term& comparison, Time time) const;
  void note_extreme(TermId id, Time time);

  Expression expression_;
  Table<TermId, Memory> memory_;
  Time opened_{};
  Time now_{};
};

}  // namespace fleetsim::observe
