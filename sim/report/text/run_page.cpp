// The report of `run`: the answer, then a chart, then what happened and why.
#include <fmt/core.h>

#include <cmath>

#include "sim/base/text/text.h"
#include "sim/report/reports.h"
#include "sim/report/text/chart.h"
#include "sim/report/wording/losses.h"
#include "sim/report/wording/phrases.h"
#include "sim/report/wording/service_levels.h"

namespace fleetsim::report {

using study::Stat;

namespace {

constexpr std::size_t kRefreshesShown = 5;

class RunPage {
 public:
  RunPage(const study::Result& result, const std::optional<run::Story>& story, Style style)
      : result_(result), story_(story), page_(style) {}

  std::string write() {
    page_.title(result_.subject.name);
    page_.paragraph(conditions_of(result_));
    write_answer();
    if (result_.subject.zones.size() > 1) write_zones();
    if (result_.runs > 1) write_spread();
    if (story_)
      page_.verbatim(draw_chart(*story_, result_.subject.duration, result_.subject.has_load));
    if (!page_.is_markdown()) write_moments();
    if (result_.is_judged()) page_.heading("Expectations");
    write_verdicts(page_, result_);
    page_.fold("Details");
    if (page_.is_markdown()) write_moments();
    write_assumptions(page_, {&result_, 1});
    return page_.finish();
  }

 private:
  double mean(Metric metric, Stat stat) const { return result_.of(metric, stat).mean; }
  std::string number(Metric metric, Stat stat) const { return format_number(mean(metric, stat)); }

  std::string capacity() const {
    return fmt::format(
        "lowest {}{}, mean {}, highest {}; {} at the end", number(Metric::kCapacity, Stat::kMin),
        story_ ? " at " + format_duration(story_->lowest_at) : "",
        number(Metric::kCapacity, Stat::kMean), number(Metric::kCapacity, Stat::kMax),
        number(Metric::kCapacity, Stat::kFinal));
  }

  std::string shortfall() const {
    if (mean(Metric::kShortfall, Stat::kMax) == 0) return "none";
    std::string text = "up to " + number(Metric::kShortfall, Stat::kMax);
    if (story_) text += fmt::format(", for {} in all", format_duration(story_->time_short));
    if (result_.is_resized()) text += ", counting instances that boot after a scale-out";
    if (mean(Metric::kShortfall, Stat::kFinal) > 0)
      text += "; " + number(Metric::kShortfall, Stat::kFinal) + " at the end";
    return text;
  }

  std::string dropped() const {
    const double requests = mean(Metric::kRequests, Stat::kFinal);
    const double lost = mean(Metric::kUnserved, Stat::kFinal);
    if (lost == 0) return fmt::format("none of {} requests", format_number(requests));
    return fmt::format("{} of {} requests ({})", format_number(lost), format_number(requests),
                       format_percent(lost / requests));
  }

  std::string load() const {
    std::string text =
        fmt::format("utilisation mean {}%, peak {}%", number(Metric::kUtilization, Stat::kMean),
                    number(Metric::kUtilization, Stat::kMax));
    if (story_ && story_->time_overloaded > Duration{})
      text += ", over 100% for " + format_duration(story_->time_overloaded);
    return text;
  }

  std::string pods() const {
    const double minutes = mean(Metric::kPodsPending, Stat::kMean) *
                           to_seconds(result_.subject.duration) / to_seconds(kMinute);
    const std::string pending =
        fmt::format("up to {} pending, {} pod-minutes in all",
                    number(Metric::kPodsPending, Stat::kMax), format_number(minutes));
    return fmt::format(
        "{}; {} evicted; {} to {} running", minutes > 0 ? pending : "none ever pending",
        number(Metric::kPodsEvicted, Stat::kFinal), number(Metric::kPodsRunning, Stat::kMin),
        number(Metric::kPodsRunning, Stat::kMax));
  }

  std::string cost() const {
    const double total = mean(Metric::kCost, Stat::kFinal);
    if (std::isnan(total)) return "unknown: a price is missing";
    const double spot = result_.spot_cost.mean;
    const double subscription = result_.subscription_cost.mean;
    const double rest = total - spot - subscription;
    std::string markets =
        fmt::format("on-demand {}, spot {}", format_number(rest > 1e-9 * total ? rest : 0, 4),
                    format_number(spot, 4));
    if (subscription > 0) markets += ", subscription " + format_number(subscription, 4);
    const double prepaid = mean(Metric::kPrepaid, Stat::kFinal);
    return fmt::format("{} ({}){}", describe_cost(total, result_.subject), markets,
                       prepaid > 0 ? "; " + format_number(prepaid, 4) + " paid up front" : "");
  }

  std::string churn() const {
    std::vector<std::string> parts;
    for (const auto& [metric, word] : {std::pair{Metric::kLaunched, "launched"},
                                       {Metric::kTerminated, "released"},
                                       {Metric::kReclaimed, "reclaimed"}}) {
      if (mean(metric, Stat::kFinal) > 0)
        parts.push_back(number(metric, Stat::kFinal) + " " + word);
    }
    if (mean(Metric::kFailedLaunches, Stat::kFinal) > 0)
      parts.push_back(describe_failed_launches(result_, story_ ? &*story_ : nullptr));
    return parts.empty() ? "none came or went" : join(parts, ", ");
  }

  /// What was lost comes first. In a fleet that scales, the lowest capacity is mostly the night and
  /// the shortfall mostly boots, so they follow it.
  void write_answer() {
    std::vector<Page::Row> rows;
    if (result_.is_judged()) rows.push_back({"Verdict", tally_of(result_)});
    for (const std::string& line : rejection_lines(result_)) rows.push_back({"", line});
    if (!result_.worst_run.zone.empty())
      rows.push_back(
          {"Zone", result_.worst_run.zone + (result_.zones.size() > 1 ? ", the worst case" : "")});
    for (const auto& [label, value, note, metric, stat] : service_levels(result_))
      rows.push_back({label, fmt::format("{} {}", value, note)});
    if (result_.subject.has_load) {
      rows.push_back({"Dropped", dropped()});
      rows.push_back({"Load", load()});
    }
    if (result_.has_pods()) rows.push_back({"Pods", pods()});
    if (leads_with_lost_instances(result_) && story_)
      rows.push_back({"Lost", describe_lost_instances(result_, *story_)});
    rows.push_back({"Capacity", capacity()});
    rows.push_back({"Shortfall", shortfall()});
    rows.push_back({"Cost", cost()});
    for (const std::string& line : refresh_lines(result_, kRefreshesShown))
      rows.push_back({"Refresh", line});
    rows.push_back({"Instances", churn()});
    for (const std::string& line : metric_lines(result_)) rows.push_back({"Metric", line});
    page_.table({"", result_.runs > 1 ? "Mean of the runs" : "Result"}, rows, result_.runs > 1);
  }

  void write_zones() {
    std::vector<Page::Row> rows;
    const Loss loss = loss_of(result_);
    for (std::size_t index = 0; index < result_.zones.size(); ++index) {
      const auto show = [&](Metric metric, Stat stat) {
        return format_estimate(result_.zones[index].figures[index_of(metric)][index_of(stat)]);
      };
      rows.push_back({result_.subject.zones[index], verdict_word(result_.zones[index].passed),
                      show(loss.metric, loss.stat), show(Metric::kCapacity, Stat::kMin),
                      show(Metric::kCost, Stat::kFinal)});
    }
    page_.table(
        {"Zone", "Verdict", loss.label, "Lowest capacity", "Cost, " + cost_unit(result_.subject)},
        rows);
  }

  void write_spread() {
    std::vector<Page::Row> rows;
    const auto add = [&](const std::string& label, const study::Estimate& estimate,
                         bool is_time = false) {
      const auto show = [&](double value) { return format_estimate({.mean = value}, is_time); };
      rows.push_back({label, format_estimate(estimate, is_time), show(estimate.p5),
                      show(estimate.p50), show(estimate.p95)});
    };
    if (result_.subject.has_errors)
      add(study::kErrorBudgetLabel, result_.of(Metric::kErrorBudgetUsed, Stat::kFinal));
    if (result_.subject.has_latency)
      add("Highest p99", result_.of(Metric::kLatency, Stat::kMax), true);
    if (result_.subject.has_load)
      add("Requests dropped", result_.of(Metric::kUnserved, Stat::kFinal));
    if (result_.subject.has_jobs) {
      add("Mean jobs waiting", result_.of(Metric::kJobsWaiting, Stat::kMean));
      add("Work lost", result_.of(Metric::kLostWorkSeconds, Stat::kFinal), true);
    }
    if (result_.has_pods()) add("Mean pods pending", result_.of(Metric::kPodsPending, Stat::kMean));
    add("Lowest capacity", result_.of(Metric::kCapacity, Stat::kMin));
    add("Mean shortfall", result_.of(Metric::kShortfall, Stat::kMean));
    add("Cost, " + cost_unit(result_.subject), result_.of(Metric::kCost, Stat::kFinal));
    if (!result_.refreshes.empty())
      add("Time refreshing", result_.of(Metric::kRefreshSeconds, Stat::kFinal), true);
    for (std::size_t index = 0; index < result_.subject.figures.size(); ++index) {
      const study::Subject::Figure& figure = result_.subject.figures[index];
      if (figure.is_extra)
        add(figure.name, result_.figures()[index][index_of(figure.headline)], figure.is_time);
    }
    page_.table({"From run to run", "Mean ± 95% interval", "p5", "p50", "p95"}, rows);
    page_.verbatim({"Worst run: " + replay_command(result_.subject, result_.worst_run)});
  }

  void write_moments() {
    if (!story_ || story_->moments.empty()) return;
    std::vector<Page::Row> rows;
    for (const observe::Sentence& moment : story_->moments)
      rows.push_back({format_duration(moment.at), moment.text});
    if (story_->has_more_moments) rows.push_back({"...", "--events FILE has the rest"});
    page_.heading("Key moments");
    page_.table({"Time", "What happened"}, rows, false);
  }

  const study::Result& result_;
  const std::optional<run::Story>& story_;
  Page page_;
};

}  // namespace

std::string run_page(const study::Result& result, const std::optional<run::Story>& story,
                     Style style) {
  return RunPage(result, story, style).write();
}

}  // namespace fleetsim::report
