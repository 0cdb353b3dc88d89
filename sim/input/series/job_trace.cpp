#include "sim/input/series/job_trace.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text/text.h"
#include "sim/input/document/diagnostics.h"
#include "sim/input/series/cells/headings.h"
#include "sim/input/series/cells/numbers.h"
#include "sim/input/series/selection.h"

namespace fleetsim::input {
namespace {

bool speaks_of_an_end(std::string_view heading) {
  return heading_has(heading, words("finish", "complet", "ended")) ||
         fold(heading).starts_with("end");
}

/// Whether a cell such as 12:30, which has been read as hours, is minutes and seconds.
bool is_in_minutes(const TableColumn& column, std::size_t position, const Node& spec) {
  const DataTable::Cell& cell = column.at(position);
  if (std::ranges::count(cell.text, ':') != 1 || column.name().find(':') != std::string::npos)
    return false;
  const auto unit = spec.value<std::string>("duration_unit");
  if (unit != "m" && unit != "h") {
    fail_at(column.table.span_of(cell),
            fmt::format("`{}` could be hours and minutes, or minutes and seconds", cell.text),
            R"(give the first number's unit: "duration_unit": "h" or "m")");
  }
  return unit == "m";
}

/// A column that may hold the durations under another name must not be passed over in silence.
void check_other_columns(const DataTable& table, const TableSelection& selection,
                         std::vector<SeriesWarning>& warnings) {
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    if (index == selection.time_column() || index == selection.clock_column()) continue;
    const std::string_view name = table.columns[index];
    if (table.has_names_above) {
      warnings.push_back(
          {"no column is read as durations, and the header is taken to be the last row of names",
           "if that row holds units, delete it; or name the `duration_column`"});
      return;
    }
    if (!unit_in_heading(name) && !speaks_of_an_end(name) &&
        !heading_has(name, words("time", "elapsed", "took")))
      continue;
    warnings.push_back({fmt::format("no column is read as durations, not even `{}`", name),
                        "if it holds the jobs' durations or ends, name it as `duration_column`"});
    return;
  }
}

/// Gives each job whose cell is not blank its duration. `jobs` are in the order of the rows.
void read_durations(const TableColumn& column, const Node& spec, TimeNotation notation,
                    const std::vector<Timestamp>& arrivals, JobsSpec::Trace& jobs,
                    std::vector<SeriesWarning>& warnings) {
  std::vector<std::size_t> rows;
  std::vector<std::size_t> positions;
  for (std::size_t position = 0; position < column.size(); ++position) {
    if (is_blank(column.at(position).text)) continue;
    rows.push_back(column.rows[position]);
    positions.push_back(position);
  }
  if (rows.empty()) return;
  const TableColumn filled{column.table, column.index, rows};
  if (speaks_of_an_end(column.name()) && holds_clock_times(filled)) {
    fail_at(column.table.span_of(filled.at(0)),
            fmt::format("`{}` could be a duration, or the time of day at which a job ends",
                        filled.at(0).text),
            "give ends with their dates, or rename the column to `duration`");
  }
  if (holds_numbers(filled)) {
    notation.unit = parse_time_unit(spec.value<std::string>("duration_unit"))
                        .value_or(unit_in_heading(column.name()).value_or(1));
    if (!notation.decimal) notation.decimal = find_decimal_mark(filled, warnings);
  }
  std::vector<Duration> durations = read_times(filled, notation);
  for (std::size_t index = 0; index < durations.size(); ++index) {
    const Timestamp arrived = arrivals[positions[index]];
    if (std::min(arrived, durations[index]) > kLongestOffset) {
      durations[index] -= arrived;  // It is the time at which the job ended.
    } else if (is_in_minutes(filled, index, spec)) {
      durations[index] /= 60;
    }
    if (durations[index] < Duration{} || durations[index] > kDurationMax) {
      fail_at(column.table.span_of(filled.at(index)),
              fmt::format("`{}` is not the duration of a job", filled.at(index).text),
              "name the right `duration_column`, or give its `duration_unit`");
    }
    jobs[positions[index]].duration = durations[index];
  }
}

}  // namespace

JobTrace extract_job_trace(const DataTable& table, const Node& spec) {
  const TableSelection selection(table, spec, SeriesUse::kJobs);
  JobTrace trace{.warnings = table.warnings};
  const TimeNotation notation = selection.time_notation();
  const std::vector<Timestamp> times = selection.times_of(selection.rows());
  check_times(selection.column(present(selection.time_column())), notation, times, trace.warnings);

  // Offsets such as 90 or 5m count from time 0 already.
  std::optional<Timestamp> origin = spec.maybe<Duration>("origin");
  if (const Timestamp first = std::ranges::min(times); !origin && first > kLongestOffset)
    origin = trace.began = first;
  JobsSpec::Trace jobs;
  jobs.reserve(times.size());
  for (const Timestamp time : times) jobs.push_back({time - origin.value_or(Time{})});
  if (const std::optional<std::size_t> durations = selection.value_column()) {
    read_durations(selection.column(*durations), spec, notation, times, jobs, trace.warnings);
  } else {
    check_other_columns(table, selection, trace.warnings);
  }

  std::erase_if(jobs, [](const JobsSpec::Recorded& job) { return job.at < Time{}; });
  if (jobs.empty()) {
    selection.fail(
        "`origin` is after the last job, which is at " + format_timestamp(std::ranges::max(times)),
        "give an earlier `origin`");
  }
  std::ranges::stable_sort(jobs, {}, &JobsSpec::Recorded::at);
  trace.has_every_duration = std::ranges::all_of(
      jobs, [](const JobsSpec::Recorded& job) { return job.duration.has_value(); });
  trace.jobs = std::make_shared<const JobsSpec::Trace>(std::move(jobs));
  return trace;
}

}  // namespace fleetsim::input
