#include "sim/providers/alibaba/ack/manager/rollout.h"

#include <algorithm>

#include "sim/fleet/replacement/refresh_warnings.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/refusals.h"

namespace fleetsim {
namespace {

constexpr Duration kRolloutDrainLimit = 30 * kMinute;

}  // namespace

Rollout::Rollout(ClusterState& cluster, GroupId pool, RolloutPlan plan, EventId cause)
    : cluster_(cluster),
      id_(pool),
      pool_(cluster.pools.at(pool)),
      plan_(std::move(plan)),
      reported_at_(cluster.now()) {
  const std::vector<InstanceName>& named = plan_.rolling.nodes;
  for (const NodeId id : cluster.nodes.ids()) {
    const KubeNode& node = cluster.nodes[id];
    if (node.pool == pool && (named.empty() || std::ranges::count(named, node.name) > 0))
      waiting_.push_back(id);
  }
  std::ranges::stable_sort(waiting_, {}, [&](NodeId id) {
    return pool_.state().fleet[cluster.nodes[id].member].joined;
  });
  total_ = waiting_.size();
  pool_.group->lifecycle().edits.begin_generation();
  cluster.world.journal.meter().update(RefreshBase{id_, pool_.size()});
  last_event_ = cluster.world.journal.record(RefreshChanged{id_, status_, 0, 0}, cause);
}

void Rollout::set_status(RefreshStatus status, EventId cause) {
  status_ = status;
  reported_at_ = cluster_.now();
  const double percent =
      total_ == 0 ? 100 : 100.0 * static_cast<double>(done_) / static_cast<double>(total_);
  last_event_ = cluster_.world.journal.record(RefreshChanged{id_, status, 0, percent}, cause);
  pool_.is_rolling = has_begun_ && is_open(status);
  if (status == RefreshStatus::kFailed)
    warn_of_failed_refresh(cluster_.world, pool_.state().spec, failure_);
}

void Rollout::fail(std::string_view why) {
  if (ending_) return;
  ending_ = RefreshStatus::kFailed;
  failure_ = why;
}

void Rollout::warn_if_stalled() const {
  const auto warn = [&](std::string_view why) {
    warn_of_stalled_refresh(cluster_.world, pool_.state().spec, reported_at_, why);
  };
  if (is_held_by_policy_) {
    warn("its `pause_policy` waits for an operator. Add a `resume_refresh`");
  } else if (!has_begun_ && !is_held_ && plan_.keeps_to_window && cluster_.spec().window) {
    warn("it never gets a turn in the maintenance window. Move `start`, or lengthen `duration`");
  }
}

std::optional<Refusal> Rollout::suspend(EventId cause) {
  if (is_held_ || ending_) return refusal::kRefreshStatus;
  is_held_ = true;
  batch_size_ = 1;
  set_status(RefreshStatus::kPaused, cause);
  return std::nullopt;
}

std::optional<Refusal> Rollout::resume(EventId cause) {
  if (!is_held_ || ending_) return refusal::kRefreshStatus;
  is_held_ = is_held_by_policy_ = false;
  next_batch_ = {};
  set_status(has_begun_ ? RefreshStatus::kInProgress : RefreshStatus::kPending, cause);
  return std::nullopt;
}

std::optional<Refusal> Rollout::cancel(EventId cause) {
  if (ending_) return refusal::kRefreshStatus;
  ending_ = RefreshStatus::kCancelled;
  set_status(RefreshStatus::kCancelling, cause);
  return std::nullopt;
}

bool Rollout::has_nodes_left() {
  // A node that has left needs no work.
  total_ -= std::erase_if(waiting_, [&](NodeId id) { return !cluster_.nodes.contains(id); });
  return !waiting_.empty();
}

bool Rollout::has_surged() {
  if (plan_.surge == 0 || batches_ > 0) return true;
  if (surged_at_ == kNever) {
    surged_at_ = cluster_.now();
    pool_.surge = plan_.surge;
    pool_.resize(pool_.size() + plan_.surge, last_event_);
  }
  // Nodes that cannot be had are not waited for.
  return pool_.state().fleet.tally().starting == 0;
}

bool Rollout::awaits_scale_in() const {
  const Group& group = pool_.state();
  return group.fleet.stable_size() > pool_.size() &&
         !group.processes.is_suspended(Process::kTerminate) &&
         std::ranges::any_of(
             pool_.nodes, [&](const auto& entry) { return cluster_.is_removable(entry.second); });
}

bool Rollout::may_start_batch() {
  if (is_held_ || awaits_scale_in() || !cluster_.has_come(next_batch_)) return false;
  const std::optional<MaintenanceWindow>& window = cluster_.spec().window;
  const Timestamp start = cluster_.world.scenario.start;
  if (plan_.keeps_to_window && window &&
      !cluster_.has_come(window->next_open(start + cluster_.now()) - start)) {
    if (status_ == RefreshStatus::kInProgress) set_status(RefreshStatus::kPaused, last_event_);
    batch_size_ = 1;
    return false;
  }
  has_begun_ = pool_.is_rolling = true;
  if (status_ != RefreshStatus::kInProgress) set_status(RefreshStatus::kInProgress, last_event_);
  return has_surged();
}

void Rollout::start_batch() {
  const auto is_free = [&](NodeId id) {
    return !cluster_.nodes[id].is_claimed &&
           !is_starting(pool_.state().fleet[cluster_.nodes[id].member].state);
  };
  const auto cap = [&] {
    return plan_.rolling.max_parallelism
               ? *plan_.rolling.max_parallelism
               : cluster_.world.assume.integer(OwnAssumption::kDefaultMaxParallelism);
  };
  const int size = batch_size_ == 1 ? 1 : std::min(batch_size_, cap());
  const bool drains = plan_.work != RolloutPlan::Work::kInPlace;
  std::erase_if(waiting_, [&](NodeId id) {
    if (std::ssize(jobs_) == size || !is_free(id)) return false;
    jobs_.push_back({id, true, cluster_.now() + kRolloutDrainLimit});
    cluster_.claim(id, drains);
    return true;
  });
  if (jobs_.empty()) return;
  batch_size_ = 2 * size;
  ++batches_;
  last_event_ = cluster_.world.journal.record(
      ClusterEvent{
          .kind = ClusterEvent::Kind::kBatch, .pool = id_, .count = static_cast<int>(jobs_.size())},
      last_event_);
  for (Job& job : jobs_) {
    if (!drains) begin_work(job);
  }
}

void Rollout::begin_work(Job& job) {
  constexpr std::array<AssumptionId, 3> kTimes{
      OwnAssumption::kInPlaceTime, OwnAssumption::kDiskReplaceTime, Assumption::kNodeRestartTime};
  job.is_draining = false;
  job.due = cluster_.now() + cluster_.world.assume.time(kTimes[index_of(plan_.work)]);
  if (plan_.work == RolloutPlan::Work::kInPlace) return;
  cluster_.nodes.notes(job.node).is_down = true;
  cluster_.tell_group(job.node, Reason::kRollout, last_event_);
}

void Rollout::finish_work(NodeId id) {
  cluster_.reconfigure(id, last_event_, [&](NodeTemplate& node) {
    node.kubelet = pool_.settings.kubelet;
    node.minor_version = pool_.settings.minor_version;
  });
  pool_.group->lifecycle().edits.renew(cluster_.nodes[id].member, plan_.image, last_event_);
  KubeNode& node = cluster_.nodes.notes(id);
  node.is_down = false;
  const bool is_cured =
      plan_.work == RolloutPlan::Work::kReplaceDisk ||
      (plan_.work == RolloutPlan::Work::kReboot && node.cure <= NodeFault::Cure::kReboot);
  if (is_cured) node.is_ailing = false;
  cluster_.tell_group(id, Reason::kRollout, last_event_);
  if (cluster_.is_broken(id)) {
    fail("a node's image keeps it from being Ready. Roll out one that works, or remove the node");
  } else if (node.is_ailing) {
    fail("a node was still NotReady after its turn. Repair it first, or set `use_replace`");
  } else {
    ++done_;
  }
}

bool Rollout::advance(Job& job) {
  const NodeId id = job.node;
  if (!cluster_.nodes.contains(id)) {
    if (!is_shedding_) --total_;
    return true;
  }
  if (job.is_draining) {
    const bool is_empty = cluster_.pods.drain(id, last_event_);
    if (!is_empty && !cluster_.has_come(job.due)) return false;
    if (!is_empty) last_event_ = cluster_.record_stuck_drain(id, last_event_);
    if (is_empty && is_shedding_ && cluster_.is_removable(id)) {
      pool_.group->scale_in_member(cluster_.nodes[id].member, last_event_);
      return true;
    }
    if (!is_empty || is_shedding_) {
      fail(is_empty ? "a surge node could not be removed. Leave it unprotected until the end"
                    : "a disruption budget blocked a drain for 30 minutes. Loosen the budget, or "
                      "make room for the pods");
      cluster_.unclaim(id);
      return true;
    }
    begin_work(job);
  }
  if (!cluster_.has_come(job.due)) return false;
  finish_work(id);
  cluster_.unclaim(id);
  return true;
}

void Rollout::end_batch() {
  if (ending_ || !has_nodes_left()) return;
  const PausePolicy pause = plan_.rolling.pause;
  if (pause == PausePolicy::kEveryBatch || (pause == PausePolicy::kFirstBatch && batches_ == 1)) {
    is_held_by_policy_ = suspend(last_event_) == std::nullopt;
  } else if (pause == PausePolicy::kNotPause) {
    next_batch_ = cluster_.now() + plan_.rolling.batch_interval;
  }
}

/// Takes back the surge: first what never came, then the newest nodes.
void Rollout::start_shedding() {
  is_shedding_ = true;
  const int surge = std::min(std::exchange(pool_.surge, 0), pool_.size());
  const int missing = std::clamp(pool_.size() - pool_.state().fleet.committed_size(), 0, surge);
  if (missing > 0) pool_.resize(pool_.size() - missing, last_event_);
  const std::vector<NodeId>& ids = cluster_.nodes.ids();
  for (auto id = ids.rbegin(); id != ids.rend() && std::ssize(jobs_) < surge - missing; ++id) {
    const KubeNode& node = cluster_.nodes[*id];
    if (node.pool != id_ || node.is_claimed || !cluster_.is_removable(*id)) continue;
    jobs_.push_back({*id, true, cluster_.now() + kRolloutDrainLimit});
    cluster_.claim(*id, true);
  }
}

void Rollout::advance(bool has_turn) {
  while (!has_ended()) {
    cluster_.world.journal.meter().update(RefreshBase{id_, pool_.size()});
    if (!jobs_.empty()) {
      std::vector<Job> open;
      for (Job job : std::exchange(jobs_, {})) {
        if (!advance(job)) open.push_back(job);
      }
      jobs_ = std::move(open);
      if (!jobs_.empty()) return;
      end_batch();
    }
    if (!ending_ && !has_nodes_left()) ending_ = RefreshStatus::kSuccessful;
    if (ending_ && !is_shedding_) {
      start_shedding();
    } else if (ending_) {
      const SizeRange bounds = pool_.settings.bounds_for(pool_.size());
      pool_.resize(std::clamp(pool_.size(), bounds.min, bounds.max), last_event_);
      set_status(*ending_, last_event_);
    } else {
      if (has_turn && may_start_batch()) start_batch();
      if (jobs_.empty()) return;
    }
  }
}

}  // namespace fleetsim
