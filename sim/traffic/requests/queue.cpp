#include "sim/traffic/requests/queue.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/base/check.h"

namespace fleetsim::traffic {
namespace {

/// Waits that are within this share of their spread from the steady state count as there.
constexpr double kSettledWithin = 0.02;

/// Erlang's B formula, with its sum taken from the largest term, so that it can stop early.
double erlang_b(double servers, double offered) {
  double term = 1;
  double sum = 1;
  for (std::int64_t taken = 0; term > 1e-12 * sum; ++taken) {
    term *= (servers - static_cast<double>(taken)) / offered;
    sum += term;
    if (sum > 1e18) return 0;
  }
  return 1 / sum;
}

/// Of the times when a server is free, the share in which it is the only one.
double share_with_one_free(const QueueLoad& load) {
  const double utilization = load.arrivals / load.capacity;
  const double whole = std::floor(load.servers);
  const double fraction = load.servers - whole;
  const double fewer = erlang_b(whole - 1, utilization * whole);
  if (fraction < 1e-9) return fewer;
  return fewer + fraction * (erlang_b(whole, utilization * (whole + 1)) - fewer);
}

struct SteadyShares {
  /// Of the requests that are answered, and of all.
  double waiting = 0;
  double lost = 0;
};

/// An arrival finds a server free, a wait within the timeout, or a longer one. The odds of the
/// three follow from the flow across 0 and across the timeout being the same in both directions.
SteadyShares steady_shares(const QueueLoad& load) {
  if (load.arrivals <= 0) return {};
  const SteadyWait wait = load.steady_wait();
  const double waits = load.arrivals * share_with_one_free(load);
  const double is_free = load.variability * wait.density_at(0);
  const double too_long = waits * load.variability / load.capacity * wait.density_at(load.timeout);
  const double lost = too_long / (is_free + waits + too_long);
  return {waits / (is_free + waits), lost < kLeastShareLost ? 0 : lost};
}

/// The percentiles describe a queue whose servers are always busy. Where the waits lie as they do
/// in the steady state, only the steady state's share of requests really waits. A backlog that is
/// left over from before delays every request. This is the share that counts, at one wait.
double share_really_waiting(double wait, double density, const Percentiles& waits,
                            const QueueLoad& load, double steady_share) {
  const double log_ratio =
      std::log(waits.density_at_zero() / density) - load.steady_wait().decay * wait;
  return 1 - (1 - steady_share) * std::exp(std::min(0.0, log_ratio));
}

double lost_at(const Percentiles& waits, const QueueLoad& load, double steady_share) {
  const double density = waits.density_at_timeout();
  if (density == 0) return 0;
  return std::min(load.arrivals,
                  load.capacity * load.diffusion() * density *
                      share_really_waiting(load.timeout, density, waits, load, steady_share));
}

/// The time scale on which a queue nears this steady state.
double relaxation_time(const QueueLoad& load) {
  const double spread = load.steady_wait().spread();
  return 2 * spread * spread / load.diffusion();
}

}  // namespace

Queue Queue::empty(const QueueLoad& load) {
  return Queue({load.capacity / load.variability, load.timeout});
}

Queue Queue::at_start(const QueueLoad& load) {
  constexpr double kQuick = 60;
  const bool is_quick = load.arrivals < load.capacity && relaxation_time(load) < kQuick;
  return is_quick ? Queue(load.steady_wait()) : empty(load);
}

bool Queue::is_near(const QueueLoad& load) const {
  // Following a change that is over within a second would cost many steps, and show nothing.
  constexpr double kSecondsUnseen = 1;
  // Near the timeout, each request of backlog that is skipped is one too many or too few lost.
  constexpr double kRequestsUnseen = 2;
  const SteadyWait target = load.steady_wait();
  const double distance = std::abs(target.mean() - steady_.mean());
  if (distance < kSettledWithin * target.spread()) return true;
  const bool may_lose = target.decay * load.timeout < 10;
  return distance * target.spread() < kSecondsUnseen * load.diffusion() &&
         (!may_lose || distance * load.capacity < kRequestsUnseen);
}

bool Queue::unsettle_for(const QueueLoad& load) {
  if (moving_ || is_near(load)) return false;
  moving_ = just_settled_ ? *just_settled_ : Percentiles(steady_);
  return true;
}

double Queue::step_length(const QueueLoad& load) const {
  const double mean = present(moving_).mean();
  const double spread = present(moving_).spread();
  double distance = (mean + load.servers / load.capacity) / 10;
  // Losses begin when the waits reach the timeout, so a step stops short of that.
  if (load.drift() > 0)
    distance = std::min(distance, std::max(load.timeout - mean - 3 * spread, spread / 2));
  return std::min(distance / std::abs(load.drift()), 0.2 * spread * spread / load.diffusion());
}

double Queue::lost_over(double seconds, const QueueLoad& load) const {
  const SteadyShares steady = steady_shares(load);
  if (!moving_) return load.arrivals * steady.lost;
  return lost_at(moving_->after(seconds * load.drift(), seconds * load.diffusion()), load,
                 steady.waiting);
}

QueueFlow Queue::flow_over(double seconds, const QueueLoad& load) const {
  const SteadyShares steady = steady_shares(load);
  const double utilization = load.arrivals / load.capacity;
  if (!moving_) {
    const SteadyWait wait = load.steady_wait();
    return {
        load.arrivals * steady.lost,
        std::min(1.0, utilization),
        {.share_waiting = steady.waiting, .mean = steady.waiting * wait.mean(), .steady = wait}};
  }
  const Percentiles& first = *moving_;
  const Percentiles last = first.after(seconds * load.drift(), seconds * load.diffusion());
  const Percentiles middle = first.halfway_to(last);
  const double drained = std::max(0.0, first.mean() - last.mean()) / seconds;
  QueueFlow flow{lost_at(last, load, steady.waiting),
                 std::min(1.0, utilization + drained),
                 {.buckets = middle.histogram()}};
  for (WaitTime::Bucket& bucket : flow.wait.buckets) {
    const double wait = (bucket.from + bucket.until) / 2;
    bucket.share *= share_really_waiting(wait, bucket.share / (bucket.until - bucket.from), middle,
                                         load, steady.waiting);
    flow.wait.share_waiting += bucket.share;
    flow.wait.mean += bucket.share * wait;
  }
  flow.wait.share_waiting = std::min(1.0, flow.wait.share_waiting);
  return flow;
}

void Queue::advance(double seconds, const QueueLoad& load) {
  const SteadyWait target = load.steady_wait();
  const double relaxation = relaxation_time(load);
  just_settled_.reset();
  if (!moving_) {
    // The state still takes its time, or many small changes in quick succession would add up to a
    // large one that took none.
    const double laps = seconds / relaxation;
    steady_.decay =
        target.decay + (laps > 20 ? 0 : (steady_.decay - target.decay) * std::exp(-laps));
    return;
  }
  const Percentiles first = *moving_;
  moving_ = first.after(seconds * load.drift(), seconds * load.diffusion());
  const double still_to_go = moving_->distance_to(first) / seconds * 2 * relaxation;
  if (still_to_go < kSettledWithin * target.spread()) {
    steady_ = target;
    just_settled_ = std::exchange(moving_, std::nullopt);
  }
}

void Queue::scale_waits(double factor) {
  if (factor != 1) just_settled_.reset();
  const bool is_short = !moving_ && steady_.decay * steady_.timeout > 10 * std::max(1.0, factor);
  if (is_short) {
    steady_.decay /= factor;
  } else if (factor != 1) {
    moving_ = (moving_ ? *moving_ : Percentiles(steady_)).scaled_by(factor);
  }
}

}  // namespace fleetsim::traffic
