// The JSON of `drill`.
#include "sim/report/drill_report.h"
#include "sim/report/json/result_json.h"

namespace fleetsim::report {
namespace {

Json damage_json(const study::Damage& damage) {
  return {{"target_capacity", json_number(damage.target)},
          {"lowest_capacity", json_number(damage.lowest)},
          {"lowest_share", json_number(damage.lowest_share())},
          {"final_share", json_number(damage.final_share)},
          {"recovery_s", or_null(damage.recovery, json_seconds)}};
}

Json drill_side_json(const study::DrillSide& side) {
  Json json = damage_json(side);
  json.update({{"struck_at_s", json_seconds(side.struck_at)},
               {"cost", json_number(side.cost)},
               {"unserved_share", or_null(side.unserved_share, json_number)},
               {"requests_lost", or_null(side.requests_lost, json_number)},
               {"jobs_restarted", or_null(side.jobs_restarted, json_number)},
               {"highest_p99_s", or_null(side.highest_latency, json_number)},
               {"release_outcome", text_or_null(side.release_outcome)},
               {"spared", text_or_null(side.spared)},
               {"refusal", text_or_null(side.refusal)},
               {"unfinished_refresh", text_or_null(side.unfinished_refresh)}});
  return json;
}

/// Expectations are judged only after the plan.
Json drill_after_json(const study::DrillSide& side) {
  Json json = drill_side_json(side);
  json["failed_expectations"] = side.failed_expectations;
  return json;
}

Json drill_row_json(const study::DrillRow& row) {
  return {{"group", row.group},
          {"drill", name_of(row.fault)},
          {"detail", text_or_null(row.detail)},
          {"tested", row.after.has_value()},
          {"reason", row.after ? Json() : Json("not tested: " + row.why_not_tested)},
          {"change", row.change ? Json(name_of(*row.change)) : Json()},
          {"not_worse_because", text_or_null(std::string(name_of(row.excuse)))},
          {"what_if", row.is_what_if},
          {"before", or_null(row.before, drill_side_json)},
          {"after", or_null(row.after, drill_after_json)}};
}

Json cost_json(const study::CostChange& cost) {
  return {{"before", json_number(cost.before)}, {"after", json_number(cost.after)}};
}

Json fix_json(const study::DrillFix& fix) {
  Json json{{"settings", fix.settings},
            {"resolves", fix.resolves},
            {"cost_without", json_number(fix.cost_without)},
            {"cost_with", json_number(fix.cost_with)}};
  json.update(damage_json(fix.damage));
  return json;
}

Json drill_finding_json(const study::DrillFinding& finding, const study::Subject& subject) {
  const std::string remedy =
      finding.fix ? fix_flags(*finding.fix) + " (" + describe_fix_search(finding, subject) + ")"
                  : finding.advice;
  return {{"id", finding.id()},
          {"group", finding.group},
          {"drill", name_of(finding.fault)},
          {"message", finding.message},
          {"remedy", remedy},
          {"fix", or_null(finding.fix, fix_json)},
          {"place", finding.place.file.empty()
                        ? Json()
                        : Json{{"file", finding.place.file}, {"line", finding.place.line}}},
          {"worse", finding.is_worse},
          {"accepted", finding.is_accepted}};
}

}  // namespace

std::string drill_json(const study::Drill& drill) {
  const study::Subject& subject = drill.subject;
  const auto finding_json = [&](const study::DrillFinding& finding) {
    return drill_finding_json(finding, subject);
  };
  return json_document({{"name", subject.name},
                        {"seed", subject.seed},
                        {"runs", subject.runs},
                        {"duration_s", json_seconds(subject.duration)},
                        {"currency", text_or_null(subject.currency)},
                        {"passed", drill.passed},
                        {"regressions", drill.regressions},
                        {"failed_drills", drill.failed_drills},
                        {"failed_without_fault", drill.failed_without_fault},
                        {"groups_tested", drill.groups_tested},
                        {"groups_not_tested", drill.groups_not_tested},
                        {"cost", or_null(drill.cost, cost_json)},
                        {"drills", list_of(drill.rows, drill_row_json)},
                        {"findings", list_of(drill.findings, finding_json)},
                        {"warnings", warnings_json(subject.warnings)},
                        {"assumptions", assumptions_json(drill.assumptions_used, subject)}});
}

}  // namespace fleetsim::report
