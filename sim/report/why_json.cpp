// The JSON of `explain` and `hunt`, and the scenario that a hunt saves.
#include "sim/report/accounts_json.h"
#include "sim/report/reports.h"
#include "sim/report/why_reports.h"

namespace fleetsim {
namespace {

/// As a timeline has them.
Json faults_json(const Weakness& weakness) {
  const Scenario& scenario = *weakness.trial.scenario;
  auto entry = scenario.timeline.end() - std::ssize(weakness.faults);
  Json list = Json::array();
  for (const Fault& fault : weakness.faults) {
    Json json{
        {"name", (entry++)->name}, {"at", format_duration(fault.at)}, {"do", name_of(fault.kind)}};
    if (fault.zone) json["zone"] = scenario.cloud.zones[*fault.zone];
    if (fault.takes_instances())
      json[fault.count ? "count" : "percent"] = fault.count.value_or(100);
    if (fault.length > Duration{})
      json[fault.takes_instances() ? "stock_out_for" : "for"] = format_duration(fault.length);
    list.push_back(std::move(json));
  }
  return list;
}

Json budget_json(const HuntBudget& budget) {
  Json kinds = Json::array();
  for (const Verb kind : budget.kinds) kinds.push_back(name_of(kind));
  return {{"runs", budget.runs},
          {"faults", budget.faults},
          {"kinds", kinds},
          {"zones", budget.zones},
          {"longest_s", json_seconds(budget.longest)},
          {"rest_s", json_seconds(budget.rest)},
          {"blind", budget.is_blind}};
}

}  // namespace

Json step_json(const Step& step) {
  return {{"t", json_seconds(step.at)}, {"text", step.text}, {"settings", step.settings}};
}

Json accounts_json(std::span<const Account> accounts) {
  Json list = Json::array();
  for (const Account& account : accounts) {
    Json json{{"question", account.question}, {"reasons", Json::array()}, {"steps", Json::array()}};
    for (const Step& reason : account.reasons) json["reasons"].push_back(step_json(reason));
    for (const Step& step : account.steps) json["steps"].push_back(step_json(step));
    list.push_back(std::move(json));
  }
  return list;
}

std::string explanation_json(const Explanation& explanation) {
  Json json{{"version", kFormatVersion},
            {"name", explanation.subject.name},
            {"seed", explanation.subject.seed},
            {"run", explanation.run.run},
            {"zone", explanation.run.zone.empty() ? Json() : Json(explanation.run.zone)},
            {"answers", accounts_json(explanation.accounts)}};
  if (!explanation.remark.empty()) json["remark"] = explanation.remark;
  return dump(json, 2) + "\n";
}

std::string hunt_json(const Hunt& hunt) {
  Json json{{"version", kFormatVersion},
            {"passed", hunt.passed() && !hunt.is_partial},
            {"partial", hunt.is_partial},
            {"fails_unaided", hunt.fails_unaided},
            {"found", Json()},
            {"budget", budget_json(hunt.budget)},
            {"runs", hunt.runs},
            {"shrinking_runs", hunt.shrinking_runs},
            {"tried", hunt.tried},
            {"fragile_moments", hunt.fragile_moments},
            {"baseline", Json::parse(run_json(hunt.baseline))}};
  if (const std::optional<Weakness>& weakness = hunt.weakness) {
    json["found"] = {{"expectation", weakness->result.subject.claims[weakness->claim].text},
                     {"faults", faults_json(*weakness)},
                     {"answers", accounts_json(weakness->accounts)},
                     {"result", Json::parse(run_json(weakness->result))}};
    // These commands would replay the scenario without the faults.
    Json& result = json["found"]["result"];
    if (result.contains("worst_run")) result["worst_run"].erase("replay");
    for (Json& expectation : result["expectations"]) {
      if (expectation.contains("failure")) expectation["failure"].erase("replay");
    }
  }
  return dump(json, 2) + "\n";
}

std::string regression_scenario(const Weakness& weakness, const std::string& base) {
  const Subject& subject = weakness.result.subject;
  Json json = Json::parse(base);
  json["name"] = subject.name + ", with the faults that a hunt found";
  json["seed"] = subject.seed;
  json["runs"] = subject.runs;
  for (Json& fault : faults_json(weakness)) json["timeline"].push_back(std::move(fault));
  return dump(json, 2) + "\n";
}

}  // namespace fleetsim
