#pragma once

#include <array>
#include <string>

#include "sim/report/text/page.h"
#include "sim/study/drill/drill.h"
#include "sim/study/runner/result.h"

namespace fleetsim::report {

/// "zone-loss b".
std::string label_of(const study::DrillRow& row);

/// Equal if there is no plan, or if it changes nothing.
struct BeforeAndAfter {
  std::string before;
  std::string after;
};
/// A tested row's lowest capacity, recovery and cost.
std::array<BeforeAndAfter, 3> figures_of(const study::DrillRow& row);

/// When the faults strike, and what the figures mean.
std::string drill_method(const study::Drill& drill);

/// The `--set` flags of a fix, ready for a shell.
std::string fix_flags(const study::DrillFix& fix);
/// What the fix did when it was tried and what it costs, or why there is none.
std::string describe_fix_search(const study::DrillFinding& finding, const study::Subject& subject);

/// A result with only the drill's warnings and assumptions.
study::Result caveats_of(const study::Drill& drill);

/// The verdict in one line, with the counts behind it.
std::string drill_headline(const study::Drill& drill);

std::string drill_page(const study::Drill& drill, Style style);
std::string drill_json(const study::Drill& drill);

}  // namespace fleetsim::report
