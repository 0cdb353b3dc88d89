// The HTML reports of one scenario: `run` and `hunt`.
#include <fmt/core.h>

#include "sim/model/text.h"
#include "sim/report/html_page.h"
#include "sim/report/html_reports.h"
#include "sim/report/phrases.h"
#include "sim/report/result_json.h"
#include "sim/report/why_reports.h"
#include "sim/study/fan.h"

namespace fleetsim {
namespace {

void add_tiles(HtmlPage& page, const Result& result, const Story& story) {
  Json tiles = Json::array();
  const auto mean = [&](Metric metric, Stat stat) { return result.of(metric, stat).mean; };
  const auto show = [&](Metric metric, Stat stat) { return format_number(mean(metric, stat)); };
  const auto add = [&](const char* label, Metric metric, Stat stat, const std::string& unit,
                       const std::string& note) {
    const Estimate& estimate = result.of(metric, stat);
    tiles.push_back({{"label", label},
                     {"figure", fmt::format("{}.{}", name_of(metric), name_of(stat))},
                     {"value", format_estimate(estimate)},
                     {"unit", std::isnan(estimate.mean) ? "" : unit},
                     {"note", result.runs == 1 || std::isnan(estimate.mean)
                                  ? note
                                  : fmt::format("p5 {}, p95 {}", format_number(estimate.p5, 4),
                                                format_number(estimate.p95, 4))}});
  };
  using enum Metric;
  add("Lowest capacity", kCapacity, Stat::kMin, "",
      fmt::format("mean {}, highest {}", show(kCapacity, Stat::kMean),
                  show(kCapacity, Stat::kMax)));
  add("Worst shortfall", kShortfall, Stat::kMax, "",
      story.time_short > Duration{}
          ? "short for " + format_duration(round_up(story.time_short, kSecond))
          : "never short");
  if (result.subject.has_load) {
    add("Requests dropped", kUnserved, Stat::kFinal, "", "of " + show(kRequests, Stat::kFinal));
    add("Peak utilisation", kUtilization, Stat::kMax, "%",
        fmt::format("mean {}%", show(kUtilization, Stat::kMean)));
  }
  if (result.has_pods()) {
    add("Most pods pending", kPodsPending, Stat::kMax, "",
        show(kPodsEvicted, Stat::kFinal) + " evicted");
  }
  add("Cost", kCost, Stat::kFinal, result.subject.currency,
      std::isnan(mean(kCost, Stat::kFinal))
          ? "a price is missing"
          : "spot's part " + format_number(result.spot_cost.mean, 4));
  add("Instances launched", kLaunched, Stat::kFinal, "",
      mean(kFailedLaunches, Stat::kFinal) > 0
          ? show(kFailedLaunches, Stat::kFinal) + " tries failed"
          : show(kTerminated, Stat::kFinal) + " released");
  page.add("tiles", "", result.runs > 1 ? "Means over the runs, ± a 95% interval." : "")["tiles"] =
      std::move(tiles);
}

void add_checks(HtmlPage& page, const Trial& trial, const Result& result, const Runner& runner) {
  Json checks = Json::array();
  for (const auto& [refusal, run] : result.refusals) {
    if (refusal.fails_run)
      checks.push_back({{"passed", false},
                        {"name", refusal.verb},
                        {"text", refusal.path},
                        {"evidence", describe(refusal)}});
  }
  for (const bool passed : {false, true}) {
    for (std::size_t claim = 0; claim < result.findings.size(); ++claim) {
      if (result.findings[claim].passed != passed) continue;
      Json& check = checks.emplace_back(Json{{"passed", passed},
                                             {"name", result.subject.claims[claim].name},
                                             {"text", result.subject.claims[claim].text},
                                             {"evidence", evidence_of(result, claim)}});
      if (passed) continue;
      const std::size_t job = present(worst_failure(trial, claim, trial.outcomes.size()));
      check["accounts"] =
          accounts_json(explain_verdict({*trial.scenario, trial.id_of(job), runner.run_options()},
                                        claim, result.findings[claim].verdict));
    }
  }
  if (!checks.empty()) page.add("checks", "Expectations")["checks"] = std::move(checks);
}

void add_zones(HtmlPage& page, const Trial& trial, const Result& result, const Runner& runner) {
  std::vector<SketchOrder> orders;
  for (std::size_t zone = 0; zone < result.zones.size(); ++zone)
    orders.push_back(
        {&trial, trial.job_of(result.worst_run.run - 1 - trial.subject.first_run, zone)});
  const std::vector<Json> sketches = sketch_cells(orders, runner);
  Json rows;
  for (std::size_t zone = 0; zone < result.zones.size(); ++zone) {
    const std::vector<Estimates>& figures = result.zones[zone].figures;
    rows.push_back({result.subject.zones[zone], verdict_word(result.zones[zone].passed),
                    format_estimate(figures[index_of(Metric::kCapacity)][index_of(Stat::kMin)]),
                    format_estimate(figures[index_of(Metric::kCost)][index_of(Stat::kFinal)]),
                    sketches[zone]});
  }
  page.table("Zone by zone", {"Zone", "Verdict", "Lowest capacity", "Cost", "Capacity"},
             std::move(rows),
             "The rest of this report is about zone " + result.worst_run.zone + ".");
}

/// Instances share most of their sentences and settings, so these are listed once and numbered.
class Phrasebook {
 public:
  Json entry_of(const Step& step) {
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

void add_lanes(Json& timeline, const Recording& recording, const Scenario& scenario) {
  Phrasebook book;
  Json& lanes = timeline["lanes"] = Json::array();
  auto account = recording.accounts.begin();
  for (const Life& life : recording.lives) {
    const GroupSpec& group = scenario.groups[life.labels.group];
    Json lane{{"name", group.instance_name(life.name)},
              {"zone", index_of(life.labels.zone)},
              {"market", index_of(life.labels.market)},
              {"image", index_of(life.labels.image)},
              {"group", index_of(life.labels.group)}};
    for (const auto& [time, state] : life.states)
      lane["states"].push_back({json_seconds(time), index_of(state)});
    for (const auto end = account + 2; account != end; ++account) {
      Json told{account->question, Json::array(), Json::array()};
      for (const Step& reason : account->reasons) told[1].push_back(book.entry_of(reason));
      for (const Step& step : account->steps) told[2].push_back(book.entry_of(step));
      lane["accounts"].push_back(std::move(told));
    }
    lanes.push_back(std::move(lane));
  }
  timeline["phrases"] = std::move(book.phrases);
  timeline["states"] = names(State{});
}

Json fans_json(const Fans& fans) {
  Json list = Json::array();
  for (const Fan& fan : fans.metrics) {
    Json& json = list.emplace_back(Json{{"metric", name_of(fan.metric)}, {"runs", fans.runs}});
    for (const Estimate& slice : fan.slices)
      json["slices"].push_back(
          {json_number(slice.p5), json_number(slice.p50), json_number(slice.p95)});
  }
  return list;
}

void add_timeline(HtmlPage& page, const Recording& recording, const Trial& trial, std::size_t job,
                  const Fans& fans) {
  Json& timeline = page.add("timeline", "Over time");
  timeline["duration"] = json_seconds(trial.subject.duration);
  timeline["fans"] = fans_json(fans);
  timeline["run"] = trial.id_of(job).run + 1;
  for (const Panel& panel : recording.panels) {
    timeline["panels"].push_back({{"kind", name_of(panel.kind)},
                                  {"title", panel.title},
                                  {"labels", panel.labels},
                                  {"blur", json_seconds(panel.curves.blur())},
                                  {"rows", curves_json(panel.curves)}});
  }
  timeline["bands"] = Json::array();
  for (const Band& band : recording.bands) {
    timeline["bands"].push_back({{"kind", name_of(band.kind)},
                                 {"from", json_seconds(band.from)},
                                 {"until", json_seconds(band.until)},
                                 {"text", band.text}});
  }
  timeline["bandsLeftOut"] = recording.bands_left_out;
  timeline["instances"] = recording.instances;
  add_lanes(timeline, recording, *trial.scenario);
}

void add_figures(HtmlPage& page, const Result& result) {
  constexpr int kDigits = 6;
  std::vector<Page::Row> rows;
  for (std::size_t index = 0; index < result.subject.figures.size(); ++index) {
    Page::Row& row = rows.emplace_back(Page::Row{result.subject.figures[index].name});
    for (const Estimate& estimate : result.figures()[index])
      row.push_back(format_number(estimate.mean, kDigits));
  }
  page.table("All figures", {"Metric", "Lowest", "Highest", "Mean", "At the end"}, rows,
             result.runs > 1 ? "Each is a mean over the runs." : "")["folded"] = true;
}

}  // namespace

void add_run_blocks(HtmlPage& page, const Trial& trial, const Result& result, std::size_t job,
                    const Runner& runner) {
  const Recording recording = record_run({*trial.scenario, trial.id_of(job), runner.run_options()},
                                         present(trial.outcomes[job]));
  add_tiles(page, result, recording.story);
  add_checks(page, trial, result, runner);
  if (result.zones.size() > 1) add_zones(page, trial, result, runner);
  add_timeline(page, recording, trial, job,
               result.runs > 1 ? fans_of(trial, result.worst_zone, runner) : Fans());

  std::vector<Page::Row> moments;
  for (const Sentence& moment : recording.story.moments)
    moments.push_back({format_duration(moment.at), moment.text});
  page.table("Key moments", {"Time", "What happened"}, moments,
             recording.story.has_more_moments ? "`--events FILE` has the rest." : "")["prose"] =
      true;
  add_figures(page, result);
}

std::string run_html(const Trial& trial, const Result& result, const Runner& runner) {
  HtmlPage page("run", result.subject.name, conditions_of(result));
  const auto failed = std::ranges::find(result.findings, false, &Finding::passed);
  std::string note;
  if (failed != result.findings.end()) {
    const std::size_t claim = index_of(failed - result.findings.begin());
    note = verdict_line(result, claim);
  } else if (result.runs == 1 && !result.refreshes.empty()) {
    note = "Refresh of " + describe_refresh(result.refreshes.back());
  }
  if (!result.is_judged()) {
    page.verdict(std::nullopt, "No expectations to judge", note);
  } else {
    page.verdict(result.passed, tally_of(result), note);
  }
  add_run_blocks(page, trial, result, result.worst_job, runner);
  page.caveats({&result, 1});
  page.add("command", "To replay")["text"] = replay_command(result.subject, result.worst_run);
  return page.finish();
}

std::string hunt_html(const Hunt& hunt, const Trial& trial, const Runner& runner) {
  HtmlPage page("hunt", hunt.baseline.subject.name, conditions_of(hunt.baseline));
  // Finding nothing is no pass.
  page.verdict(hunt.passed() ? std::nullopt : std::optional(false), headline_of(hunt),
               hunt.fails_unaided ? "" : effort_of(hunt));
  if (const std::optional<Weakness>& weakness = hunt.weakness) {
    page.table("The faults", {"Time", "Fault", "Why then"}, fault_rows(*weakness))["prose"] = true;
    page.add("accounts", "Why they break it")["accounts"] = accounts_json(weakness->accounts);
    add_run_blocks(page, weakness->trial, weakness->result, weakness->job, runner);
  } else {
    page.add("text", "With no fault added");
    add_run_blocks(page, trial, hunt.baseline, hunt.baseline.worst_job, runner);
  }
  page.caveats({hunt.weakness ? &hunt.weakness->result : &hunt.baseline, 1});
  return page.finish();
}

}  // namespace fleetsim
