#pragma once

// What `explain` prints.

#include <span>
#include <string>
#include <vector>

#include "sim/report/text/page.h"
#include "sim/run/explain/explanation.h"
#include "sim/study/runner/result.h"

namespace fleetsim::report {

struct Explanation {
  study::Subject subject;
  study::RunName run;
  /// Said before the accounts, or in their place.
  std::string remark;
  std::vector<run::Account> accounts;
  std::vector<Warning> warnings;
};

/// Each question as a heading, with its answer as a table.
void write_accounts(Page& page, std::span<const run::Account> accounts);

std::string explanation_page(const Explanation& explanation, Style style);
std::string explanation_json(const Explanation& explanation);

}  // namespace fleetsim::report
