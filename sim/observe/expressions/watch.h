#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/observe/expressions/evaluator.h"

namespace fleetsim::observe {

/// Follows an expression through a window, and calls `observe` whenever a metric in it jumps or a
/// comparison in it flips.
class Watch {
 public:
  Watch(Expression expression, Metrics& metrics, Time from, Time until)
      : evaluator_(std::move(expression), metrics), from_(from), until_(until) {}
  virtual ~Watch() = default;

  /// Call after the last event of each instant.
  void notice(Time now) {
    if (!closed_ && evaluator_.has_news()) catch_up(now);
  }
  /// Like `notice`, but brings the value up to date even if no metric has jumped.
  void catch_up(Time now);
  /// The value at any point of the present instant. Unlike `catch_up`, this changes nothing.
  double peek(Time now) const;
  const Evaluator& evaluator() const { return evaluator_; }

 protected:
  virtual void observe() {}
  /// Called before time passes. Nothing jumps or flips between now and `until`.
  virtual void look_ahead(Time /*until*/) {}

 private:
  void visit();

  Evaluator evaluator_;
  Time from_;
  Time until_;
  bool opened_ = false;
  bool closed_ = false;
};

/// The statistics of any expression over the whole run.
class FigureWatch final : public Watch {
 public:
  FigureWatch(const Expression& expression, Metrics& metrics, Time end);
  double value() const { return evaluator().value(root_); }
  Stats stats() const;

 private:
  TermId root_;
};

/// A value that an expectation compared.
struct Seen {
  std::string text;
  double value = 0;
  bool is_time = false;
};

/// Whether an expectation held in one run, with the evidence.
struct Verdict {
  bool held = true;
  /// The moment that decided it. For an `always` that held, the moment when it came closest to
  /// failing.
  Time at{};
  std::vector<Seen> seen;
  Origin origin;
  /// How badly it failed: the gap between the two sides over the larger, from 0 to 2.
  double miss = 0;
};

/// Watches an expectation's condition, and reaches its verdict.
class Judge final : public Watch {
 public:
  Judge(const Expectation& expectation, Metrics& metrics);
  const Verdict& verdict() const { return verdict_; }

 private:
  void observe() override;
  double margin() const;
  double relative_miss() const;
  void take_evidence();

  const Expectation& expectation_;
  std::vector<TermId> compared_;
  Verdict verdict_;
  bool decided_ = false;
  std::optional<double> closest_;
};

}  // namespace fleetsim::observe
