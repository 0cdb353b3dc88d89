// The JSON of `drill`.
#include "sim/report/drill_workloads.h"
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

Json reason_json(ClusterReason why) {
  return why == ClusterReason::kNone ? Json() : Json(name_of(why));
}

Json workload_side_json(const study::WorkloadSide& side) {
  return {{"zone", text_or_null(side.zone)},
          {"struck_at_s", json_seconds(side.struck_at)},
          {"fewest_running", json_number(side.lowest)},
          {"wanted", json_number(side.needed_at_lowest)},
          {"recovery_s", or_null(side.recovery, json_seconds)},
          {"short_s", json_seconds(side.time_short)},
          {"down_s", json_seconds(side.time_down)},
          {"lasts_as_long_as_fault", side.lasts_as_long_as_fault},
          {"pending_reason", reason_json(side.wait.why)},
          {"constraint", reason_json(side.wait.constraint)},
          {"requests_lost", or_null(side.requests_lost, json_number)},
          {"blocks_drain", reason_json(side.blocks_drain)},
          {"upgrade_stops_at", text_or_null(side.upgrade_stop)},
          {"spared", text_or_null(side.spared)},
          {"broken_expectations", side.broken_expectations}};
}

Json workload_row_json(const study::WorkloadRow& row) {
  return {{"drill", name_of(row.fault)},
          {"change", row.change ? Json(name_of(*row.change)) : Json()},
          {"may_be_chance", row.may_be_chance},
          {"before", row.before.empty() ? Json() : workload_side_json(row.before[0])},
          {"after", workload_side_json(row.after[0])},
          {"other_zones", list_of(std::span(row.after).subspan(1), workload_side_json)}};
}

Json drilled_workload_json(const study::DrilledWorkload& workload) {
  return {{"name", workload.name},
          {"buffer", workload.is_buffer},
          {"drills", list_of(workload.rows, workload_row_json)}};
}

Json line_json(const SourcePlace& place) {
  return place.file.empty() ? Json() : Json{{"file", place.file}, {"line", place.line}};
}

Json edit_json(const study::ManifestEdit& edit) {
  return {{"workload", edit.workload},
          {"kind", edit.kind},
          {"field", edit.field},
          {"value", text_or_null(edit.value)},
          {"place", line_json(edit.place)}};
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
  std::string remedy =
      finding.fix ? fix_flags(*finding.fix) + " (" + describe_fix_search(finding, subject) + ")"
                  : finding.advice;
  if (finding.fix) {
    for (const study::ManifestEdit& edit : finding.fix->edits) remedy += " " + describe_edit(edit);
  }
  Json json{{"id", finding.id()},
            {"group", finding.group},
            {"drill", name_of(finding.fault)},
            {"message", finding.message},
            {"remedy", remedy},
            {"fix", or_null(finding.fix, fix_json)},
            {"place", line_json(finding.place)},
            {"worse", finding.is_worse},
            {"accepted", finding.is_accepted}};
  if (finding.workload.empty()) return json;
  json["workload"] = finding.workload;
  json["fails_drill"] = finding.fails_drill;
  if (finding.fix) json["fix"]["edits"] = list_of(finding.fix->edits, edit_json);
  return json;
}

}  // namespace

std::string drill_json(const study::Drill& drill) {
  const study::Subject& subject = drill.subject;
  const auto finding_json = [&](const study::DrillFinding& finding) {
    return drill_finding_json(finding, subject);
  };
  Json json{{"name", subject.name},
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
            {"assumptions", assumptions_json(drill.assumptions_used, subject)}};
  const study::WorkloadDrills& workloads = drill.workloads;
  if (!workloads.drilled.empty() || !workloads.removed.empty()) {
    json["workloads"] = list_of(workloads.drilled, drilled_workload_json);
    json["removed_workloads"] = workloads.removed;
    json["workload_notes"] = workloads.notes;
  }
  return json_document(json);
}

}  // namespace fleetsim::report
