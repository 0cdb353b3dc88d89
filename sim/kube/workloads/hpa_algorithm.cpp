#include "sim/kube/workloads/hpa_algorithm.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fleetsim::kube {
namespace {

/// Without a `behavior`, one step may double the replicas, or take them to this.
constexpr int kScaleUpLimitMin = 4;

/// The margin keeps a product such as 1.1 × 10 from being taken for more than 11.
int replicas_for(double exact) {
  return static_cast<int>(
      std::clamp<double>(std::ceil(exact - 1e-9), 0, std::numeric_limits<int>::max()));
}

}  // namespace

int recommend_replicas(const HpaSpec& spec, int replicas, const HpaReading& reading) {
  const auto is_tolerated = [&](double ratio) {
    return 1 - spec.down.tolerance <= ratio && ratio <= 1 + spec.up.tolerance;
  };
  const double ratio = reading.cpu_percent / spec.target;
  const bool rises = ratio > 1;
  // The pods without a figure are given the one that argues most against the change.
  const int counted = rises ? replicas : reading.ready + reading.missing;
  const double assumed = rises ? 0 : reading.missing * std::max(100.0, spec.target);
  const double damped =
      std::floor((1.0 * reading.cpu_percent * reading.ready + assumed) / counted) / spec.target;
  if (ratio == 1 || is_tolerated(damped) || (damped > 1) != rises) return replicas;
  const int wanted = replicas_for(damped * counted);
  return rises ? std::max(wanted, replicas) : std::min(wanted, replicas);
}

void HpaLimits::record(Time time, int recommendation) {
  if (!recommendations_.empty() && recommendations_.back().value == recommendation)
    recommendations_.pop_back();
  recommendations_.push_back({time, recommendation});
  const Duration kept = std::max(spec_.up.stabilization_window, spec_.down.stabilization_window);
  while (recommendations_.front().at < time - kept) recommendations_.pop_front();
}

int HpaLimits::stabilized(Time now, int replicas) const {
  int lowest = recommendations_.back().value;
  int highest = lowest;
  for (const auto& [at, value] : recommendations_) {
    if (at > now - spec_.up.stabilization_window) lowest = std::min(lowest, value);
    if (at > now - spec_.down.stabilization_window) highest = std::max(highest, value);
  }
  // The older path takes the highest in both directions, so it goes on rising after a short spike.
  return spec_.has_behavior ? std::min(std::max(replicas, lowest), highest) : highest;
}

int HpaLimits::furthest(const HpaRules& rules, int sign, Time now, int replicas) const {
  if (rules.select == HpaRules::Select::kDisabled) return replicas;
  std::optional<double> step;
  for (const HpaPolicy& policy : rules.policies) {
    double at_start = replicas;
    for (const auto& [at, change] : changes_) {
      if (at > now - policy.period) at_start -= change;
    }
    const double size = policy.type == HpaPolicy::Type::kPods
                            ? policy.value
                            : std::ceil(at_start * policy.value / 100);
    const double left = sign * (at_start - replicas) + size;
    step = !step ? left
                 : (rules.select == HpaRules::Select::kMax ? std::max(*step, left)
                                                           : std::min(*step, left));
  }
  return replicas_for(replicas + sign * std::max(0.0, step.value_or(0)));
}

int HpaLimits::decide(Time now, int replicas) {
  // Kubernetes refuses a policy with a longer period.
  constexpr Duration kLongestPeriod = 30 * kMinute;
  while (!changes_.empty() && changes_.front().at <= now - kLongestPeriod) changes_.pop_front();
  int wanted = std::clamp(stabilized(now, replicas), spec_.min_replicas, spec_.max_replicas);
  if (!spec_.has_behavior) return std::min(wanted, std::max(2 * replicas, kScaleUpLimitMin));
  if (wanted > replicas) wanted = std::min(wanted, furthest(spec_.up, 1, now, replicas));
  if (wanted < replicas) wanted = std::max(wanted, furthest(spec_.down, -1, now, replicas));
  if (wanted != replicas) changes_.push_back({now, wanted - replicas});
  return wanted;
}

}  // namespace fleetsim::kube
