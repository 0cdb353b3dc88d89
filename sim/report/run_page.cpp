// The report of `run`: the answer, then a chart, then what happened and why.
#include <fmt/core.h>

#include <cmath>

#include "sim/model/text.h"
#include "sim/report/chart.h"
#include "sim/report/phrases.h"
#include "sim/report/reports.h"

namespace fleetsim {
namespace {

constexpr std::size_t kRefreshesShown = 5;

class RunPage {
 public:
  RunPage(const Result& result, const std::optional<Story>& story, Style style)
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
    write_guesses(page_, {&result_, 1});
    return page_.finish();
  }

 private:
  double mean(Metric metric, Stat stat) const { return result_.of(metric, stat).mean; }
  std::string number(Metric metric, Stat stat) const { return format_number(mean(metric, stat)); }

  std::string shortfall() const {
    if (mean(Metric::kShortfall, Stat::kMax) == 0) return "none";
    const std::string time =
        story_ ? fmt::format(", for {} in all", format_duration(story_->time_short)) : "";
    const bool remains = mean(Metric::kShortfall, Stat::kFinal) > 0;
    return fmt::format(
        "up to {}{}{}", number(Metric::kShortfall, Stat::kMax), time,
        remains ? "; " + number(Metric::kShortfall, Stat::kFinal) + " at the end" : "");
  }

  std::string load() const {
    const double requests = mean(Metric::kRequests, Stat::kFinal);
    const double dropped = mean(Metric::kUnserved, Stat::kFinal);
    std::string text = format_number(requests) + " requests, ";
    text += dropped == 0 ? "none dropped"
                         : fmt::format("{} dropped ({})", format_number(dropped),
                                       format_percent(dropped / requests));
    text +=
        fmt::format("; utilisation mean {}%, peak {}%", number(Metric::kUtilization, Stat::kMean),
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
    return fmt::format("{} to {} running; {}; {} evicted", number(Metric::kPodsRunning, Stat::kMin),
                       number(Metric::kPodsRunning, Stat::kMax),
                       minutes > 0 ? pending : "none ever pending",
                       number(Metric::kPodsEvicted, Stat::kFinal));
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
    return fmt::format("{} ({}){}", format_cost(total, result_.subject), markets,
                       prepaid > 0 ? "; " + format_number(prepaid, 4) + " paid up front" : "");
  }

  std::string churn() const {
    std::vector<std::string> parts;
    for (const auto& [metric, word] : {std::pair{Metric::kLaunched, "launched"},
                                       {Metric::kTerminated, "released"},
                                       {Metric::kReclaimed, "reclaimed"},
                                       {Metric::kFailedLaunches, "failed to launch"}}) {
      if (mean(metric, Stat::kFinal) > 0)
        parts.push_back(number(metric, Stat::kFinal) + " " + word);
    }
    return parts.empty() ? "none came or went" : join(parts, ", ");
  }

  void write_answer() {
    std::vector<Page::Row> rows;
    if (result_.is_judged()) rows.push_back({"Verdict", tally_of(result_)});
    if (!result_.worst_run.zone.empty())
      rows.push_back(
          {"Zone", result_.worst_run.zone + (result_.zones.size() > 1 ? ", the worst case" : "")});
    rows.push_back({"Capacity", fmt::format("lowest {}, mean {}, highest {}; {} at the end",
                                            number(Metric::kCapacity, Stat::kMin),
                                            number(Metric::kCapacity, Stat::kMean),
                                            number(Metric::kCapacity, Stat::kMax),
                                            number(Metric::kCapacity, Stat::kFinal))});
    rows.push_back({"Shortfall", shortfall()});
    if (result_.subject.has_load) rows.push_back({"Load", load()});
    if (result_.has_pods()) rows.push_back({"Pods", pods()});
    rows.push_back({"Cost", cost()});
    for (std::size_t index = 0; index < std::min(kRefreshesShown, result_.refreshes.size());
         ++index) {
      rows.push_back({"Refresh", describe_refresh(result_.refreshes[index]) +
                                     (result_.runs > 1 ? " (worst run)" : "")});
    }
    if (result_.refreshes.size() > kRefreshesShown)
      rows.push_back({"", fmt::format("and {} more", result_.refreshes.size() - kRefreshesShown)});
    rows.push_back({"Instances", churn()});
    for (std::size_t index = 0; index < result_.subject.figures.size(); ++index) {
      const Subject::Figure& figure = result_.subject.figures[index];
      if (!figure.is_extra) continue;
      const auto show = [&](Stat stat) {
        return format_estimate(result_.figures()[index][index_of(stat)], figure.is_time);
      };
      const std::string range = fmt::format("lowest {}, mean {}, highest {}; ", show(Stat::kMin),
                                            show(Stat::kMean), show(Stat::kMax));
      rows.push_back(
          {"Metric", fmt::format("{}: {}{} at the end", figure.name,
                                 figure.headline == Stat::kMean ? range : "", show(Stat::kFinal))});
    }
    page_.table({"", result_.runs > 1 ? "Mean of the runs" : "Result"}, rows, result_.runs > 1);
  }

  void write_zones() {
    std::vector<Page::Row> rows;
    for (std::size_t index = 0; index < result_.zones.size(); ++index) {
      const auto show = [&](Metric metric, Stat stat) {
        return format_estimate(result_.zones[index].figures[index_of(metric)][index_of(stat)]);
      };
      rows.push_back(
          {result_.subject.zones[index], verdict_word(result_.zones[index].passed),
           show(Metric::kCapacity, Stat::kMin),
           show(result_.subject.has_load ? Metric::kUnserved : Metric::kShortfall, Stat::kMax),
           show(Metric::kCost, Stat::kFinal)});
    }
    page_.table({"Zone", "Verdict", "Lowest capacity",
                 result_.subject.has_load ? "Dropped" : "Worst shortfall", "Cost"},
                rows);
  }

  void write_spread() {
    std::vector<Page::Row> rows;
    const auto add = [&](const std::string& label, const Estimate& estimate, bool is_time = false) {
      const auto show = [&](double value) { return format_estimate({.mean = value}, is_time); };
      rows.push_back({label, format_estimate(estimate, is_time), show(estimate.p5),
                      show(estimate.p50), show(estimate.p95)});
    };
    add("Cost", result_.of(Metric::kCost, Stat::kFinal));
    add("Lowest capacity", result_.of(Metric::kCapacity, Stat::kMin));
    add("Mean shortfall", result_.of(Metric::kShortfall, Stat::kMean));
    if (result_.subject.has_load)
      add("Requests dropped", result_.of(Metric::kUnserved, Stat::kFinal));
    if (result_.has_pods()) add("Mean pods pending", result_.of(Metric::kPodsPending, Stat::kMean));
    if (!result_.refreshes.empty())
      add("Time refreshing", result_.of(Metric::kRefreshSeconds, Stat::kFinal), true);
    for (std::size_t index = 0; index < result_.subject.figures.size(); ++index) {
      const Subject::Figure& figure = result_.subject.figures[index];
      if (figure.is_extra)
        add(figure.name, result_.figures()[index][index_of(figure.headline)], figure.is_time);
    }
    page_.table({"From run to run", "Mean ± 95% interval", "p5", "p50", "p95"}, rows);
    page_.verbatim({"Worst run: " + replay_command(result_.subject, result_.worst_run)});
  }

  void write_moments() {
    if (!story_ || story_->moments.empty()) return;
    std::vector<Page::Row> rows;
    for (const Sentence& moment : story_->moments)
      rows.push_back({format_duration(moment.at), moment.text});
    if (story_->has_more_moments) rows.push_back({"...", "--events FILE has the rest"});
    page_.heading("Key moments");
    page_.table({"Time", "What happened"}, rows, false);
  }

  const Result& result_;
  const std::optional<Story>& story_;
  Page page_;
};

}  // namespace

std::string run_page(const Result& result, const std::optional<Story>& story, Style style) {
  return RunPage(result, story, style).write();
}

}  // namespace fleetsim
