#include "sim/scaling/readings.h"

#include <algorithm>

namespace fleetsim::scaling {
namespace {

using Kind = Signal::Kind;

std::optional<Reading> reading_of(std::optional<double> value) {
  return value ? std::optional(Reading{*value}) : std::nullopt;
}

std::optional<Reading> read_requests(const Signal& signal, const fleet::Group& group,
                                     const traffic::Requests& requests) {
  const TrafficFlow& flow = requests.flow();
  if (signal.kind == Kind::kDemand) return Reading{flow.offered};
  if (signal.kind == Kind::kCpu)
    return Reading{requests.cpu().mean, requests.cpu().lowest, requests.cpu().highest};
  if (signal.kind == Kind::kRequestsPerInstance)
    return Reading{flow.capacity == 0 ? 0 : flow.load / group.fleet.tally().serving_instances};
  const FlowFigures figures(signal.selector, flow);
  if (signal.selector.metric == Metric::kBacklog) return Reading{figures.backlog()};
  return reading_of(signal.selector.metric == Metric::kLatency ? figures.latency()
                                                               : figures.error_rate());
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
  if (const traffic::Requests* requests = traffic.requests())
    return read_requests(signal, group, *requests);
  if (const traffic::Jobs* jobs = traffic.jobs()) return read_jobs(signal, group, *jobs);
  return Reading{};
}

}  // namespace fleetsim::scaling
