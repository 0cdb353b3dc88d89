// The HTML reports of one scenario: `run` and `hunt`.
#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/report/html/html_page.h"
#include "sim/report/html/html_pages.h"
#include "sim/report/hunt_report.h"
#include "sim/report/json/result_json.h"
#include "sim/report/wording/losses.h"
#include "sim/report/wording/phrases.h"
#include "sim/report/wording/service_levels.h"

namespace fleetsim::report {

using study::Result;
using study::RunCharts;
using study::Stat;

namespace {

void add_tiles(HtmlPage& page, const Result& result, const run::Story& story) {
  Json tiles = Json::array();
  const auto mean = [&](Metric metric, Stat stat) { return result.of(metric, stat).mean; };
  const auto show = [&](Metric metric, Stat stat) { return format_number(mean(metric, stat)); };
  const auto add = [&](const char* label, Metric metric, Stat stat, const std::string& unit,
                       const std::string& note) {
    const study::Estimate& estimate = result.of(metric, stat);
    tiles.push_back({{"label", label},
                     {"figure", fmt::format("{}.{}", name_of(metric), name_of(stat))},
                     {"metric", metric},
                     {"stat", stat},
                     {"value", format_estimate(estimate)},
                     {"unit", std::isnan(estimate.mean) ? "" : unit},
                     {"note", result.runs == 1 || std::isnan(estimate.mean)
                                  ? note
                                  : fmt::format("p5 {}, p95 {}", format_number(estimate.p5, 4),
                                                format_number(estimate.p95, 4))}});
  };
  using enum Metric;
  // What was lost comes first: a fleet that scales is lowest at night, and short whenever it boots.
  for (const auto& [label, value, note, metric, stat] : service_levels(result)) {
    const bool is_percent = value.ends_with('%');
    tiles.push_back({{"label", label},
                     {"value", value.substr(0, value.size() - (is_percent ? 1 : 0))},
                     {"unit", is_percent ? "%" : ""},
                     {"note", note}});
    if (metric) tiles.back().update({{"metric", *metric}, {"stat", stat}});
  }
  if (result.subject.has_load) {
    add("Requests dropped", kUnserved, Stat::kFinal, "", "of " + show(kRequests, Stat::kFinal));
    add("Peak utilisation", kUtilization, Stat::kMax, "%",
        fmt::format("mean {}%", show(kUtilization, Stat::kMean)));
  }
  if (result.has_pods()) {
    add("Most pods pending", kPodsPending, Stat::kMax, "",
        show(kPodsEvicted, Stat::kFinal) + " evicted");
  }
  if (leads_with_lost_instances(result) && result.runs == 1) {
    const double lost = static_cast<double>(story.failed) + mean(kReclaimed, Stat::kFinal);
    tiles.push_back({{"label", "Instances lost"},
                     {"value", format_number(lost)},
                     {"note", describe_lost_instances(result, story)}});
  }
  const std::string lowest_at = format_duration(story.lowest_at);
  add("Lowest capacity", kCapacity, Stat::kMin, "",
      fmt::format("at {}; mean {}, highest {}", lowest_at, show(kCapacity, Stat::kMean),
                  show(kCapacity, Stat::kMax)));
  if (result.runs > 1) {
    tiles.back()["remark"] =
        fmt::format("worst run: {} at {}", format_number(story.lowest_capacity), lowest_at);
  }
  add("Worst shortfall", kShortfall, Stat::kMax, "",
      story.time_short > Duration{} ? "short for " + format_duration(story.time_short)
                                    : "never short");
  if (result.is_resized() && mean(kShortfall, Stat::kMax) > 0)
    tiles.back()["remark"] = "counts boots after a scale-out";
  const bool is_priced = !std::isnan(mean(kCost, Stat::kFinal));
  add("Cost", kCost, Stat::kFinal, "",
      is_priced ? "spot's part " + format_number(result.spot_cost.mean, 4) : "a price is missing");
  if (is_priced) tiles.back()["unit"] = cost_unit(result.subject);
  add("Instances launched", kLaunched, Stat::kFinal, "",
      mean(kFailedLaunches, Stat::kFinal) > 0 ? describe_failed_launches(result, &story)
                                              : show(kTerminated, Stat::kFinal) + " released");
  page.add("tiles", "", result.runs > 1 ? "Means over the runs, ± a 95% interval." : "")["tiles"] =
      std::move(tiles);
}

/// The verdict's chain of causes, in the form of an explanation.
run::Account chain_account(const study::ExpectationResult& judged) {
  run::Account account{"What led to it?"};
  for (const observe::Sentence& step : judged.chain) account.steps.push_back({step.at, step.text});
  return account;
}

void add_zones(HtmlPage& page, const Result& result, std::span<const study::Sketch> sketches) {
  const Loss loss = loss_of(result);
  Json rows;
  for (std::size_t zone = 0; zone < result.zones.size(); ++zone) {
    const auto show = [&](Metric metric, Stat stat) {
      return format_estimate(result.zones[zone].figures[index_of(metric)][index_of(stat)]);
    };
    rows.push_back({result.subject.zones[zone], verdict_word(result.zones[zone].passed),
                    show(loss.metric, loss.stat), show(Metric::kCapacity, Stat::kMin),
                    show(Metric::kCost, Stat::kFinal), sketch_cell(sketches[zone])});
  }
  page.table("Zone by zone",
             {"Zone", "Verdict", loss.label, "Lowest capacity",
              "Cost, " + cost_unit(result.subject), "Capacity"},
             std::move(rows),
             "The rest of this report is about zone " + result.worst_run.zone + ".");
}

/// Instances share most of their sentences and settings, so these are listed once and numbered.
class Phrasebook {
 public:
  Json entry_of(const run::Step& step) {
    return {json_seconds(step.at), number_of(step.text), number_of(step.settings)};
  }
  Json phrases = Json::array();

 private:
  std::size_t number_of(const Json& phrase) {
    const auto [place, is_new] = numbers_.try_emplace(dump(phrase), phrases.size());
    if (is_new) phrases.push_back(phrase);
    return place->second;
  }

  std::map<std::string, std::size_t> numbers_;
};

void add_lanes(Json& timeline, const study::Recording& recording, const ScenarioSpec& scenario) {
  Phrasebook book;
  Json& lanes = timeline["lanes"] = Json::array();
  auto account = recording.accounts.begin();
  for (const run::InstanceHistory& history : recording.histories) {
    const GroupSpec& group = scenario.groups[history.labels.group];
    Json lane{{"name", group.instance_name(history.name)},
              {"zone", index_of(history.labels.zone)},
              {"market", index_of(history.labels.market)},
              {"group", index_of(history.labels.group)}};
    for (const auto& [since, state, image] : history.states)
      lane["states"].push_back({json_seconds(since), index_of(state), index_of(image)});
    for (const auto end = account + 2; account != end; ++account) {
      Json told{account->question, Json::array(), Json::array()};
      for (const run::Step& reason : account->reasons) told[1].push_back(book.entry_of(reason));
      for (const run::Step& step : account->steps) told[2].push_back(book.entry_of(step));
      lane["accounts"].push_back(std::move(told));
    }
    lanes.push_back(std::move(lane));
  }
  timeline["phrases"] = std::move(book.phrases);
  timeline["states"] = names(State{});
  timeline["groups"] = list_of(scenario.groups, [](const GroupSpec& group) { return group.name; });
}

Json spread_over_time_json(const study::SpreadOverTime& spread) {
  Json list = Json::array();
  for (const study::PercentileBands& bands : spread.metrics) {
    Json& json = list.emplace_back(Json{{"metric", name_of(bands.metric)}, {"runs", spread.runs}});
    for (const study::Estimate& slice : bands.slices)
      json["slices"].push_back(
          {json_number(slice.p5), json_number(slice.p50), json_number(slice.p95)});
  }
  return list;
}

void add_timeline(HtmlPage& page, const RunCharts& charts) {
  const study::Recording& recording = charts.recording;
  Json& timeline = page.add("timeline", "Over time");
  timeline["duration"] = json_seconds(charts.scenario->duration);
  timeline["fans"] = spread_over_time_json(charts.spread);
  timeline["run"] = charts.run.run;
  for (const study::Panel& panel : recording.panels) {
    timeline["panels"].push_back({{"kind", name_of(panel.kind)},
                                  {"title", panel.title},
                                  {"labels", panel.labels},
                                  {"blur", json_seconds(panel.curves.blur())},
                                  {"unit", panel.unit},
                                  {"isCurved", panel.is_curved},
                                  {"rows", curves_json(panel.curves)}});
  }
  timeline["bands"] = Json::array();
  for (const study::Annotation& annotation : recording.annotations) {
    timeline["bands"].push_back({{"kind", name_of(annotation.kind)},
                                 {"from", json_seconds(annotation.from)},
                                 {"until", json_seconds(annotation.until)},
                                 {"text", annotation.text}});
  }
  timeline["bandsLeftOut"] = recording.annotations_left_out;
  timeline["instances"] = recording.instances;
  add_lanes(timeline, recording, *charts.scenario);
}

void add_figures(HtmlPage& page, const Result& result) {
  constexpr int kDigits = 6;
  std::vector<Page::Row> rows;
  for (const std::size_t index : result.subject.listed_figures()) {
    Page::Row& row = rows.emplace_back(Page::Row{result.subject.figures[index].name});
    for (const study::Estimate& estimate : result.figures()[index])
      row.push_back(format_number(estimate.mean, kDigits));
  }
  Json& table = page.table("All figures", {"Metric", "Lowest", "Highest", "Mean", "At the end"},
                           rows, result.runs > 1 ? "Each is a mean over the runs." : "");
  table["folded"] = true;
  table["id"] = "all-figures";
}

}  // namespace

Json checks_json(const Result& result, const study::FailureAccounts& failures) {
  Json checks = Json::array();
  for (const auto& [refusal, run] : result.refusals) {
    if (!refusal.fails_run) continue;
    checks.push_back({{"passed", false},
                      {"name", refusal.verb},
                      {"text", refusal.path},
                      {"evidence", describe(refusal)},
                      {"replay", replay_command(result.subject, run)}});
  }
  for (const bool passed : {false, true}) {
    for (std::size_t expectation = 0; expectation < result.expectations.size(); ++expectation) {
      const study::ExpectationResult& judged = result.expectations[expectation];
      if (judged.passed != passed) continue;
      Json& check =
          checks.emplace_back(Json{{"passed", passed},
                                   {"name", result.subject.expectations[expectation].name},
                                   {"text", result.subject.expectations[expectation].text},
                                   {"evidence", evidence_of(result, expectation)}});
      if (passed) continue;
      check["replay"] = replay_command(result.subject, judged.run);
      if (failures.contains(expectation)) {
        check["accounts"] = accounts_json(failures.at(expectation));
      } else if (!judged.chain.empty()) {
        check["accounts"] = accounts_json(std::array{chain_account(judged)});
      }
    }
  }
  return checks;
}

void add_run_blocks(HtmlPage& page, const Result& result, const RunCharts& charts) {
  const study::Recording& recording = charts.recording;
  add_tiles(page, result, recording.story);
  if (result.is_judged())
    page.add("checks", "Expectations")["checks"] = checks_json(result, charts.failures);
  if (result.zones.size() > 1) add_zones(page, result, charts.zones);
  add_timeline(page, charts);

  std::vector<Page::Row> moments;
  for (const observe::Sentence& moment : recording.story.moments)
    moments.push_back({format_duration(moment.at), moment.text});
  std::string note = note_on_moment_times(result);
  if (recording.story.has_more_moments)
    note.insert(0,
                note.empty() ? "`--events FILE` has the rest." : "`--events FILE` has the rest. ");
  page.table("Key moments", {"Time", "What happened"}, moments, note)["prose"] = true;
  add_figures(page, result);
}

HtmlPage run_report_page(const Result& result, const RunCharts& charts) {
  HtmlPage page("run", result.subject.name, conditions_of(result));
  const auto failed =
      std::ranges::find(result.expectations, false, &study::ExpectationResult::passed);
  const std::string note =
      failed == result.expectations.end()
          ? ""
          : verdict_line(result, index_of(failed - result.expectations.begin()));
  if (!result.is_judged()) {
    page.verdict(std::nullopt, "No expectations to judge");
  } else {
    page.verdict(result.passed, tally_of(result), note);
  }
  for (const std::string& line : rejection_lines(result)) page.remark(line);
  for (const std::string& line : refresh_lines(result, 3)) page.remark("Refresh " + line);
  add_run_blocks(page, result, charts);
  page.caveats({&result, 1});
  page.add("command", "To replay")["text"] = replay_command(result.subject, result.worst_run);
  return page;
}

std::string run_html_page(const Result& result, const RunCharts& charts) {
  return run_report_page(result, charts).finish();
}

std::string hunt_html_page(const study::Hunt& hunt, const RunCharts& charts) {
  HtmlPage page("hunt", hunt.baseline.subject.name, conditions_of(hunt.baseline));
  // A hunt that finds nothing proves nothing, so it is not shown as a pass.
  page.verdict(hunt.passed() ? std::nullopt : std::optional(false), headline_of(hunt),
               hunt.fails_unaided ? "" : effort_of(hunt));
  if (const std::optional<study::Weakness>& weakness = hunt.weakness) {
    page.table("The faults", {"Time", "Fault", "Why then"}, fault_rows(*weakness))["prose"] = true;
    page.add("accounts", "Why they break it")["accounts"] = accounts_json(weakness->accounts);
    add_run_blocks(page, weakness->result, charts);
  } else {
    page.add("text", "With no fault added");
    add_run_blocks(page, hunt.baseline, charts);
  }
  page.caveats({hunt.weakness ? &hunt.weakness->result : &hunt.baseline, 1});
  return page.finish();
}

}  // namespace fleetsim::report
