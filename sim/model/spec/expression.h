#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "sim/base/comparison.h"
#include "sim/base/time.h"
#include "sim/model/metric.h"

namespace fleetsim::inline model {

enum class Operation : std::uint8_t {
  kMin,
  kMax,
  kMean,
  kIncrease,
  kHours,
  kSeconds,
  kLongest,
  kNumber,
  kSelector,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kCompare,
  kAnd,
  kOr,
  kNot,
};

struct FunctionInfo {
  Operation operation;
  std::string_view name;
};
inline constexpr auto kFunctions = std::to_array<FunctionInfo>({
    {Operation::kMin, "min"},
    {Operation::kMax, "max"},
    {Operation::kMean, "mean"},
    {Operation::kIncrease, "increase"},
    {Operation::kHours, "hours"},
    {Operation::kSeconds, "seconds"},
    {Operation::kLongest, "longest"},
});
inline constexpr auto kFunctionNames = names_in_table(kFunctions);

constexpr bool is_function(Operation operation) {
  return std::ranges::find(kFunctions, operation, &FunctionInfo::operation) != kFunctions.end();
}
constexpr bool is_extreme(Operation operation) {
  return is_any_of(operation, Operation::kMin, Operation::kMax);
}

enum class TermId : std::uint16_t {};

struct Term {
  Operation operation = Operation::kNumber;
  TermId left{};
  TermId right{};
  double number = 0;
  Selector selector;
  Comparison comparison{};
  std::string text;
  /// For a function, how far it looks back; 0 for the whole time.
  Duration window{};

  bool is_sliding() const { return window > Duration{}; }
  bool is_condition() const {
    return is_any_of(operation, Operation::kCompare, Operation::kAnd, Operation::kOr,
                     Operation::kNot);
  }
  bool is_leaf() const {
    return operation == Operation::kNumber || operation == Operation::kSelector;
  }
  /// Whether the value is a number of seconds.
  bool is_time() const {
    return operation == Operation::kSeconds || operation == Operation::kLongest ||
           (operation == Operation::kSelector && is_in_seconds(selector.metric));
  }
};

/// A tree whose terms each come after their operands. One operand is both `left` and `right`.
struct Expression {
  Table<TermId, Term> terms;

  TermId root() const { return static_cast<TermId>(terms.size() - 1); }
  const std::string& text() const { return terms[root()].text; }
  /// Whether any of its selectors passes the test.
  template <class Test>
  bool reads(const Test& test) const {
    return std::ranges::any_of(terms, [&](const Term& term) {
      return term.operation == Operation::kSelector && test(term.selector);
    });
  }

  static Expression of(const Selector& selector, std::string text) {
    Expression expression;
    expression.terms.add(
        {.operation = Operation::kSelector, .selector = selector, .text = std::move(text)});
    return expression;
  }
};

struct Expectation {
  /// `at` is `kFinally` with the window ending at that time.
  enum class Kind : std::uint8_t { kAlways, kEventually, kFinally };

  std::string name;
  std::string text;
  Kind kind = Kind::kAlways;
  Expression condition;
  Time from{};
  Time until{};
  double probability = 1;
};
constexpr auto names(Expectation::Kind) { return words("always", "eventually", "finally"); }

}  // namespace fleetsim::inline model
