// The JSON results. Their fields are a promise: add to them, but never rename or remove one.
#include <fmt/core.h>

#include "sim/report/json.h"
#include "sim/report/phrases.h"
#include "sim/report/reports.h"

namespace fleetsim {
namespace {

template <class Range, class Convert>
Json list_of(const Range& range, Convert convert) {
  Json list = Json::array();
  for (const auto& element : range) list.push_back(convert(element));
  return list;
}

template <class Value, class Convert>
Json or_null(const std::optional<Value>& value, Convert convert) {
  return value ? convert(*value) : Json();
}

Json interval_json(const Interval& interval) {
  return {json_number(interval.low), json_number(interval.high)};
}

Json mean_json(const Estimate& estimate) { return json_number(estimate.mean); }

Json mean_and_interval_json(const Estimate& estimate) {
  return {{"mean", mean_json(estimate)}, {"ci95", or_null(estimate.ci95, interval_json)}};
}

Json spread_json(const Estimate& estimate) {
  return {{"ci95", or_null(estimate.ci95, interval_json)},
          {"p5", json_number(estimate.p5)},
          {"p50", json_number(estimate.p50)},
          {"p95", json_number(estimate.p95)}};
}

using EstimateWriter = Json (*)(const Estimate&);

Json stats_json(const Estimates& estimates, EstimateWriter write) {
  Json stats;
  for (const Stat stat : IdRange<Stat>(kCountOf<Stat>))
    stats[std::string(name_of(stat))] = write(estimates[index_of(stat)]);
  return stats;
}

Json figures_json(const Subject& subject, const std::vector<Estimates>& figures,
                  EstimateWriter write) {
  Json all;
  for (std::size_t index = 0; index < figures.size(); ++index)
    all[subject.figures[index].name] = stats_json(figures[index], write);
  return all;
}

Json refresh_json(const RefreshRecord& refresh) {
  const auto pause_json = [](const RefreshRecord::Pause& pause) -> Json {
    return {{"percentage", pause.percentage},
            {"from_s", json_seconds(pause.from)},
            {"until_s", or_null(pause.until, json_seconds)}};
  };
  return {{"group", refresh.group},
          {"status", name_of(refresh.status)},
          {"percent", json_number(refresh.percent)},
          {"started_s", json_seconds(refresh.started)},
          {"ended_s", or_null(refresh.ended, json_seconds)},
          {"pauses", list_of(refresh.pauses, pause_json)}};
}

Json warning_json(const Warning& warning) {
  return {{"code", name_of(warning.code)}, {"path", warning.path}, {"message", warning.message}};
}

Json run_name_json(const Subject& subject, const RunName& run) {
  return {{"run", run.run},
          {"zone", run.zone.empty() ? Json() : Json(run.zone)},
          {"replay", replay_command(subject, run)}};
}

Json expectation_json(const Result& result, std::size_t index) {
  const Subject::Claim& claim = result.subject.claims[index];
  const Finding& finding = result.findings[index];
  Json json{{"text", claim.text},
            {"passed", finding.passed},
            {"pass_rate", finding.pass_rate},
            {"probability", claim.probability}};
  if (!claim.name.empty()) json["name"] = claim.name;
  if (result.runs > 1) json["ci95"] = interval_json(finding.ci95);
  if (finding.verdict.held) return json;

  Json failure = run_name_json(result.subject, finding.run);
  failure["at_s"] = json_seconds(finding.verdict.at);
  failure["seen"] = Json::object();
  for (const Seen& seen : finding.verdict.seen)
    failure["seen"][seen.text] = json_number(seen.value);
  failure["causes"] = list_of(finding.chain, [](const Sentence& step) -> Json {
    return {{"t", json_seconds(step.at)}, {"text", step.text}};
  });
  json["failure"] = std::move(failure);
  return json;
}

Json assumptions_json(const Result& result) {
  Json list = Json::array();
  for (const Guess guess : IdRange<Guess>(kGuessCount)) {
    if (!result.guesses[index_of(guess)]) continue;
    list.push_back({{"name", describe(guess).name},
                    {"value", format_guess(guess, result.subject.assumptions[index_of(guess)])},
                    {"rule", describe(guess).rule}});
  }
  return list;
}

Json sensitivity_json(const Result& result, const Sensitivity& sensitivity) {
  const auto doubt_json = [&](const Doubt& doubt) -> Json {
    return {{"assumption", describe(doubt.guess).name},
            {"value", doubt.reading},
            {"expectation", or_null(doubt.claim, [&](std::size_t claim) {
               return Json(result.subject.claims[claim].text);
             })}};
  };
  return {
      {"tried", list_of(sensitivity.tried,
                        [](const Setting& setting) { return setting.path + "=" + setting.value; })},
      {"turns", list_of(sensitivity.doubts, doubt_json)}};
}

Json result_json(const Result& result) {
  const Subject& subject = result.subject;
  Json json{{"version", kFormatVersion},
            {"name", subject.name},
            {"seed", subject.seed},
            {"runs", result.runs},
            {"duration_s", json_seconds(subject.duration)},
            {"passed", result.passed},
            {"partial", result.is_partial()}};
  if (subject.first_run > 0) json["first_run"] = subject.first_run + 1;
  if (!subject.currency.empty()) json["currency"] = subject.currency;
  json["metrics"] = figures_json(subject, result.figures(), mean_json);
  if (result.runs > 1) json["spread"] = figures_json(subject, result.figures(), spread_json);
  json["spot_cost"] = mean_json(result.spot_cost);
  json["subscription_cost"] = mean_json(result.subscription_cost);
  json["refreshes"] = list_of(result.refreshes, refresh_json);
  json["expectations"] =
      list_of(IdRange<std::size_t>(result.findings.size()),
              [&](std::size_t index) { return expectation_json(result, index); });
  json["refused"] = list_of(result.refusals, [](const auto& entry) -> Json {
    const RefusedAction& refusal = entry.first;
    return {{"path", refusal.path}, {"do", refusal.verb},       {"at_s", json_seconds(refusal.at)},
            {"code", refusal.code}, {"reason", refusal.reason}, {"fails_run", refusal.fails_run}};
  });
  json["warnings"] = list_of(result.warnings, warning_json);
  json["assumptions"] = assumptions_json(result);
  if (result.runs > 1 || !subject.zones.empty())
    json["worst_run"] = run_name_json(subject, result.worst_run);
  for (std::size_t zone = 0; zone < subject.zones.size(); ++zone) {
    json["zones"].push_back(
        {{"zone", subject.zones[zone]},
         {"passed", result.zones[zone].passed},
         {"metrics", figures_json(subject, result.zones[zone].figures, mean_json)}});
  }
  if (result.sensitivity) json["sensitivity"] = sensitivity_json(result, *result.sensitivity);
  return json;
}

Json variant_json(const Result& result) {
  const Subject& subject = result.subject;
  Json json = result_json(result);
  json["file"] = subject.file;
  json["settings"] = Json::object();
  for (const Setting& setting : subject.settings)
    json["settings"][setting.path] = Json::parse(setting.json, nullptr, false);
  if (!subject.case_name.empty()) json["case"] = subject.case_name;
  if (result.hindsight_cost) {
    json["hindsight_cost"] = json_number(*result.hindsight_cost);
    json["cost_over_hindsight"] =
        json_number(result.of(Metric::kCost, Stat::kFinal).mean / *result.hindsight_cost);
  }
  for (std::size_t index = 0; index < result.differences.size(); ++index) {
    if (const auto& change = result.differences[index])
      json["difference"][subject.figures[index].name] = stats_json(*change, mean_and_interval_json);
  }
  return json;
}

Json standing_json(const Standing& standing) {
  Json json = variant_json(standing.telling_case());
  json["objective"] = mean_and_interval_json(standing.objective);
  json["cost"] = mean_and_interval_json(standing.cost);
  json["risk"] = mean_and_interval_json(standing.risk);
  if (standing.cases.size() > 1) json["cases"] = list_of(standing.cases, variant_json);
  return json;
}

std::string document(const Json& json) { return dump(json, 2) + "\n"; }

}  // namespace

std::string run_json(const Result& result) { return document(result_json(result)); }

std::string suite_json(const Suite& suite) {
  return document(
      {{"version", kFormatVersion},
       {"passed", suite.passed()},
       {"partial", suite.is_partial},
       {"results", list_of(suite.results, variant_json)},
       {"checked",
        list_of(suite.checked,
                [](const auto& file) -> Json {
                  return {{"file", file.first}, {"warnings", list_of(file.second, warning_json)}};
                })},
       {"errors", list_of(suite.rejected, [](const Rejection& file) -> Json {
          return {{"file", file.file}, {"message", file.message}};
        })}});
}

std::string comparison_json(std::span<const Result> variants) {
  return document({{"version", kFormatVersion},
                   {"partial", std::ranges::any_of(variants, &Result::is_partial)},
                   {"variants", list_of(variants, variant_json)}});
}

std::string optimum_json(const Optimum& optimum) {
  return document({{"version", kFormatVersion},
                   {"partial", optimum.is_partial},
                   {"minimize", optimum.objective},
                   {"risk", optimum.risk == Metric::kUnserved
                                ? "unserved"
                                : fmt::format("hours({})", name_of(optimum.risk))},
                   {"candidates", optimum.candidates},
                   {"simulations", optimum.simulations},
                   {"exhaustive_simulations", optimum.exhaustive_simulations},
                   {"best", or_null(optimum.best, standing_json)},
                   {"nearest_miss", or_null(optimum.nearest_miss, standing_json)},
                   {"front", list_of(optimum.front, standing_json)},
                   {"unconfirmed", list_of(optimum.unconfirmed, standing_json)}});
}

}  // namespace fleetsim
