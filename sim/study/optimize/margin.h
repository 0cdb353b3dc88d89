#pragma once

#include "sim/observe/expressions/watch.h"

namespace fleetsim::study {

/// How far a verdict is from flipping, in its condition's own unit or, for an `eventually` that
/// held, in seconds. None if the condition is no single comparison.
inline std::optional<double> gap_to_limit(const Expectation& expectation,
                                          const observe::Verdict& verdict) {
  const Table<TermId, Term>& terms = expectation.condition.terms;
  const Term& root = terms[expectation.condition.root()];
  if (expectation.kind == Expectation::Kind::kEventually && verdict.held)
    return to_seconds(expectation.until - verdict.at);
  if (root.operation != Operation::kCompare || verdict.seen.empty()) return std::nullopt;
  if (verdict.seen.size() == 2) return std::abs(verdict.seen[0].value - verdict.seen[1].value);
  for (const TermId side : {root.left, root.right}) {
    if (terms[side].operation == Operation::kNumber)
      return std::abs(verdict.seen[0].value - terms[side].number);
  }
  return std::nullopt;
}

}  // namespace fleetsim::study
