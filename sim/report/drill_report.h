#pragma once

#include <span>
#include <string>
#include <vector>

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

  std::string text() const { return before == after ? after : before + " → " + after; }
};
/// The columns of a table of these rows: lowest capacity, recovery and cost, and then what users
/// lost, as far as any of the groups has such a figure.
class DrillColumns {
 public:
  explicit DrillColumns(std::span<const study::DrillRow> rows);

  Page::Row headings() const;
  /// The row must have been tested.
  std::vector<BeforeAndAfter> figures_of(const study::DrillRow& row) const;

 private:
  struct Column {
    const char* heading;
    std::optional<double> study::DrillSide::*figure;
  };

  std::vector<Column> optional_;
};

/// When the faults strike, and what the figures mean.
std::string drill_method(const study::Drill& drill);

/// Which drills have poorer figures after a plan and yet are not worse, in a sentence for each
/// reason.
std::vector<std::string> drill_excuses(const study::Drill& drill);

/// The `--set` flags of a fix, ready for a shell.
std::vector<std::string> each_fix_flag(const study::DrillFix& fix);
std::string fix_flags(const study::DrillFix& fix);
/// What the fix did when it was tried and what it costs, or why there is none.
std::string describe_fix_search(const study::DrillFinding& finding, const study::Subject& subject);

/// A result with only the drill's warnings and assumptions.
study::Result caveats_of(const study::Drill& drill);

/// The verdict in one line, with the counts behind it.
std::string drill_headline(const study::Drill& drill);

/// What the plan does to the cost with no fault, in one sentence.
std::string describe_cost_change(const study::CostChange& cost, const study::Subject& subject);

std::string drill_page(const study::Drill& drill, Style style);
std::string drill_json(const study::Drill& drill);

}  // namespace fleetsim::report
