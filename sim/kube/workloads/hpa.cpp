#include "sim/kube/workloads/hpa.h"

#include <algorithm>
#include <cmath>

namespace fleetsim::kube {

Hpa::Hpa(cloud::World& world, Pods& pods, PodTraffic& traffic, Turn turn, bool always_tick)
    : world_(world),
      pods_(pods),
      traffic_(traffic),
      id_(traffic.workload()),
      spec_(present(pods.spec(id_).hpa)),
      turn_(turn),
      always_tick_(always_tick),
      limits_(spec_) {
  traffic.set_listener(*this);
  // The controller takes the size that it finds for its first recommendation.
  limits_.record(Time{}, pods.replicas(id_));
}

void Hpa::on_change() {
  const Sample sample{world_.now(), traffic_.cpu_percent(), pods_.running(id_),
                      pods_.count(id_, Pods::Pod::State::kNodeNotReady)};
  if (!samples_.empty() && samples_.back().since == sample.since) samples_.pop_back();
  const auto state_of = [](const Sample& each) {
    return std::tuple(each.cpu_percent, each.running, each.missing);
  };
  if (!samples_.empty() && state_of(samples_.back()) == state_of(sample)) return;
  samples_.push_back(sample);
  plan_sync(world_.scheduler.earliest_for(turn_));
}

void Hpa::plan_sync(Time earliest) {
  if (sync_due_ != kNever) return;
  sync_due_ = round_up(earliest, spec_.sync_period);
  world_.scheduler.at<&Hpa::sync>(sync_due_, turn_, this);
}

std::optional<HpaReading> Hpa::measure() {
  const Duration interval = world_.assume.time(Assumption::kPodMetricsInterval);
  const Time until = world_.now() / interval * interval;
  measured_from_ = until - interval;
  if (until == Time{}) return std::nullopt;
  while (samples_.size() > 1 && samples_[1].since <= measured_from_) samples_.pop_front();
  double cpu = 0;
  int ready = samples_.back().running;
  for (std::size_t index = 0; index < samples_.size() && samples_[index].since < until; ++index) {
    const Sample& sample = samples_[index];
    const Time ends =
        index + 1 < samples_.size() ? std::min(samples_[index + 1].since, until) : until;
    cpu += sample.cpu_percent * to_seconds(ends - std::max(sample.since, measured_from_));
    ready = std::min(ready, sample.running);
  }
  // Utilization is a share of the request, so Kubernetes has none for a pod that requests no CPU.
  if (ready == 0 || pods_.spec(id_).requests.millicores == 0) return std::nullopt;
  // Kubernetes rounds down to a whole percent. The margin absorbs rounding errors.
  return HpaReading{static_cast<int>(cpu / to_seconds(interval) + 1e-6), ready,
                    samples_.back().missing};
}

void Hpa::act(const HpaReading& reading) {
  const Time now = world_.now();
  const int replicas = pods_.replicas(id_);
  const int recommended = recommend_replicas(spec_, replicas, reading);
  limits_.record(now, recommended);
  decision_ = {reading, recommended, limits_.stabilized(now, replicas)};
  const int wanted = limits_.decide(now, replicas);
  const auto record = [&](ClusterEvent::Kind kind, int before, int count) {
    const bool rises = count > before;
    return world_.journal.record(
        ClusterEvent{.kind = kind,
                     .why = rises ? ClusterReason::kCpuAboveTarget : ClusterReason::kCpuBelowTarget,
                     .workload = id_,
                     .count = count,
                     .replicas_before = before,
                     .cpu_percent = reading.cpu_percent},
        rises ? traffic_.harm() : kNoEvent);
  };
  if (wanted != replicas)
    pods_.scale(id_, wanted, record(ClusterEvent::Kind::kHpaScaled, replicas, wanted));
  const bool is_at_max = wanted == spec_.max_replicas && recommended > wanted;
  if (!std::exchange(is_at_max_, is_at_max) && is_at_max)
    record(ClusterEvent::Kind::kHpaAtMax, wanted, recommended);
}

bool Hpa::is_at_rest() const {
  if (samples_.back().since > measured_from_) return false;
  if (!decision_) return true;
  const int wanted = std::clamp(decision_->recommended, spec_.min_replicas, spec_.max_replicas);
  const int replicas = pods_.replicas(id_);
  if (decision_->stabilized != decision_->recommended) return false;
  return wanted == replicas ||
         (wanted > replicas ? spec_.up : spec_.down).select == HpaRules::Select::kDisabled;
}

void Hpa::sync() {
  const Time now = world_.now();
  sync_due_ = kNever;
  // Each decision that was left out would have made the last recommendation again.
  if (decision_) limits_.record(now - spec_.sync_period, decision_->recommended);
  decision_.reset();
  const int before = pods_.replicas(id_);
  if (const std::optional<HpaReading> reading = measure()) act(*reading);
  if (always_tick_ || pods_.replicas(id_) != before || !is_at_rest()) plan_sync(now + Duration{1});
}

}  // namespace fleetsim::kube
