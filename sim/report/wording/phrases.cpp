#include "sim/report/wording/phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "sim/base/text/shell_word.h"
#include "sim/base/text/text.h"

namespace fleetsim::report {

using observe::RefreshRecord;
using study::ExpectationInfo;
using study::ExpectationResult;
using study::Result;
using study::Stat;
using study::Subject;

namespace {

/// Enough to tell a value from the limit that it was compared with.
constexpr int kEvidenceDigits = 6;

std::string arguments_of(const Subject& subject) {
  std::string text;
  for (const std::string& argument : subject.arguments) text += " " + shell_word(argument);
  return text;
}

std::string format_value(double value, bool is_time, int digits) {
  if (!is_time || !std::isfinite(value) || value < 0) return format_number(value, digits);
  if (value > 0 && value < 1) return format_latency(value, std::min(digits, 4));
  return format_duration(
      from_seconds(digits < kEvidenceDigits && value > 10 ? std::round(value) : value));
}

std::string sighting(const ExpectationInfo& expectation, const observe::Verdict& verdict) {
  // A value that missed by very little needs more digits, or it would read as the limit itself.
  const int digits = verdict.miss > 0 ? std::clamp(2 - static_cast<int>(std::log10(verdict.miss)),
                                                   kEvidenceDigits, 15)
                                      : kEvidenceDigits;
  std::vector<std::string> values;
  for (const observe::Seen& seen : verdict.seen) {
    const std::string value = format_value(seen.value, seen.is_time, digits);
    values.push_back(verdict.seen.size() == 1 ? value : fmt::format("{} = {}", seen.text, value));
  }
  const std::string seen = values.empty() ? (verdict.held ? "true" : "false") : join(values, ", ");
  const std::string at = format_duration(verdict.at);
  if (expectation.kind == Expectation::Kind::kFinally)
    return fmt::format("got {}{}", seen, verdict.held ? "" : " at " + at);
  const bool was_decided = verdict.held == (expectation.kind == Expectation::Kind::kEventually);
  return fmt::format("{} {} at {}", was_decided ? "got" : (verdict.held ? "at worst" : "at best"),
                     seen, at);
}

/// What it takes to tell the share that was seen from the share that is needed, if these runs
/// cannot.
std::string runs_to_be_sure(const ExpectationInfo& wanted, const ExpectationResult& judged) {
  const double needed = wanted.probability;
  if (needed <= judged.ci95.low || needed >= judged.ci95.high) return "";
  // Wilson's interval leaves out `needed` once the gap to it is z standard errors, where z is the
  // normal quantile for 95%. With every run holding and 95% needed, that takes 73 runs.
  constexpr double kZ = 1.959963984540054;
  const double gap = judged.pass_rate - needed;
  const double runs = std::ceil(kZ * kZ * needed * (1 - needed) / (gap * gap));
  if (!(runs <= kRunsMax)) return ": so near that limit that more runs may go either way";
  return fmt::format(": at this rate it takes {} runs to be sure", format_number(runs));
}

}  // namespace

std::string note_on_moment_times(const Result& result) {
  const auto has = [&](Metric metric) { return result.of(metric, Stat::kFinal).mean > 0; };
  return has(Metric::kLaunched) || has(Metric::kTerminated)
             ? "Launches and removals are listed when they end; `explain` gives their start."
             : "";
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string format_estimate(const study::Estimate& estimate, bool is_time) {
  const double reach = estimate.ci95 ? estimate.ci95->high - estimate.mean : 0;
  // Sums of many small charges differ in their last bits.
  if (!(reach > 1e-9 * std::abs(estimate.mean))) return format_value(estimate.mean, is_time, 4);
  const int digits = std::clamp(
      2 + static_cast<int>(std::floor(std::log10(std::abs(estimate.mean) / reach + 1))), 3, 5);
  return fmt::format("{} ± {}", format_value(estimate.mean, is_time, digits),
                     format_value(reach, is_time, 2));
}

std::string format_cost(double cost, const Subject& subject) {
  return format_number(cost, 4) +
         (subject.currency.empty() || std::isnan(cost) ? "" : " " + subject.currency);
}

std::string cost_unit(const Subject& subject) {
  return fmt::format("{} over {}", subject.currency.empty() ? "price units" : subject.currency,
                     format_duration(subject.duration));
}

std::string describe_cost(double cost, const Subject& subject) {
  return format_number(cost, 4) + (std::isnan(cost) ? "" : " " + cost_unit(subject));
}

std::string shared_conditions_of(const Result& result) {
  const Subject& subject = result.subject;
  std::string runs = count_of(result.runs, "run");
  if (result.is_partial())
    runs = fmt::format("PARTIAL: {} of {}", result.runs, count_of(subject.runs, "run"));
  if (subject.runs == 1 && subject.first_run > 0)
    runs = fmt::format("run {}", subject.first_run + 1);
  if (subject.zones.size() > 1) runs += fmt::format(" for each of {} zones", subject.zones.size());
  return fmt::format("{}, seed {}, {}", format_duration(subject.duration), subject.seed, runs);
}

std::string worst_times_of(const Subject& subject) {
  constexpr std::string_view kNamed = "timeline.";
  std::vector<std::string> parts;
  for (const auto& [path, at, runs] : subject.worst_times) {
    parts.push_back(fmt::format("{} at {}",
                                path.starts_with(kNamed) ? path.substr(kNamed.size()) : path,
                                format_duration(at)));
  }
  return join(parts, ", ");
}

std::string conditions_of(const Result& result) {
  const std::size_t count = result.subject.worst_times.size();
  if (count == 0) return shared_conditions_of(result);
  return fmt::format("{}; {}, the worst time{} found", shared_conditions_of(result),
                     worst_times_of(result.subject), count > 1 ? "s" : "");
}

std::string name_of_test(const Subject& subject) {
  return subject.case_name.empty() ? subject.file : subject.file + " over " + subject.case_name;
}

std::string label_of(const ExpectationInfo& expectation) {
  return expectation.name.empty() ? expectation.text : expectation.name + ": " + expectation.text;
}

std::string evidence_of(const Result& result, std::size_t expectation) {
  const ExpectationInfo& wanted = result.subject.expectations[expectation];
  const ExpectationResult& judged = result.expectations[expectation];
  std::string text = sighting(wanted, judged.verdict);
  if (!judged.verdict.held && !judged.run.zone.empty()) text += ", with zone " + judged.run.zone;
  if (result.runs == 1) return text;

  std::string tally =
      fmt::format("held in {} of {} runs ({} to {})", judged.held, result.runs,
                  format_percent(judged.ci95.low), format_percent(judged.ci95.high));
  if (wanted.probability < 1 || !judged.passed)
    tally += ", needs " + format_percent(wanted.probability) + runs_to_be_sure(wanted, judged);
  return judged.passed ? tally : fmt::format("{}; run {}: {}", tally, judged.run.run, text);
}

std::string verdict_line(const Result& result, std::size_t expectation) {
  return fmt::format("`{}`: {}", result.subject.expectations[expectation].text,
                     evidence_of(result, expectation));
}

std::string share_held(const Result& result, std::size_t expectation) {
  const ExpectationInfo& wanted = result.subject.expectations[expectation];
  const ExpectationResult& judged = result.expectations[expectation];
  return fmt::format("held in {} of runs, needs {}{}", format_percent(judged.pass_rate),
                     format_percent(wanted.probability), runs_to_be_sure(wanted, judged));
}

std::string describe(const run::RefusedAction& refusal) {
  return fmt::format("refused at {}: {} ({})", format_duration(refusal.at), refusal.reason,
                     refusal.code);
}

std::string flipped_verdict(const Result& result, const study::VerdictFlip& flip) {
  return flip.expectation ? label_of(result.subject.expectations[*flip.expectation])
                          : "the timeline's actions are accepted";
}

std::string describe(const Result& result, const study::VerdictFlip& flip) {
  const bool passes_now =
      flip.expectation ? result.expectations[*flip.expectation].passed : !result.was_refused();
  const AssumptionInfo& info = result.subject.assumptions.info(flip.alternative.assumption);
  return fmt::format("{} if {} is {}, not {} ({})", passes_now ? "fails" : "passes", info.name,
                     flip.alternative.value,
                     result.subject.assumptions.text(flip.alternative.assumption), info.rule);
}

std::string describe_refresh(const RefreshRecord& refresh) {
  std::string text = refresh.ended ? fmt::format("{} after {}", name_of(refresh.status),
                                                 format_duration(*refresh.ended - refresh.started))
                                   : fmt::format("still {} at the end", name_of(refresh.status));
  if (refresh.status != RefreshStatus::kSuccessful)
    text += fmt::format(", at {}%", format_number(refresh.percent));
  if (refresh.redeploys) text += ", but the rollback redeploys the new version";
  std::vector<std::string> pauses;
  for (const RefreshRecord::Pause& pause : refresh.pauses) {
    pauses.push_back(fmt::format("{}% {}", pause.percentage,
                                 pause.until ? "for " + format_duration(*pause.until - pause.from)
                                             : "from " + format_duration(pause.from)));
  }
  return fmt::format("{}: {}{}", refresh.group, text,
                     pauses.empty() ? "" : "; paused at " + join(pauses, ", "));
}

std::vector<std::string> refresh_lines(const Result& result, std::size_t limit) {
  std::vector<RefreshRecord> refreshes = result.refreshes;
  std::ranges::stable_sort(refreshes, {}, &RefreshRecord::succeeded);
  const std::span shown = std::span(refreshes).first(std::min(limit, refreshes.size()));
  const std::span rest = std::span(refreshes).subspan(shown.size());
  std::vector<std::string> lines;
  for (const RefreshRecord& refresh : shown)
    lines.push_back(describe_refresh(refresh) + (result.runs > 1 ? " (worst run)" : ""));
  if (!rest.empty()) {
    lines.push_back(fmt::format("{} more, {} of them Successful", rest.size(),
                                std::ranges::count_if(rest, &RefreshRecord::succeeded)));
  }
  if (result.runs > 1 && result.runs_with_unsuccessful_refresh > 0) {
    lines.push_back(fmt::format("not Successful in {} of {} runs",
                                result.runs_with_unsuccessful_refresh, result.runs));
  }
  return lines;
}

std::string refresh_remark(const Result& result) {
  return "Refresh " + join(refresh_lines(result, 2), "; ");
}

std::vector<std::string> rejection_lines(const Result& result) {
  constexpr std::size_t kLinesMax = 3;
  std::vector<std::string> lines;
  // The runs of two failures mostly share their rejections, and differ only in the figures.
  std::set<std::string> told;
  for (const ExpectationResult& judged : result.expectations) {
    for (const observe::Sentence& step : judged.chain) {
      if (judged.passed || !step.is_rejection || lines.size() == kLinesMax) continue;
      if (told.insert(step.text.substr(0, step.text.find(" ("))).second)
        lines.push_back(fmt::format("At {}, {}", format_duration(step.at), step.text));
    }
  }
  return lines;
}

std::vector<std::string> metric_lines(const Result& result) {
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < result.subject.figures.size(); ++index) {
    const Subject::Figure& figure = result.subject.figures[index];
    if (!figure.is_extra) continue;
    const auto show = [&](Stat stat) {
      return format_estimate(result.figures()[index][index_of(stat)], figure.is_time);
    };
    const std::string range = fmt::format("lowest {}, mean {}, highest {}; ", show(Stat::kMin),
                                          show(Stat::kMean), show(Stat::kMax));
    lines.push_back(fmt::format("{}: {}{} at the end", figure.name,
                                figure.headline == Stat::kMean ? range : "", show(Stat::kFinal)));
  }
  return lines;
}

void write_metrics(Page& page, const Result& result) {
  std::vector<Page::Row> rows;
  for (const std::string& line : metric_lines(result)) rows.push_back({"Metric", line});
  page.table({"", "Result"}, rows, false);
}

std::string tally_of(const Result& result) {
  const auto failed = std::ranges::count(result.expectations, false, &ExpectationResult::passed);
  std::vector<std::string> failures;
  if (result.was_refused()) failures.emplace_back("the service refused an action");
  if (failed > 0) {
    failures.push_back(
        fmt::format("{} of {}", failed, count_of(std::ssize(result.expectations), "expectation")));
  }
  if (!failures.empty()) return "FAILED: " + join(failures, "; ");
  return fmt::format("{} met{}", count_of(std::ssize(result.expectations), "expectation"),
                     result.is_partial() ? " so far" : "");
}

std::string replay_command(const Subject& subject, const study::RunName& run) {
  if (subject.arguments.empty())
    return fmt::format("seed {}, run {}{}", subject.seed, run.run,
                       run.zone.empty() ? "" : ", zone " + run.zone);
  std::string command = "fleetsim run" + arguments_of(subject);
  // A replay has only one run to search on, and could find another time.
  for (const auto& [path, at, runs] : subject.worst_times)
    command += " --set " + shell_word(path + ".at=" + duration_literal(at));
  command += fmt::format(" --seed {} --run {}", subject.seed, run.run);
  return run.zone.empty() ? command : command + " --zone " + shell_word(run.zone);
}

std::vector<std::string> causes_of(const Result& result, std::size_t expectation) {
  const ExpectationResult& judged = result.expectations[expectation];
  std::size_t width = 0;
  for (const observe::Sentence& step : judged.chain)
    width = std::max(width, format_duration(step.at).size());
  std::vector<std::string> lines;
  for (const observe::Sentence& step : judged.chain) {
    lines.push_back(fmt::format("{:8}{:{}}  {}", lines.empty() ? "because" : "",
                                format_duration(step.at), width, step.text));
  }
  lines.push_back("replay  " + replay_command(result.subject, judged.run));
  return lines;
}

void write_verdicts(Page& page, const Result& result) {
  std::vector<Page::Row> rows;
  std::vector<std::string> details;
  const auto add = [&](bool passed, const std::string& label, const std::string& evidence,
                       const std::vector<std::string>& causes) {
    rows.push_back({verdict_word(passed), label, evidence});
    if (passed) return;
    if (page.is_markdown()) details.push_back(label);
    for (const std::string& line : causes) {
      if (page.is_markdown()) details.push_back("  " + line);
      if (!page.is_markdown()) rows.push_back({"", line});
    }
  };
  for (const auto& [refusal, run] : result.refusals) {
    if (!refusal.fails_run) continue;
    add(false, fmt::format("{} ({})", refusal.verb, refusal.path), describe(refusal),
        {"if that is expected, add \"may_fail\": true",
         "replay  " + replay_command(result.subject, run)});
  }
  for (std::size_t expectation = 0; expectation < result.expectations.size(); ++expectation) {
    add(result.expectations[expectation].passed, label_of(result.subject.expectations[expectation]),
        evidence_of(result, expectation), causes_of(result, expectation));
  }
  page.table({"Verdict", "Expectation", "Seen"}, rows, false);
  page.verbatim(details);
}

std::vector<UsedAssumption> assumptions_used_in(std::span<const Result> results) {
  std::vector<UsedAssumption> all;
  // The results may be of several providers, each with its own table.
  std::set<const AssumptionTable*> tables_done;
  for (const Result& first : results) {
    const AssumptionTable& table = first.subject.assumptions.table();
    if (!tables_done.insert(&table).second) continue;
    for (const AssumptionInfo& info : table) {
      std::vector<std::string> values;
      for (const Result& result : results) {
        const AssumptionValues& given = result.subject.assumptions;
        if (&given.table() != &table || !result.assumptions_used[info.id.index]) continue;
        std::string value = given.text(info.id);
        if (std::ranges::count(values, value) == 0) values.push_back(std::move(value));
      }
      if (!values.empty()) all.push_back({&info, std::move(values)});
    }
  }
  return all;
}

void write_assumptions(Page& page, std::span<const Result> results) {
  std::vector<std::string> parts;
  for (const auto& [assumption, values] : assumptions_used_in(results))
    parts.push_back(fmt::format("{}={}", assumption->name, join(values, "/")));
  if (parts.empty()) return;
  page.heading("Assumed, where the vendor is silent");
  page.paragraph(join(parts, ", "));
  const Subject& subject = results[0].subject;
  if (subject.expectations.empty() || subject.arguments.empty()) return;
  page.verbatim(
      {fmt::format("To see if the verdict depends on them: fleetsim test{} --vary-assumptions",
                   arguments_of(subject))});
}

std::string describe_place(const SourcePlace& place) {
  return fmt::format("{}:{}", place.file, place.line);
}

std::string see_place(const SourcePlace& place) { return "See " + describe_place(place) + "."; }

}  // namespace fleetsim::report
