#pragma once

// The wording that several reports share.

#include <span>
#include <string>
#include <vector>

#include "sim/report/text/page.h"
#include "sim/study/runner/result.h"

namespace fleetsim::report {

/// A twelfth of a year, as cloud price lists count a month.
inline constexpr Duration kBillingMonth = 730 * kHour;

/// What the times of a run's key moments mean, if it launches or removes any instance; else empty.
std::string note_on_moment_times(const study::Result& result);

std::string join(std::span<const std::string> parts, std::string_view separator);

/// "12.3 ± 0.4", or only the mean if the runs agree.
std::string format_estimate(const study::Estimate& estimate, bool is_time = false);
std::string format_cost(double cost, const study::Subject& subject);
/// The cost of one run, with its unit and period: "3.2 USD over 3h".
std::string describe_cost(double cost, const study::Subject& subject);
/// What a run's cost is measured in, for a heading or a label: "USD over 3h".
std::string cost_unit(const study::Subject& subject);

/// "6h, seed 1, 200 runs", which all variants of a scenario share.
std::string shared_conditions_of(const study::Result& result);
/// "outage at 20h6m", for each entry with `"at": "worst"`.
std::string worst_times_of(const study::Subject& subject);
/// Both of those.
std::string conditions_of(const study::Result& result);

/// Its file and, under `--across`, its case.
std::string name_of_test(const study::Subject& subject);

/// Its name if it has one, then its condition.
std::string label_of(const study::ExpectationInfo& expectation);

/// When the expectation was decided, what was seen, and how often it held.
std::string evidence_of(const study::Result& result, std::size_t expectation);

/// The expectation's condition, then that evidence.
std::string verdict_line(const study::Result& result, std::size_t expectation);

/// For a table's cell: "held in 95% of runs, needs 100%".
std::string share_held(const study::Result& result, std::size_t expectation);

std::string describe(const run::RefusedAction& refusal);
/// Which verdict depends on an assumption, and how.
std::string flipped_verdict(const study::Result& result, const study::VerdictFlip& flip);
std::string describe(const study::Result& result, const study::VerdictFlip& flip);
std::string describe_refresh(const observe::RefreshRecord& refresh);
/// A line for each refresh of the worst run, up to `limit`, and for what those lines leave out. The
/// ones that did not succeed come first.
std::vector<std::string> refresh_lines(const study::Result& result, std::size_t limit);
/// The first few of those lines, as one.
std::string refresh_remark(const study::Result& result);
/// A line for each rejected request that is among the causes of a failure, up to three.
std::vector<std::string> rejection_lines(const study::Result& result);

/// A line for each figure that `--metric` asks for.
std::vector<std::string> metric_lines(const study::Result& result);
void write_metrics(Page& page, const study::Result& result);

/// "5 expectations met", or what failed.
std::string tally_of(const study::Result& result);

/// The events behind a failure, and the command that replays it.
std::vector<std::string> causes_of(const study::Result& result, std::size_t expectation);

std::string replay_command(const study::Subject& subject, const study::RunName& run);

/// A row for each expectation and each refused action, the failed ones with their causes.
void write_verdicts(Page& page, const study::Result& result);

/// An assumption that some results rest on, with the values that they gave it.
struct UsedAssumption {
  const AssumptionInfo* assumption = nullptr;
  std::vector<std::string> values;
};
std::vector<UsedAssumption> assumptions_used_in(std::span<const study::Result> results);

/// The undocumented behaviour that the results rest on.
void write_assumptions(Page& page, std::span<const study::Result> results);

/// "main.tf:12", and "See main.tf:12."
std::string describe_place(const SourcePlace& place);
std::string see_place(const SourcePlace& place);

}  // namespace fleetsim::report
