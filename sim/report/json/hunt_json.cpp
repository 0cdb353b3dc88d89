// The JSON of `hunt`, and the scenario that a hunt saves.
#include "sim/report/hunt_report.h"
#include "sim/report/json/result_json.h"
#include "sim/study/drill/drill_advisor.h"

namespace fleetsim::report {
namespace {

/// The faults as the entries of a scenario's timeline.
Json faults_json(const study::Weakness& weakness) {
  const ScenarioSpec& scenario = *weakness.trial.scenario;
  const auto entries = study::entries_of(scenario, weakness.faults);
  Json list = Json::array();
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const study::Fault& fault = weakness.faults[index];
    const std::optional<EntryId>& entry = entries[index];
    if (!entry) continue;
    Json json{{"name", scenario.timeline[*entry].name},
              {"at", duration_literal(fault.at)},
              {"do", name_of(fault.kind)}};
    if (fault.release) {
      json["group"] = scenario.groups[fault.release->group].name;
      json[std::string(study::drill_advisor_of(scenario).words().refresh_image_field)] =
          image_of(scenario, *fault.release).name;
      json["may_fail"] = true;
    }
    if (fault.zone) json["zone"] = scenario.cloud.zones[*fault.zone];
    if (fault.takes_instances())
      json[fault.count ? "count" : "percent"] = fault.count.value_or(100);
    if (fault.length > Duration{})
      json[fault.takes_instances() ? "stock_out_for" : "for"] = duration_literal(fault.length);
    list.push_back(std::move(json));
  }
  return list;
}

/// The flaw of a bad release, as a scenario's `cloud.images`.
Json images_json(const study::Weakness& weakness) {
  Json images = Json::object();
  for (const study::Fault& fault : weakness.faults) {
    if (!fault.release) continue;
    const study::BadRelease& release = *fault.release;
    images[image_of(*weakness.trial.scenario, release).name][std::string(name_of(release.flaw))] =
        release.flaw == study::BadRelease::Flaw::kCrashes
            ? Json(duration_literal(from_seconds(release.amount)))
            : Json(release.amount);
  }
  return images;
}

Json budget_json(const study::HuntBudget& budget) {
  return {{"simulations", budget.runs},
          {"faults", budget.faults},
          {"kinds", list_of(budget.kinds, study::name_of_fault)},
          {"zones", budget.zones},
          {"longest_s", json_seconds(budget.longest)},
          {"rest_s", json_seconds(budget.rest)},
          {"blind", budget.is_blind}};
}

Json weakness_json(const study::Weakness& weakness) {
  study::Result result = weakness.result;
  // The arguments would replay the scenario without the faults, so the result offers no replay.
  result.subject.arguments.clear();
  return {{"expectation", result.subject.expectations[weakness.expectation].text},
          {"faults", faults_json(weakness)},
          {"images", images_json(weakness)},
          {"answers", accounts_json(weakness.accounts)},
          {"result", result_json(result)}};
}

}  // namespace

std::string hunt_json(const study::Hunt& hunt) {
  return json_document({{"name", hunt.baseline.subject.name},
                        {"seed", hunt.baseline.subject.seed},
                        {"passed", hunt.passed() && !hunt.is_partial},
                        {"partial", hunt.is_partial},
                        {"fails_unaided", hunt.fails_unaided},
                        {"found", or_null(hunt.weakness, weakness_json)},
                        {"budget", budget_json(hunt.budget)},
                        {"simulations", hunt.runs},
                        {"shrinking_simulations", hunt.shrinking_runs},
                        {"sets_tried", hunt.tried},
                        {"fragile_moments", hunt.fragile_moments},
                        {"baseline", result_json(hunt.baseline)}});
}

std::string regression_scenario(const study::Weakness& weakness, const std::string& base) {
  const study::Subject& subject = weakness.result.subject;
  Json json = Json::parse(base);
  json["name"] = subject.name + ", with the faults that a hunt found";
  json["seed"] = subject.seed;
  json["runs"] = subject.runs;
  for (Json& fault : faults_json(weakness)) json["timeline"].push_back(std::move(fault));
  if (const Json images = images_json(weakness); !images.empty())
    json.merge_patch({{"cloud", {{"images", images}}}});
  return json_document(json);
}

}  // namespace fleetsim::report
