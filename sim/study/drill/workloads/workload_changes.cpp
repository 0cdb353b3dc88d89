#include "sim/study/drill/workloads/workload_changes.h"

#include "sim/study/drill/changes.h"
#include "sim/study/drill/workloads/workload_findings.h"

namespace fleetsim::study {
namespace {

/// The worst of each figure over the zones, since it does not matter which of them holds most pods.
struct PodExtremes {
  explicit PodExtremes(const WorkloadSides& sides) {
    for (const WorkloadSide& side : sides) {
      fewest = std::min(fewest, side.lowest);
      share = std::min(share, side.lowest_share());
      recovery = std::max(recovery, side.recovery_time());
      lost_share = std::max(lost_share, side.lost_share);
      blocks |= side.blocks_upgrade();
      is_cut_short |= !side.upgrade_stop.empty();
      is_weak |= study::is_weak(side);
      ended_by_scale_in |= side.ended_by_scale_in;
      is_preempted |= side.is_preempted;
    }
  }

  double fewest = kNoLimit;
  double share = 1;
  Duration recovery{};
  double lost_share = 0;
  bool blocks = false;
  bool is_cut_short = false;
  bool is_weak = false;
  bool ended_by_scale_in = false;
  bool is_preempted = false;
};

/// How much of a difference between two sides may come from where the pods happen to land.
enum class PodChance : std::uint8_t {
  kNone,
  /// A pod more or less, unless that makes the drill a finding.
  kOnePod,
  /// Any dip: the change only adds pods, or is to other workloads. Either moves this one's pods.
  kAnyDip,
};

struct PodAllowance {
  double tolerance = 0;
  /// Whether the first side asks for fewer replicas, so that fewer pods count at the same share.
  bool is_smaller = false;
  PodChance chance{};
};

bool is_slower_to_return(const PodExtremes& side, const PodExtremes& other,
                         const PodAllowance& allowed) {
  // Whether a pod finds room, or has to wait for the autoscaler and a boot, is chance too.
  constexpr Duration kWaitForNode = 5 * kMinute;
  if (other.recovery == kNever || (other.ended_by_scale_in && other.recovery > kWaitForNode))
    return false;
  if (allowed.chance == PodChance::kAnyDip && side.recovery <= kSlowRecovery) return false;
  return side.recovery == kNever || to_seconds(side.recovery - kWaitForNode) >
                                        (1 + allowed.tolerance) * to_seconds(other.recovery);
}

bool fares_worse(const PodExtremes& side, const PodExtremes& other, const PodAllowance& allowed) {
  if (side.blocks != other.blocks) return side.blocks;
  // An upgrade that stops early drains fewer nodes, so it cannot be held against another.
  if (side.is_cut_short || other.is_cut_short) return false;
  if (is_slower_to_return(side, other, allowed)) return true;
  if (allowed.chance == PodChance::kAnyDip) return false;
  if (is_clearly_more(side.lost_share, other.lost_share, allowed.tolerance)) return true;
  const bool has_lower_share = side.share < other.share - allowed.tolerance - kShareNoise;
  if (has_lower_share && ((side.is_weak && !other.is_weak) || side.fewest == 0)) return true;
  const double spare = allowed.chance == PodChance::kOnePod && !allowed.is_smaller ? 1 : 0;
  return (has_lower_share || allowed.is_smaller) &&
         side.fewest + spare < (1 - allowed.tolerance) * other.fewest - kShareNoise;
}

/// Whether the two differ in a rule that no fix sets, and that `changed_fields` therefore leaves
/// out.
bool differ_in_other_rules(const Workload& old, const Workload& now) {
  const auto outline = [](const Workload& each) {
    return std::tuple(each.has_zonal_volume, each.may_preempt,
                      each.load ? each.load->per_instance : 0);
  };
  return outline(old) != outline(now);
}

/// Whether the two differ in how their pods are placed, evicted or counted. Requests do not bear on
/// that.
bool differ_in_rules(const Workload& old, const Workload& now,
                     std::span<const WorkloadField* const> changes) {
  return differ_in_other_rules(old, now) ||
         std::ranges::any_of(changes, [](const WorkloadField* field) {
           return !is_any_of(field->path, "cpu", "memory");
         });
}

/// Whether there are changes, and each asks for more pods.
bool only_adds_pods(const Workload& old, const Workload& now,
                    std::span<const WorkloadField* const> changes) {
  const auto adds = [&](const WorkloadField* field) {
    if (!old.hpa || !now.hpa) {
      return !old.hpa && !now.hpa && field->path == "replicas" && old.replicas->is_constant() &&
             now.replicas->is_constant() &&
             now.replicas->steps[0].value > old.replicas->steps[0].value;
    }
    return (field->path == "hpa.min_replicas" && now.hpa->min_replicas > old.hpa->min_replicas) ||
           (field->path == "hpa.max_replicas" && now.hpa->max_replicas > old.hpa->max_replicas) ||
           (field->path == "hpa.target_cpu_utilization" && now.hpa->target < old.hpa->target);
  };
  return !changes.empty() && !differ_in_other_rules(old, now) && std::ranges::all_of(changes, adds);
}

/// The replicas that its manifests ask for at the strike.
double replicas_asked(const Workload& workload, const WorkloadSide& side) {
  return workload.hpa ? workload.hpa->min_replicas : side.target;
}

}  // namespace

WorkloadPair::WorkloadPair(ClusterDrill* earlier, ClusterDrill& later, WorkloadId workload,
                           Time strike, double tolerance)
    : earlier_(earlier),
      later_(&later),
      id_(workload),
      old_id_(earlier != nullptr ? earlier->find_counterpart(spec(), later) : std::nullopt),
      strike_(strike),
      tolerance_(tolerance) {
  if (const Workload* old = old_spec()) {
    changes_ =
        changed_fields(*old, earlier_->input().calm->cluster, spec(), later.input().calm->cluster);
  }
}

bool WorkloadPair::has_other_workload_changed() const {
  std::optional<std::set<WorkloadId>>& changed = later_->changed_workloads;
  const ClusterSpec& old = earlier_->input().calm->cluster;
  const ClusterSpec& now = later_->input().calm->cluster;
  if (old.workloads.size() != now.workloads.size()) return true;
  if (!changed) {
    changed.emplace();
    for (const WorkloadId id : now.workloads.ids()) {
      const Workload& one = old.workloads[id];
      const Workload& other = now.workloads[id];
      if (one.name != other.name || !changed_fields(one, old, other, now).empty() ||
          differ_in_other_rules(one, other))
        changed->insert(id);
    }
  }
  return changed->size() > changed->count(id_);
}

/// Without its spread or its budget, a workload may do as well in one run, but only by the luck of
/// where its pods land.
bool WorkloadPair::loses_protection(const WorkloadRow& row) const {
  const Workload& old = present(old_spec());
  if (row.before[0].target < 2 || !row.after[0].spared.empty()) return false;
  if (row.fault == DrillFault::kUpgrade)
    return old.must_keep(static_cast<int>(row.before[0].target)) > 0 &&
           spec().must_keep(static_cast<int>(row.after[0].target)) == 0;
  return row.fault == DrillFault::kZoneLoss &&
         is_spread_over_zones(old, earlier_->input().calm->cluster) &&
         !is_spread_over_zones(spec(), later_->input().calm->cluster);
}

WorkloadRow WorkloadPair::row(DrillFault fault) const {
  WorkloadRow row{.fault = fault, .after = sides(fault)};
  if (!old_id_) {
    // A new workload has nothing to fall short of, but it can stop the upgrade for all.
    if (row.after[0].blocks_upgrade() && earlier_ != nullptr && !earlier_->workloads().empty() &&
        earlier_->sides(WorkloadId{}, fault, strike_)[0].upgrade_stop.empty())
      row.change = DrillChange::kWorse;
    return row;
  }
  row.before = earlier_->sides(*old_id_, fault, strike_);
  row.change = DrillChange::kSame;
  // Scaling to 0 is a choice, like removing the workload, and one that had no pods had none to
  // lose.
  const bool is_empty = row.after[0].target == 0 || row.before[0].target == 0;
  if (is_buffer() || is_empty || std::ranges::count(kJudgedPodFaults, fault) == 0) return row;
  const PodExtremes now(row.after);
  const PodExtremes then(row.before);
  // Fewer replicas do harm under a fault that takes some of them, and not by themselves.
  const double growth =
      replicas_asked(spec(), row.after[0]) - replicas_asked(present(old_spec()), row.before[0]);
  const bool takes_pods = fault != DrillFault::kNone && (now.share < 1 || then.share < 1);
  PodChance chance = PodChance::kOnePod;
  // Being preempted follows from the priorities, and not from luck.
  const bool may_be_luck = fault != DrillFault::kNone && (!now.is_preempted || then.is_preempted);
  if (only_adds_pods(*old_spec(), spec(), changes_)) {
    if (may_be_luck) chance = PodChance::kAnyDip;
  } else if (!differ_in_rules(*old_spec(), spec(), changes_) && growth == 0) {
    if (may_be_luck && has_other_workload_changed()) chance = PodChance::kAnyDip;
  } else if (fault != DrillFault::kUpgrade || spec().has_budget()) {
    chance = PodChance::kNone;
  }
  const PodAllowance allowed{tolerance_, takes_pods && growth < 0, chance};
  if (fares_worse(now, then, allowed)) {
    row.change = DrillChange::kWorse;
    return row;
  }
  const bool is_better = fares_worse(then, now, {tolerance_, takes_pods && growth > 0, chance});
  // A spread that kept pods pending, or a budget that blocked the drain, was no protection.
  if (!is_better || (!then.blocks && then.recovery <= kSlowRecovery))
    row.loses_protection = loses_protection(row);
  if (is_better && (then.blocks || now.recovery <= then.recovery))
    row.change = DrillChange::kBetter;
  if (row.loses_protection) row.change = DrillChange::kWorse;
  row.may_be_chance = row.change == DrillChange::kSame && now.share < then.share - tolerance_ &&
                      !now.is_cut_short && !then.is_cut_short && now.fewest < then.fewest;
  return row;
}

}  // namespace fleetsim::study
