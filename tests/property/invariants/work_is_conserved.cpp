#include <cmath>
#include <deque>

#include "sim/kube/cluster.h"
#include "tests/property/invariants/invariants.h"

namespace fleetsim {
namespace {

/// Allows for the rounding in sums of many rates, and for losses that are too small to count.
bool is_at_most(double value, double limit) {
  return value <= limit + 1e-6 * (1 + std::abs(limit));
}
bool is_about(double one, double other) { return is_at_most(one, other) && is_at_most(other, one); }

/// Follows some of the metrics of one group or workload, none of which may be negative or unknown.
class WorkInvariant : public Invariant {
 public:
  WorkInvariant(const Scene& watched, LoadOwner owner, std::initializer_list<Metric> metrics)
      : Invariant(watched) {
    for (const Metric metric : metrics) {
      Selector selector = Selector{metric}.of(owner);
      if (needs_threshold(metric)) selector = selector.with(Label::kOver, std::size_t{300'000});
      figures_[metric].track = &watched.simulation.track(selector);
    }
  }

  void after_step() final {
    if (scene.simulation.world().scheduler.has_timer_now()) return;
    read_figures();
    check_instant();
  }
  void at_end(const run::Outcome&) final { read_figures(); }

 protected:
  virtual void check_instant() = 0;
  double value(Metric metric) const { return figures_.at(metric).value; }

 private:
  struct Followed {
    const observe::Track* track = nullptr;
    double value = 0;
  };

  void read_figures() {
    for (auto& [metric, figure] : figures_) {
      const double before = std::exchange(figure.value, figure.track->line().at(scene.now()));
      insist(std::isfinite(figure.value) && is_at_most(0, figure.value), "{} is {}",
             info_of(metric).name, figure.value);
      const bool is_ratio = is_any_of(metric, Metric::kAvailability, Metric::kErrorBudgetUsed);
      insist(!is_running_total(metric) || is_ratio || is_at_most(before, figure.value),
             "{} fell from {} to {}", info_of(metric).name, before, figure.value);
    }
  }

  std::map<Metric, Followed> figures_;
};

const LoadSpec& load_of(const ScenarioSpec& scenario, LoadOwner owner) {
  const auto* group = std::get_if<GroupId>(&owner);
  return present(group != nullptr ? scenario.groups[*group].load
                                  : scenario.cluster.workloads[std::get<WorkloadId>(owner)].load);
}

class RequestsAreConserved final : public WorkInvariant {
  using enum Metric;

 public:
  RequestsAreConserved(const Scene& watched, LoadOwner owner)
      : WorkInvariant(watched, owner,
                      {kRequests, kUnserved, kErrors, kRetries, kErrorRate, kAvailability,
                       kErrorBudgetUsed, kUtilization, kLatency, kSlowRequests, kBacklog}),
        owner_(owner),
        load_(load_of(watched.scenario, owner)) {}

 private:
  void check_instant() override {
    check_totals();
    if (const auto* group = std::get_if<GroupId>(&owner_)) {
      check_instances(*group,
                      check_flow(present(scene.simulation.traffic(*group).requests()).flow()));
      return;
    }
    const WorkloadId id = std::get<WorkloadId>(owner_);
    const kube::Cluster& cluster = present(scene.simulation.cluster());
    const double serving = check_flow(present(cluster.traffic_of(id)).flow());
    insist(is_about(serving, cluster.state().pods.running(id)), "{} pods get requests, but {} run",
           serving, cluster.state().pods.running(id));
  }

  void check_totals() const {
    const double requests = value(kRequests);
    const double failed = value(kErrors) + value(kUnserved);
    insist(is_at_most(failed, requests), "{} of {} requests failed", failed, requests);
    insist(is_at_most(value(kSlowRequests) + value(kUnserved), requests),
           "more requests were slow than were served");
    insist(is_at_most(value(kRetries), load_.retries * requests) &&
               is_at_most(load_.retries * failed, value(kRetries)),
           "{} retries do not fit {} failures in {} requests", value(kRetries), failed, requests);
    insist(value(kErrorRate) <= 1 && is_at_most(value(kAvailability), 1), "a share is above 1");
    insist(
        requests == 0 || (is_about(value(kAvailability), 1 - failed / requests) &&
                          is_about(value(kErrorBudgetUsed) * (1 - load_.slo), failed / requests)),
        "the availability or the error budget differs from the totals");
  }

  /// Returns how many live targets get requests.
  double check_flow(const TrafficFlow& flow) const {
    double attempts = 0;
    double ended = flow.lost;
    double serving = 0;
    for (const TargetFlow& target : flow.targets) {
      const bool is_down = target.status == TargetStatus::kDown;
      attempts += target.attempts;
      ended += is_down ? target.errors : target.answered;
      serving += is_down ? 0 : target.instances;
    }
    insist(is_about(ended, flow.offered), "of {} requests a second, {} are accounted for",
           flow.offered, ended);
    insist(flow.targets.empty() || is_about(attempts, flow.offered + flow.retries),
           "the shares do not add up");
    insist(is_about(value(kErrorRate) * flow.offered, flow.lost + flow.errors),
           "error_rate is out of date");
    insist(is_at_most(value(kBacklog), flow.capacity * to_seconds(load_.timeout)),
           "a backlog of {} cannot be served within the timeout", value(kBacklog));
    return serving;
  }

  void check_instances(GroupId id, double serving) const {
    const fleet::Group& group = scene.group(id);
    const int expected =
        group.settings().takes_traffic() ? group.fleet.tally().serving_instances : 0;
    // AWS-ELB-2: a zone with too many unhealthy targets may get no requests at all.
    const bool may_withdraw =
        load_.balancer && load_.balancer->withdraws_zone_below && !load_.balancer->cross_zone &&
        std::ranges::any_of(scene.ledger.instances(), [&](const auto& each) {
          return each.first.first == id &&
                 is_any_of(each.second.state, State::kUnhealthy, State::kInitializing);
        });
    insist(may_withdraw ? is_at_most(serving, expected) : is_about(serving, expected),
           "{} instances get requests, but {} serve", serving, expected);
  }

  LoadOwner owner_;
  const LoadSpec& load_;
};

class JobsAreConserved final : public WorkInvariant {
  using enum Metric;

 public:
  JobsAreConserved(const Scene& watched, GroupId group)
      : WorkInvariant(watched, group,
                      {kJobsArrived, kJobsDone, kJobsRunning, kJobsWaiting, kJobsRestarted,
                       kOldestJobAge, kJobWaitSeconds, kLostWorkSeconds, kSlowJobs}),
        id_(group),
        jobs_(present(watched.scenario.groups[group].jobs)) {}

  void on_event(const Event& event) override {
    const auto* loss = std::get_if<JobsInterrupted>(&event.body);
    if (loss == nullptr || loss->group != id_) return;
    held_until_.insert(held_until_.end(), index_of(loss->count), event.at + jobs_.retry_after);
    insist(loss->lost_work / loss->count < jobs_.checkpoint_every, "checkpointed work was lost");
  }

 private:
  int slots_of(double vcpus) const {
    return jobs_.slots_per_vcpu > 0 ? std::max(1, static_cast<int>(jobs_.slots_per_vcpu * vcpus))
                                    : jobs_.slots;
  }

  void check_instant() override {
    while (!held_until_.empty() && held_until_.front() <= scene.now()) held_until_.pop_front();
    const auto held = static_cast<double>(held_until_.size());
    insist(
        value(kJobsArrived) == value(kJobsDone) + value(kJobsRunning) + value(kJobsWaiting) + held,
        "{} jobs arrived, but {} are done, {} run, {} wait and {} are held back",
        value(kJobsArrived), value(kJobsDone), value(kJobsRunning), value(kJobsWaiting), held);
    insist(value(kSlowJobs) <= value(kJobsArrived), "a slow job was counted twice");
    insist(value(kJobsWaiting) > 0 || value(kOldestJobAge) == 0, "an empty queue has an age");
    check_slots();
  }

  void check_slots() const {
    const fleet::Fleet& fleet = scene.group(id_).fleet;
    int working = 0;
    int open = 0;
    int busy = 0;
    for (const fleet::MemberId each : fleet.oldest_first()) {
      const fleet::Member& member = fleet[each];
      busy += int{member.busy};
      if (member.health != fleet::Health::kHealthy) continue;
      const int slots = slots_of(fleet.cohort_of(each).vcpus);
      if (is_stable(member.state) || member.state == State::kRemovingWait) working += slots;
      if (is_serving(member.true_state()) && !member.under_notice &&
          member.role == fleet::Role::kRegular)
        open += slots;
    }
    const double running = value(kJobsRunning);
    insist(running <= working, "{} jobs run in {} slots", running, working);
    insist(value(kJobsWaiting) == 0 || running >= open, "a job waits beside a free slot");
    insist(busy <= running, "an idle instance is protected");
  }

  GroupId id_;
  const JobsSpec& jobs_;
  /// For each interrupted job, when it is back in the queue, going by the log alone.
  std::deque<Time> held_until_;
};

}  // namespace

std::unique_ptr<Invariant> requests_are_conserved(const Scene& scene, LoadOwner owner) {
  return std::make_unique<RequestsAreConserved>(scene, owner);
}

std::unique_ptr<Invariant> jobs_are_conserved(const Scene& scene, GroupId group) {
  return std::make_unique<JobsAreConserved>(scene, group);
}

}  // namespace fleetsim
