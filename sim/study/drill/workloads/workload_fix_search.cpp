#include "sim/study/drill/workloads/workload_fix_search.h"

#include <fmt/ranges.h>

#include "sim/study/drill/drill_advisor.h"
#include "sim/study/drill/faults.h"
#include "sim/study/drill/fixes/fix_advisor.h"
#include "sim/study/drill/fixes/fix_candidates.h"
#include "sim/study/drill/workloads/workload_findings.h"

namespace fleetsim::study {
namespace {

/// So that one finding which nothing helps leaves some reruns for the others.
constexpr int kRerunsForOneFinding = 12;
/// As when the pool needs a second zone, and the workload a spread over it.
constexpr int kWorkloadFixStepsMax = 3;

const WorkloadSide& worst_side(const WorkloadPair& workload, DrillFault finding) {
  const auto side_under = [&](DrillFault fault) -> const WorkloadSide& {
    return workload.sides(fault)[0];
  };
  return side_under(std::ranges::max(faults_behind(finding), {},
                                     [&](DrillFault fault) { return harm_of(side_under(fault)); }));
}

/// What is left of a finding. Less is better, and all that resolve it are equal.
struct PodRemainder {
  PodRemainder(const WorkloadPair& workload, DrillFault finding) {
    for (const DrillFault fault : faults_behind(finding)) {
      const WorkloadRow row = workload.row(fault);
      const WorkloadSide& side = row.after[0];
      is_worse |= row.change == DrillChange::kWorse;
      blocks |= side.blocks_upgrade();
      const bool breaks = std::ranges::any_of(
          row.after, [](const WorkloadSide& each) { return !each.broken_expectations.empty(); });
      if (!is_weak(side) && !breaks) continue;
      faults += int{is_weak(side)} + int{breaks};
      lost_share += 1 - side.lowest_share();
      is_slow |= side.recovery_time() > kSlowRecovery;
    }
  }

  bool is_finding() const { return is_worse || faults > 0; }
  auto operator<=>(const PodRemainder&) const = default;

  bool is_worse = false;
  bool blocks = false;
  int faults = 0;
  double lost_share = 0;
  bool is_slow = false;
};

bool waits_for_lost_volume(const WorkloadSide& side) {
  return side.fault == DrillFault::kZoneLoss && side.wait.cause() == ClusterReason::kVolumeZone &&
         side.recovery_time() > kSlowRecovery;
}

/// Empty if some setting might help.
std::string why_nothing_helps(const WorkloadPair& workload, const DrillFinding& finding) {
  if (finding.fault == DrillFault::kSingleReplica && workload.spec().has_zonal_volume) {
    return "no setting can help, as its only pod has a volume that cannot leave its zone. It takes "
           "a second replica to which the application copies its data, or storage that spans zones";
  }
  const WorkloadSide& side = worst_side(workload, finding.fault);
  if (!waits_for_lost_volume(side)) return {};
  return fmt::format(
      "no setting can bring back a pod whose volume is in the lost zone. The application has to do "
      "without that replica, or use storage that spans zones{}",
      side.recovery ? ""
                    : ". Once the zone is back, the pod still needs a node there, and no pool "
                      "launches one");
}

/// Where the pods of an unspread workload land is luck, so a dip in another drill is no harm of a
/// fix. Pods that stay pending and a drain that cannot end are.
bool is_stuck(const WorkloadSide& side) {
  return side.blocks_upgrade() ||
         (side.recovery_time() > kSlowRecovery && !waits_for_lost_volume(side));
}

/// Such a pool then fills one zone, which trades one outage for another.
bool unbalances_a_pool(const ScenarioSpec& given, const ScenarioSpec& fixed) {
  for (const GroupId id : given.groups.ids()) {
    if (given.groups[id].settings.is_balanced() && !fixed.groups[id].settings.is_balanced() &&
        zones_of_group(given, id).size() > 1)
      return true;
  }
  return false;
}

}  // namespace

void WorkloadFixSearch::search(const WorkloadPair& workload, DrillFinding& finding) {
  const std::string hopeless = why_nothing_helps(workload, finding);
  const bool only_waits = worst_side(workload, finding.fault).lowest_share() >= 0.5 ||
                          finding.fault == DrillFault::kSingleReplica;
  if (!hopeless.empty() && only_waits && !finding.is_worse) {
    finding.advice = hopeless;
    return;
  }
  tried_ = 0;
  own_reruns_left_ = kRerunsForOneFinding;
  was_cut_short_ = false;
  Attempt best{{}, workload};
  for (int step = 0; step < kWorkloadFixStepsMax; ++step) {
    std::optional<Attempt> next = improve(best, finding);
    if (!next) break;
    best = std::move(*next);
    const PodRemainder left(best.workload, finding.fault);
    // Whoever undoes a regression has what they had, and is not asked for more.
    if (!left.is_finding() || (finding.is_worse && !left.is_worse)) break;
  }
  if (!best.candidate.empty()) {
    finding.fix = report(workload, best, finding);
  } else if (!hopeless.empty()) {
    finding.advice = hopeless;
  }
  if (finding.fix || !was_cut_short_) finding.fixes_tried = tried_;
  for (const auto& [settings, rerun] : reruns_) {
    if (rerun) rerun->drop_traces();
  }
}

/// The first candidate that resolves the finding on top of `base`, or else the one that helps most.
std::optional<WorkloadFixSearch::Attempt> WorkloadFixSearch::improve(const Attempt& base,
                                                                     const DrillFinding& finding) {
  const PodRemainder now(base.workload, finding.fault);
  std::vector<std::pair<PodRemainder, Attempt>> helpful;
  for (const WorkloadCandidate& more : candidates_for(base.workload, finding)) {
    WorkloadCandidate candidate = base.candidate.and_then(more);
    ClusterDrill* rerun = rerun_with(candidate.settings);
    if (rerun == nullptr) continue;
    ++tried_;
    Attempt attempt{std::move(candidate), base.workload.with(*rerun)};
    const PodRemainder left(attempt.workload, finding.fault);
    if (left >= now) continue;
    const bool is_enough = !left.is_finding() || (now.is_worse && !left.is_worse);
    if (!is_enough) {
      helpful.emplace_back(left, std::move(attempt));
    } else if (!does_harm(base.workload, attempt)) {
      return attempt;
    }
  }
  std::ranges::stable_sort(helpful, {}, &std::pair<PodRemainder, Attempt>::first);
  for (auto& [left, attempt] : helpful) {
    if (!does_harm(base.workload, attempt)) return std::move(attempt);
  }
  return std::nullopt;
}

std::vector<WorkloadCandidate> WorkloadFixSearch::candidates_for(
    const WorkloadPair& workload, const DrillFinding& finding) const {
  using enum ClusterReason;
  const WorkloadSide& side = worst_side(workload, finding.fault);
  // Once it has a second replica, what is left is a weakness against one fault.
  DrillFinding left = finding;
  if (side.target > 1) left.fault = side.fault;
  const WorkloadCandidates own = workload_candidates(workload, left, side);
  const bool lacks_room =
      side.recovery_time() > kSlowRecovery && !waits_for_lost_volume(side) &&
      is_any_of(side.wait.cause(), kNoRoom, kAtMaxSize, kAntiAffinity, kVolumeZone);
  std::vector<WorkloadCandidate> pools;
  if (left.fault != DrillFault::kSingleReplica) pools = pool_candidates(workload, left, lacks_room);

  std::vector<WorkloadCandidate> all = own.undos;
  const auto append = [&](std::span<const WorkloadCandidate> more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  // The regression of a workload that has not changed may come from another that has.
  for (const WorkloadPair& each : all_) {
    if (!finding.is_worse || !own.undos.empty() || each.changes().empty()) continue;
    append(workload_candidates(each.with(workload.later()), left, side).undos);
  }
  // No rule spreads pods over zones that have no nodes, and a pool's fix serves every workload.
  const bool is_pools_turn = (finding.is_worse && own.undos.empty()) ||
                             (side.fault == DrillFault::kZoneLoss && side.lowest_share() < 0.5);
  const bool pool_leads = is_pools_turn && !pools.empty() &&
                          (finding.is_worse || pools[0].settings.size() <= side.pools.size());
  if (pool_leads) all.push_back(pools[0]);
  append(own.rules);
  // Neither may help alone, when the nodes share one zone and the pods then share the next.
  if (pool_leads && !own.rules.empty()) all.push_back(pools[0].and_then(own.rules[0]));
  append(pools);
  append(own.growth);
  std::set<std::vector<std::string>> seen;
  std::erase_if(all,
                [&](const WorkloadCandidate& each) { return !seen.insert(each.settings).second; });
  return all;
}

/// The same change to each pool that the workload loses pods on comes before any to one alone.
std::vector<WorkloadCandidate> WorkloadFixSearch::pool_candidates(const WorkloadPair& workload,
                                                                  const DrillFinding& finding,
                                                                  bool lacks_room) const {
  const DrillInput& input = workload.later().input();
  const std::vector<std::string>& own = worst_side(workload, finding.fault).pools;
  std::vector<WorkloadCandidate> all;
  WorkloadCandidate firsts;
  for (const GroupId id : input.calm->groups.ids()) {
    const GroupSpec& group = input.calm->groups[id];
    if (!group.node_pool || group.node_pool->has_fixed_machines ||
        (!own.empty() && std::ranges::count(own, group.name) == 0))
      continue;
    const GroupDrill pool(input, id, workload.strike(), runner_);
    std::optional<GroupDrill> earlier;
    if (const ClusterDrill* old = finding.is_worse ? workload.earlier() : nullptr) {
      if (const std::optional<GroupId> twin = old->input().find_group(group.name))
        earlier.emplace(old->input(), *twin, workload.strike(), runner_);
    }
    const FixCandidates each =
        fix_candidates_for_pods(pool, earlier ? &*earlier : nullptr, finding.fault, lacks_room);
    if (!each.empty()) firsts = firsts.and_then({each[0]});
    for (const FixCandidate& candidate : each) all.push_back({candidate});
  }
  if (!firsts.empty() && !own.empty()) all.insert(all.begin(), firsts);
  return all;
}

ClusterDrill* WorkloadFixSearch::rerun_with(const std::vector<std::string>& settings) {
  if (const auto known = reruns_.find(settings); known != reruns_.end()) return known->second.get();
  was_cut_short_ |= reruns_left_ == 0;
  if (reruns_left_ == 0 || own_reruns_left_ == 0) return nullptr;
  std::unique_ptr<ClusterDrill>& rerun = reruns_[settings];
  std::optional<DrillInput> input = load_(settings, false);
  if (!input) return nullptr;
  --reruns_left_;
  --own_reruns_left_;
  rerun = std::make_unique<ClusterDrill>(std::move(*input), runner_);
  return rerun.get();
}

bool WorkloadFixSearch::does_harm(const WorkloadPair& workload, const Attempt& attempt) const {
  ClusterDrill& fixed = attempt.workload.later();
  if (unbalances_a_pool(*workload.later().input().calm, *fixed.input().calm)) return true;
  for (const DrillFault fault : kJudgedPodFaults) {
    // An upgrade that used to stop early hid what it does to the workloads.
    if (!workload.sides(fault)[0].upgrade_stop.empty()) continue;
    const WorkloadRow with = attempt.workload.row(fault);
    const WorkloadRow without = workload.row(fault);
    // Going back to how the workload fared before the plan is no harm.
    const bool is_as_before = workload.old_spec() != nullptr && attempt.workload.changes().empty();
    const bool regresses = with.change == DrillChange::kWorse && without.change != with.change;
    const bool breaks_more =
        with.after[0].broken_expectations.size() > without.after[0].broken_expectations.size();
    if (!is_as_before && (regresses || breaks_more)) return true;
    for (const WorkloadPair& other : all_) {
      if (other.strike() != workload.strike() || other.is_buffer()) continue;
      if (std::ranges::any_of(other.with(fixed).sides(fault), is_stuck) &&
          std::ranges::none_of(other.with(workload.later()).sides(fault), is_stuck))
        return true;
    }
  }
  return false;
}

DrillFix WorkloadFixSearch::report(const WorkloadPair& workload, const Attempt& best,
                                   const DrillFinding& finding) {
  ClusterDrill& fixed = best.workload.later();
  const PodRemainder left(best.workload, finding.fault);
  // A fix that works is shown under the fault that did most harm without it.
  const WorkloadSide& side =
      left.is_finding() ? worst_side(best.workload, finding.fault)
                        : best.workload.sides(worst_side(workload, finding.fault).fault)[0];
  DrillFix fix{.settings = best.candidate.settings,
               .resolves = !left.is_finding(),
               .is_still_worse = left.is_worse,
               .damage = side,
               .effect = describe_side(side),
               .cost_without = workload.later().cost(),
               .cost_with = fixed.cost(),
               .edits = best.candidate.edits};
  for (const std::string& broken : side.broken_expectations)
    fix.effect += fmt::format(", but `{}` still fails", broken);
  std::vector<std::string> caveats{best.candidate.caveat};
  const ScenarioSpec& given = *workload.later().input().calm;
  for (const GroupId id : given.groups.ids()) {
    std::string caveat =
        drill_advisor_of(given).fixes().caveat(given.groups[id], fixed.input().calm->groups[id]);
    if (std::ranges::count(caveats, caveat) == 0) caveats.push_back(std::move(caveat));
  }
  if (!best.workload.sides(DrillFault::kUpgrade)[0].upgrade_stop.empty() &&
      !side.blocks_upgrade() &&
      std::ranges::count(faults_behind(finding.fault), DrillFault::kUpgrade) > 0)
    caveats.emplace_back("The upgrade stops early in that rerun, so it is not tried in full");
  if (waits_for_lost_volume(side))
    caveats.emplace_back("No setting can bring back a pod whose volume is in the lost zone");
  std::erase(caveats, "");
  fix.caveat = fmt::format("{}", fmt::join(caveats, ". "));
  assumptions_used_ |= fixed.assumptions_used();
  return fix;
}

}  // namespace fleetsim::study
