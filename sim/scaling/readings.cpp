#include "sim/scaling/readings.h"

#include <algorithm>

namespace fleetsim::scaling {
namespace {

using Kind = Signal::Kind;

std::optional<Reading> reading_of(std::optional<double> value) {
  return value ? std::optional(Reading{*value}) : std::nullopt;
}

/// A load balancer reports its errors only while there are some.
std::optional<Reading> read_failed_attempts(const TrafficFlow& flow, bool by_instances) {
  double failed_attempts = flow.targets.empty() ? flow.offered + flow.retries : 0;
  double answered_with_error = 0;
  for (const TargetFlow& target : flow.targets) {
    failed_attempts += target.failed_attempts;
    if (target.status != TargetStatus::kDown) answered_with_error += target.errors;
  }
  // The flow splits only last attempts by their cause; the earlier ones split alike.
  const double failed = flow.lost + flow.errors;
  const double part = by_instances ? answered_with_error : failed - answered_with_error;
  return part > 0 ? std::optional(Reading{failed_attempts * part / failed}) : std::nullopt;
}

std::optional<Reading> read_requests(const Signal& signal, const fleet::Group& group,
                                     const traffic::Requests& requests) {
  const TrafficFlow& flow = requests.flow();
  if (signal.kind == Kind::kDemand) return Reading{flow.offered};
  if (signal.kind == Kind::kCpu)
    return Reading{requests.cpu().mean, requests.cpu().lowest, requests.cpu().highest};
  if (signal.kind == Kind::kRequestsPerInstance)
    return Reading{flow.capacity == 0 ? 0 : flow.load / group.fleet.tally().serving_instances};
  if (is_any_of(signal.kind, Kind::kInstanceErrors, Kind::kUnanswered))
    return read_failed_attempts(flow, signal.kind == Kind::kInstanceErrors);
  const FlowFigures figures(signal.selector, flow);
  if (signal.kind == Kind::kMeanLatency) return reading_of(figures.mean_latency());
  if (signal.selector.metric == Metric::kBacklog) return Reading{figures.backlog()};
  return reading_of(signal.selector.metric == Metric::kLatency ? figures.latency()
                                                               : figures.error_rate());
}

/// With weights, in instances of the mean weight.
int count_failing(const fleet::Group& group) {
  const fleet::Tally& tally = group.fleet.tally();
  int instances = 0;
  for (const fleet::Cohort& cohort : group.fleet.cohorts()) instances += cohort.committed;
  const double failing = tally.committed - tally.starting - tally.serving;
  return failing > 0 ? static_cast<int>(std::lround(failing * instances / tally.committed)) : 0;
}

Reading read_jobs(const Signal& signal, const fleet::Group& group, const traffic::Jobs& jobs) {
  // An empty group counts as one instance, so that its backlog can make it grow (JOB-4).
  const double capacity = std::max(1, group.fleet.tally().serving);
  if (signal.kind == Kind::kJobsWaitingPerInstance) return {jobs.waiting() / capacity};
  if (signal.kind == Kind::kJobsPerInstance) return {(jobs.waiting() + jobs.running()) / capacity};
  if (signal.kind == Kind::kCpu) {
    return {100.0 * static_cast<double>(jobs.slots_in_use()) /
            static_cast<double>(std::max<std::int64_t>(1, jobs.slots()))};
  }
  if (signal.kind != Kind::kMetric) return {};
  if (signal.selector.metric == Metric::kJobsWaiting) return {1.0 * jobs.waiting()};
  if (signal.selector.metric == Metric::kJobsRunning) return {1.0 * jobs.running()};
  if (jobs.waiting() == 0) return {};
  return {.value = to_seconds(group.now() - jobs.oldest()), .slope = 1};
}

}  // namespace

std::optional<Reading> read_signal(const Signal& signal, const fleet::Group& group,
                                   const traffic::Traffic& traffic) {
  const fleet::Tally& tally = group.fleet.tally();
  if (signal.kind == Kind::kServing) return Reading{1.0 * tally.serving_instances};
  if (signal.kind == Kind::kNotServing) return Reading{1.0 * count_failing(group)};
  if (const traffic::Requests* requests = traffic.requests())
    return read_requests(signal, group, *requests);
  if (const traffic::Jobs* jobs = traffic.jobs()) return read_jobs(signal, group, *jobs);
  return Reading{};
}

}  // namespace fleetsim::scaling
