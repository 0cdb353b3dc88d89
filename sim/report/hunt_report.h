#pragma once

// What `explain` and `hunt` print.

#include <string>
#include <vector>

#include "sim/report/text/page.h"
#include "sim/study/hunt/hunt.h"

namespace fleetsim {

struct Explanation {
  Subject subject;
  RunName run;
  /// Said before the accounts, or in their place.
  std::string remark;
  std::vector<Account> accounts;
  std::vector<Warning> warnings;
};

/// The expectation, and what was seen.
std::string verdict_line(const Result& result, std::size_t expectation);

std::string explanation_page(const Explanation& explanation, Style style);
std::string explanation_json(const Explanation& explanation);

/// `saved_as` is the regression scenario's file, if there is one.
std::string hunt_page(const Hunt& hunt, const std::string& saved_as, Style style);
std::string hunt_json(const Hunt& hunt);

/// "2 faults break `...`", or that nothing was found.
std::string headline_of(const Hunt& hunt);
/// How much was tried, and within what limits.
std::string effort_of(const Hunt& hunt);
/// For each fault its time, what it is, and the moment that it was aimed at.
std::vector<Page::Row> fault_rows(const Weakness& weakness);

/// A scenario that fails until the weakness is mended: `base`, a JSON object that extends the
/// hunted files, with the faults and the luck added.
std::string regression_scenario(const Weakness& weakness, const std::string& base);

}  // namespace fleetsim
