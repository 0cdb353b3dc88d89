// The JSON of `drill`.
#include "sim/report/drill_report.h"
#include "sim/report/result_json.h"

namespace fleetsim {
namespace {

Json drill_side_json(const DrillSide& side) {
  return {{"target_capacity", json_number(side.target)},
          {"lowest_capacity", json_number(side.lowest)},
          {"lowest_share", json_number(side.lowest_share)},
          {"final_share", json_number(side.final_share)},
          {"recovery_s", or_null(side.recovery, json_seconds)},
          {"cost", json_number(side.cost)},
          {"spared", text_or_null(side.spared)},
          {"refusal", text_or_null(side.refusal)}};
}

/// Expectations are judged only after the plan.
Json drill_after_json(const DrillSide& side) {
  Json json = drill_side_json(side);
  json["failed_expectations"] = side.failed_expectations;
  return json;
}

Json drill_row_json(const DrillRow& row) {
  return {{"group", row.group},
          {"drill", name_of(row.fault)},
          {"detail", text_or_null(row.detail)},
          {"tested", row.after.has_value()},
          {"reason", row.after ? Json() : Json("not tested: " + row.why_not_tested)},
          {"change", row.change ? Json(name_of(*row.change)) : Json()},
          {"before", or_null(row.before, drill_side_json)},
          {"after", or_null(row.after, drill_after_json)}};
}

Json drill_finding_json(const DrillFinding& finding) {
  return {{"id", finding.id()},
          {"group", finding.group},
          {"drill", name_of(finding.fault)},
          {"message", finding.message},
          {"remedy", finding.remedy},
          {"worse", finding.is_worse},
          {"accepted", finding.is_accepted}};
}

}  // namespace

std::string drill_json(const Drill& drill) {
  const Subject& subject = drill.subject;
  return json_document({{"name", subject.name},
                        {"seed", subject.seed},
                        {"runs", subject.runs},
                        {"duration_s", json_seconds(subject.duration)},
                        {"currency", text_or_null(subject.currency)},
                        {"passed", drill.passed},
                        {"regressions", drill.regressions},
                        {"failed_drills", drill.failed_drills},
                        {"groups_tested", drill.groups_tested},
                        {"groups_not_tested", drill.groups_not_tested},
                        {"drills", list_of(drill.rows, drill_row_json)},
                        {"findings", list_of(drill.findings, drill_finding_json)},
                        {"warnings", warnings_json(subject.warnings)},
                        {"assumptions", assumptions_json(drill.guesses, subject)}});
}

}  // namespace fleetsim
