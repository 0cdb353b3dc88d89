#include "sim/study/drill/workloads/workload_drills.h"

#include <fmt/core.h>

#include "sim/study/drill/workloads/workload_findings.h"
#include "sim/study/drill/workloads/workload_fix_search.h"

namespace fleetsim::study {
namespace {

/// Regressions come first, and buffers last. A single replica is down in most drills, which would
/// push the services that are meant to stay up out of sight, so it follows those with a finding.
auto urgency_of(const DrilledWorkload& workload) {
  bool is_worse = false;
  PodHarm harm{false, false, false, false, 0, -1, {}, 0};
  bool is_finding = false;
  for (const WorkloadRow& row : workload.rows) {
    if (std::ranges::count(kJudgedPodFaults, row.fault) == 0) continue;
    const WorkloadSide& side = row.after[0];
    is_worse |= row.change == DrillChange::kWorse;
    is_finding |= side.blocks_upgrade() ||
                  (side.target > 1 && (is_weak(side) || !side.broken_expectations.empty()));
    harm = std::max(harm, harm_of(side));
  }
  return std::tuple(!workload.is_buffer, is_worse, is_finding, harm);
}

/// Whether a group's row already fails each expectation that the finding does.
bool fails_in_groups_too(const WorkloadPair& workload, DrillFault finding, const Drill& drill) {
  const auto fails_there = [&](const std::string& expectation) {
    return std::ranges::any_of(drill.rows, [&](const DrillRow& row) {
      return row.after && std::ranges::count(row.after->failed_expectations, expectation) > 0;
    });
  };
  return std::ranges::all_of(faults_behind(finding), [&](DrillFault fault) {
    return std::ranges::all_of(workload.sides(fault), [&](const WorkloadSide& side) {
      return std::ranges::all_of(side.broken_expectations, fails_there);
    });
  });
}

/// The drill of each pool on which the workload loses pods.
std::vector<std::pair<std::string, DrillFault>> pools_behind(const WorkloadPair& workload,
                                                             DrillFault finding) {
  std::vector<std::pair<std::string, DrillFault>> drills;
  for (const DrillFault fault : faults_behind(finding)) {
    if (workload.row(fault).change != DrillChange::kWorse) continue;
    for (const std::string& pool : workload.sides(fault)[0].pools)
      drills.emplace_back(pool, fault == DrillFault::kUpgrade ? DrillFault::kRefresh : fault);
  }
  return drills;
}

/// Says what a change does that no figure shows.
void note_changes(const WorkloadPair& pair, std::vector<std::string>& notes) {
  const Workload* old = pair.old_spec();
  if (old == nullptr) return;
  const Workload& now = pair.spec();
  if (old->load && now.load && old->requests.millicores != now.requests.millicores &&
      old->load->per_instance == now.load->per_instance) {
    notes.push_back(
        fmt::format("The CPU request of {} goes from {}m to {}m, but its `per_pod` is the same on "
                    "both sides, so a pod is taken to serve as much as before. "
                    "Unless only an init container has changed, have each side extend its "
                    "manifests with a `per_pod` of its own.",
                    now.name, old->requests.millicores, now.requests.millicores));
  }
  const WorkloadRow calm = pair.row(DrillFault::kNone);
  if (calm.after[0].target == 0 && calm.before[0].target > 0)
    notes.push_back(fmt::format("The change scales {} to 0, which is taken as meant.", now.name));
}

}  // namespace

WorkloadDriller::WorkloadDriller(const DrillSetup& drilled, const DrillInput& after,
                                 const std::optional<DrillInput>& before, const DrillTiming& timing,
                                 const Runner& runner)
    : options_(drilled.options),
      runner_(runner),
      waits_for_cluster_(timing.waits_for_cluster),
      after_(after, runner) {
  if (before) before_.emplace(*before, runner);
  for (const WorkloadId id : after_.workloads().ids()) {
    pairs_.emplace_back(before_ ? &*before_ : nullptr, after_, id, timing.workload_strikes[id],
                        options_.tolerance);
  }
}

void WorkloadDriller::drill(Drill& drill) {
  WorkloadDrills& all = drill.workloads;
  all.waits_for_cluster = waits_for_cluster_;
  for (const WorkloadPair& pair : pairs_) {
    if (!options_.covers(workload_id(pair.spec().name))) continue;
    note_changes(pair, all.notes);
    DrilledWorkload& workload = all.drilled.emplace_back(DrilledWorkload{
        pair.spec().name, pair.is_buffer(), pair.spec().startup_time == Duration{}});
    for (const DrillFault fault : kJudgedPodFaults) workload.rows.push_back(pair.row(fault));
    for (const DrillFault fault : kReportedPodFaults) workload.rows.push_back(pair.row(fault));
  }
  std::ranges::stable_sort(all.drilled, std::greater(), urgency_of);

  std::vector<DrillFault> kinds(kJudgedPodFaults.begin(), kJudgedPodFaults.end());
  kinds.push_back(DrillFault::kSingleReplica);
  for (const DrilledWorkload& workload : all.drilled) {
    const WorkloadPair& pair = pairs_[index_of(present(after_.find_workload(workload.name)))];
    for (const DrillFault kind : kinds) {
      std::optional<DrillFinding> finding = find_weakness(pair, kind);
      if (!finding) continue;
      finding->fails_drill = !fails_in_groups_too(pair, kind, drill);
      if (finding->is_worse && pair.changes().empty()) finding->due_to = pools_behind(pair, kind);
      drill.findings.push_back(std::move(*finding));
    }
  }
  drill.assumptions_used |= after_.assumptions_used();
  if (!before_) return;
  drill.assumptions_used |= before_->assumptions_used();
  for (const Workload& old : before_->workloads()) {
    if (options_.groups.empty() && !after_.find_counterpart(old, *before_))
      all.removed.push_back(old.name);
  }
}

void WorkloadDriller::find_fixes(Drill& drill, const LoadDrillInput& load) {
  WorkloadFixSearch search(pairs_, load, runner_);
  for (DrillFinding& finding : drill.findings) {
    if (finding.workload.empty() || finding.is_accepted) continue;
    search.search(pairs_[index_of(present(after_.find_workload(finding.workload)))], finding);
  }
  drill.assumptions_used |= search.assumptions_used();
}

}  // namespace fleetsim::study
