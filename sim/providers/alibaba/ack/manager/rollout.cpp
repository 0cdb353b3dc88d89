#include "sim/providers/alibaba/ack/manager/rollout.h"

#include <algorithm>

#include "sim/fleet/replacement/refresh_warnings.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/refusals.h"

namespace fleetsim::alibaba {

using kube::NodeId;
using kube::RolloutBlocker;
using kube::RolloutFailure;
using kube::RolloutWait;

namespace {

constexpr Duration kRolloutDrainLimit = 30 * kMinute;

/// Whether the node is drained first, and is not Ready while the work lasts.
constexpr bool restarts_node(NodeWork work) {
  return is_any_of(work, NodeWork::kReplaceDisk, NodeWork::kReboot);
}

bool fixes(NodeWork work, const NodeFault& fault) {
  return work == NodeWork::kReplaceDisk ||
         (work == NodeWork::kReboot && fault.is_fixed_by_reboot());
}

/// The cause and then the fix, for a warning.
std::string_view advice_on(RolloutFailure::Cause cause) {
  switch (cause) {
    case RolloutFailure::Cause::kDrainTimedOut:
      return "a disruption budget blocked a drain for 30 minutes. Loosen the budget, or make room "
             "for the pods";
    case RolloutFailure::Cause::kSlowToStop:
      return "pods were still in their grace period when a drain's 30 minutes ran out. Shorten "
             "`termination_grace_period_seconds`, or, if they stop sooner, lower the assumption "
             "`grace_period_used`";
    case RolloutFailure::Cause::kBrokenImage:
      return "a node's image keeps it from being Ready. Roll out one that works, or remove the "
             "node";
    case RolloutFailure::Cause::kStillNotReady:
      break;
  }
  return "a node was still NotReady after its turn. Repair it first, or set `use_replace`";
}

/// Counts one node in with those that wait for the same thing.
void add_node_wait(std::vector<RolloutWait>& waits, const RolloutWait& wait) {
  const auto same = std::ranges::find_if(waits, [&](const RolloutWait& other) {
    return other.blocker == wait.blocker && other.workload == wait.workload;
  });
  RolloutWait& sum = same != waits.end() ? *same : waits.emplace_back(wait);
  ++sum.nodes;
  sum.until = std::max(sum.until, wait.until);
}

}  // namespace

AssumptionId assumed_time_of(NodeWork work) {
  switch (work) {
    case NodeWork::kInPlace:
      return OwnAssumption::kInPlaceTime;
    case NodeWork::kReplaceDisk:
      return OwnAssumption::kDiskReplaceTime;
    case NodeWork::kReboot:
      break;
  }
  return Assumption::kNodeRestartTime;
}

Rollout::Rollout(kube::ClusterState& cluster, kube::Wakeups& wakeups, GroupId pool,
                 RolloutPlan plan, EventId cause)
    : cluster_(cluster),
      wakeups_(wakeups),
      id_(pool),
      pool_(cluster.pool(pool)),
      plan_(std::move(plan)),
      status_since_(cluster.now()) {
  const std::vector<InstanceName>& named = plan_.rolling.nodes;
  for (const NodeId id : cluster.nodes.ids()) {
    const kube::KubeNode& node = cluster.nodes[id];
    if (node.pool == pool && (named.empty() || std::ranges::count(named, node.name) > 0))
      waiting_.push_back(id);
  }
  std::ranges::stable_sort(waiting_, {}, [&](NodeId id) { return cluster.member_of(id).joined; });
  total_ = waiting_.size();
  pool_.controller().lifecycle().edits.begin_generation();
  cluster.world.journal.meter().update(RefreshBase{id_, pool_.size()});
  last_event_ = cluster.world.journal.record(RefreshChanged{id_, status_, 0, 0}, cause);
}

// ---- Its status

void Rollout::set_status(RefreshStatus status, EventId cause) {
  status_ = status;
  status_since_ = cluster_.now();
  const double percent =
      total_ == 0 ? 100 : 100.0 * static_cast<double>(done_) / static_cast<double>(total_);
  last_event_ = cluster_.world.journal.record(RefreshChanged{id_, status, 0, percent}, cause);
  if (status == RefreshStatus::kFailed)
    fleet::warn_of_failed_refresh(cluster_.world, pool_.group().spec,
                                  advice_on(present(failure_).cause));
}

void Rollout::fail(RolloutFailure::Cause cause, NodeId id) {
  if (ending_) return;
  ending_ = RefreshStatus::kFailed;
  RolloutFailure failure{cause, cluster_.now(), cluster_.nodes[id].name};
  if (is_any_of(cause, RolloutFailure::Cause::kDrainTimedOut, RolloutFailure::Cause::kSlowToStop)) {
    failure.workload = present(cluster_.pods.drain_obstacle(id)).workload;
    failure.drain_time = kRolloutDrainLimit;
  }
  failure_ = failure;
}

void Rollout::warn_if_stalled() const {
  const auto warn = [&](std::string_view why) {
    fleet::warn_of_stalled_refresh(cluster_.world, pool_.group().spec, status_since_, why);
  };
  if (pause_ == RolloutBlocker::kPausedByPolicy) {
    warn("its `pause_policy` waits for an operator. Add a `resume_refresh`");
  } else if (!has_begun_ && pause_ == RolloutBlocker::kNone && plan_.keeps_to_window &&
             own_settings(cluster_.spec()).window) {
    warn("it never gets a turn in the maintenance window. Move `start`, or lengthen `duration`");
  }
}

bool Rollout::pause(RolloutBlocker by, EventId cause) {
  if (pause_ != RolloutBlocker::kNone || ending_) return false;
  pause_ = by;
  batch_size_ = 1;
  set_status(RefreshStatus::kPaused, cause);
  return true;
}

std::optional<Refusal> Rollout::suspend(EventId cause) {
  if (!pause(RolloutBlocker::kPausedByOperator, cause)) return refusal::kRefreshStatus;
  return std::nullopt;
}

std::optional<Refusal> Rollout::resume(EventId cause) {
  if (pause_ == RolloutBlocker::kNone || ending_) return refusal::kRefreshStatus;
  pause_ = RolloutBlocker::kNone;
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

// ---- What it waits for

/// Nodes that are about to go must not use up the small first batches.
bool Rollout::awaits_scale_in() const {
  const fleet::Group& group = pool_.group();
  return group.fleet.stable_size() > pool_.size() &&
         !group.processes.is_suspended(Process::kTerminate) &&
         std::ranges::any_of(
             pool_.nodes(), [&](const auto& entry) { return cluster_.is_removable(entry.second); });
}

RolloutWait Rollout::wait_for_schedule(std::optional<GroupId> ahead) const {
  if (pause_ != RolloutBlocker::kNone) return {pause_};
  if (ahead) return {.blocker = RolloutBlocker::kOtherPool, .pool = ahead};
  if (awaits_scale_in()) {
    return {.blocker = RolloutBlocker::kScaleIn,
            .nodes = pool_.group().fleet.stable_size() - pool_.size()};
  }
  if (next_batch_ > cluster_.now()) return {RolloutBlocker::kBatchInterval, next_batch_};
  const std::optional<MaintenanceWindow>& window = own_settings(cluster_.spec()).window;
  if (!plan_.keeps_to_window || !window) return {};
  const Timestamp start = cluster_.world.scenario.start;
  const Time opens = window->next_open(start + cluster_.now()) - start;
  if (opens > cluster_.now()) return {RolloutBlocker::kMaintenanceWindow, opens};
  return {};
}

/// It waits for the nodes that were launched, but not for those that could not be had.
RolloutWait Rollout::wait_for_surge() const {
  const int starting = pool_.group().fleet.tally().starting;
  if (surge_ == 0 || batches_ > 0 || starting == 0) return {};
  return {.blocker = RolloutBlocker::kSurgeStarting, .nodes = starting};
}

RolloutBlocker Rollout::blocker_of(NodeId waiting) const {
  if (cluster_.nodes[waiting].is_locked) return RolloutBlocker::kNodesLocked;
  return is_starting(cluster_.member_of(waiting).state) ? RolloutBlocker::kNodesStarting
                                                        : RolloutBlocker::kNone;
}

RolloutWait Rollout::wait_of(const NodeJob& job) const {
  if (!job.is_draining) return {RolloutBlocker::kNodesUpdating, job.due};
  const std::optional<kube::DrainObstacle> obstacle = cluster_.pods.drain_obstacle(job.node);
  if (!obstacle) return {};
  const RolloutBlocker for_budget =
      is_removing_surge_ ? RolloutBlocker::kSurgeDraining : RolloutBlocker::kDisruptionBudget;
  return {.blocker =
              obstacle->why == ClusterReason::kBudget ? for_budget : RolloutBlocker::kGracePeriod,
          .until = job.due,
          .workload = obstacle->workload};
}

std::vector<RolloutWait> Rollout::waits(std::optional<GroupId> ahead) const {
  std::vector<RolloutWait> found;
  if (!jobs_.empty()) {
    for (const NodeJob& job : jobs_) {
      if (cluster_.nodes.contains(job.node)) add_node_wait(found, wait_of(job));
    }
    if (pause_ != RolloutBlocker::kNone && !ending_) found.push_back({pause_});
    return found;
  }
  for (const RolloutWait& wait : {wait_for_schedule(ahead), wait_for_surge()}) {
    if (wait.blocks()) return {wait};
  }
  for (const NodeId id : waiting_) {
    if (cluster_.nodes.contains(id)) add_node_wait(found, {blocker_of(id)});
  }
  return found;
}

// ---- Batches

bool Rollout::has_nodes_left() {
  // A node that has left the pool needs no work, and does not count towards the percentage.
  total_ -= std::erase_if(waiting_, [&](NodeId id) { return !cluster_.nodes.contains(id); });
  return !waiting_.empty();
}

void Rollout::try_to_start_batch(std::optional<GroupId> ahead) {
  if (const RolloutWait wait = wait_for_schedule(ahead); wait.blocks()) {
    wakeups_.request(wait.until);
    if (wait.blocker != RolloutBlocker::kMaintenanceWindow) return;
    if (status_ == RefreshStatus::kInProgress) set_status(RefreshStatus::kPaused, last_event_);
    batch_size_ = 1;
    return;
  }
  const bool is_first_time = !std::exchange(has_begun_, true);
  if (status_ != RefreshStatus::kInProgress) set_status(RefreshStatus::kInProgress, last_event_);
  if (is_first_time && plan_.surge > 0) {
    surge_ = plan_.surge;
    pool_.resize(pool_.size() + surge_, last_event_);
  }
  if (!wait_for_surge().blocks()) start_batch();
}

void Rollout::add_job(NodeId id, bool drains) {
  jobs_.push_back({id, true, cluster_.now() + kRolloutDrainLimit});
  cluster_.nodes.lock(id);
  if (drains) cluster_.nodes.cordon(id);
}

void Rollout::start_batch() {
  // The assumption is read only where it matters, which it does not to a batch of one.
  const auto cap = [&] {
    return plan_.rolling.max_parallelism
               ? *plan_.rolling.max_parallelism
               : cluster_.world.assume.integer(OwnAssumption::kDefaultMaxParallelism);
  };
  const int size = batch_size_ == 1 ? 1 : std::min(batch_size_, cap());
  const bool drains = restarts_node(plan_.work);
  std::erase_if(waiting_, [&](NodeId id) {
    if (std::ssize(jobs_) == size || blocker_of(id) != RolloutBlocker::kNone) return false;
    add_job(id, drains);
    return true;
  });
  if (jobs_.empty()) return;
  batch_size_ = 2 * size;
  ++batches_;
  last_event_ = cluster_.world.journal.record(
      ClusterEvent{
          .kind = ClusterEvent::Kind::kBatch, .pool = id_, .count = static_cast<int>(jobs_.size())},
      last_event_);
  for (NodeJob& job : jobs_) {
    if (!drains) begin_work(job);
  }
}

void Rollout::begin_work(NodeJob& job) {
  job.is_draining = false;
  job.due = cluster_.now() + cluster_.world.assume.time(assumed_time_of(plan_.work));
  if (restarts_node(plan_.work)) cluster_.begin_restart(job.node, last_event_);
}

void Rollout::finish_work(NodeId id) {
  NodeTemplate configuration = cluster_.nodes.kind_of(id).node;
  configuration.kubelet = pool_.settings().node.kubelet;
  configuration.minor_version = pool_.settings().node.minor_version;
  cluster_.reconfigure(id, configuration, last_event_);
  pool_.controller().lifecycle().edits.renew(cluster_.nodes[id].member, plan_.image, last_event_);
  const std::optional<NodeFault> fault = cluster_.nodes[id].fault;
  const bool is_fixed = !fault || fixes(plan_.work, *fault);
  cluster_.end_restart(id, is_fixed, last_event_);
  if (cluster_.has_broken_image(id)) {
    fail(RolloutFailure::Cause::kBrokenImage, id);
  } else if (!is_fixed) {
    fail(RolloutFailure::Cause::kStillNotReady, id);
  } else {
    ++done_;
  }
}

bool Rollout::advance(NodeJob& job) {
  const NodeId id = job.node;
  if (!cluster_.nodes.contains(id)) {
    if (!is_removing_surge_) --total_;
    return true;
  }
  if (job.is_draining) {
    if (const std::optional<kube::DrainObstacle> obstacle = cluster_.pods.drain(id, last_event_)) {
      if (!wakeups_.wait_until(job.due)) return false;
      last_event_ = cluster_.record_stuck_drain(id, *obstacle, last_event_);
      fail(obstacle->why == ClusterReason::kBudget ? RolloutFailure::Cause::kDrainTimedOut
                                                   : RolloutFailure::Cause::kSlowToStop,
           id);
      cluster_.nodes.unlock(id);
      return true;
    }
    if (is_removing_surge_) {
      if (cluster_.is_removable(id)) {
        cluster_.scale_in(id, last_event_);
      } else {
        cluster_.nodes.unlock(id);
      }
      return true;
    }
    begin_work(job);
  }
  if (!wakeups_.wait_until(wait_of(job).until)) return false;
  finish_work(id);
  cluster_.nodes.unlock(id);
  return true;
}

void Rollout::end_batch() {
  if (ending_ || !has_nodes_left()) return;
  const PausePolicy policy = plan_.rolling.pause;
  if (policy == PausePolicy::kEveryBatch || (policy == PausePolicy::kFirstBatch && batches_ == 1)) {
    pause(RolloutBlocker::kPausedByPolicy, last_event_);
  } else if (policy == PausePolicy::kNotPause) {
    next_batch_ = cluster_.now() + plan_.rolling.batch_interval;
  }
}

/// It first withdraws the request for nodes that never came, and then drains the newest.
void Rollout::start_removing_surge() {
  is_removing_surge_ = true;
  const int surge = std::min(std::exchange(surge_, 0), pool_.size());
  const int missing = std::clamp(pool_.size() - pool_.group().fleet.committed_size(), 0, surge);
  if (missing > 0) pool_.resize(pool_.size() - missing, last_event_);
  const std::vector<NodeId>& ids = cluster_.nodes.ids();
  for (auto id = ids.rbegin(); id != ids.rend() && std::ssize(jobs_) < surge - missing; ++id) {
    const kube::KubeNode& node = cluster_.nodes[*id];
    if (node.pool == id_ && !node.is_locked && cluster_.is_removable(*id)) add_job(*id, true);
  }
}

void Rollout::advance(std::optional<GroupId> ahead) {
  while (!has_ended()) {
    cluster_.world.journal.meter().update(RefreshBase{id_, pool_.size()});
    if (!jobs_.empty()) {
      std::vector<NodeJob> open;
      for (NodeJob job : std::exchange(jobs_, {})) {
        if (!advance(job)) open.push_back(job);
      }
      jobs_ = std::move(open);
      if (!jobs_.empty()) return;
      end_batch();
    }
    if (!ending_ && !has_nodes_left()) ending_ = RefreshStatus::kSuccessful;
    if (ending_ && !is_removing_surge_) {
      start_removing_surge();
    } else if (ending_) {
      const SizeRange bounds = pool_.settings().bounds_for(pool_.size());
      pool_.resize(std::clamp(pool_.size(), bounds.min, bounds.max), last_event_);
      set_status(*ending_, last_event_);
    } else {
      try_to_start_batch(ahead);
      if (jobs_.empty()) return;
    }
  }
}

}  // namespace fleetsim::alibaba
