#include "sim/model/traffic/flow.h"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

namespace fleetsim::inline model {

void FlowFigures::add(const TrafficFlow& flow) {
  const bool is_whole = !selector_.has(Label::kZone) && !selector_.has(Label::kImage);
  if (is_whole) {
    sent_ += flow.offered;
    failed_ += flow.lost + flow.errors;
  }
  const auto earlier = std::ssize(answers_);
  for (const TargetFlow& target : flow.targets) {
    if (!selector_.admits(Label::kZone, target.zone) ||
        !selector_.admits(Label::kImage, target.image)) {
      continue;
    }
    if (!is_whole) {
      sent_ += target.attempts;
      failed_ += target.failed_attempts;
    }
    errors_ += target.errors;
    backlog_ += target.backlog;
    if (flow.service_time == nullptr || target.answered <= 0) continue;
    const WaitTime* wait = &flow.waits[target.wait];
    const auto same = std::find_if(answers_.begin() + earlier, answers_.end(), [&](const auto& it) {
      return it.wait == wait && it.slowdown == target.slowdown;
    });
    if (same != answers_.end()) {
      same->rate += target.answered;
    } else {
      answers_.push_back({wait, flow.service_time, target.slowdown, target.answered});
    }
  }
}

std::optional<double> FlowFigures::error_rate() const {
  return sent_ > 0 ? std::optional(std::min(1.0, failed_ / sent_)) : std::nullopt;
}

double FlowFigures::slower_than(double seconds) const {
  double rate = 0;
  for (const Answers& part : answers_)
    rate += part.rate * part.wait->share_slower_than(seconds, *part.service_time, part.slowdown);
  return rate;
}

std::optional<double> FlowFigures::mean_latency() const {
  double answered = 0;
  double seconds = 0;
  for (const Answers& part : answers_) {
    answered += part.rate;
    seconds += part.rate * (part.wait->mean + part.slowdown * part.service_time->mean());
  }
  return answered > 0 ? std::optional(seconds / answered) : std::nullopt;
}

std::optional<double> FlowFigures::latency() const {
  if (answers_.empty()) return std::nullopt;
  double answered = 0;
  double longest_mean = 0;
  for (const Answers& part : answers_) {
    answered += part.rate;
    longest_mean =
        std::max(longest_mean, part.wait->mean + part.slowdown * part.service_time->mean());
  }
  // The logarithm of a tail is nearly straight, so the root takes only a few steps.
  const double share_allowed = 1 - selector_.quantile();
  const auto excess = [&](double seconds) {
    return std::log(std::max(1e-12, slower_than(seconds) / (answered * share_allowed)));
  };
  std::pair low{0.0, -std::log(share_allowed)};
  std::pair high{0.0, 0.0};
  for (high.first = longest_mean * std::max(1.0, low.second);
       (high.second = excess(high.first)) > 0; high.first *= 2) {
    low = high;
  }
  std::uintmax_t steps = 100;
  const auto [below, above] =
      boost::math::tools::toms748_solve(excess, low.first, high.first, low.second, high.second,
                                        boost::math::tools::eps_tolerance<double>(22), steps);
  return (below + above) / 2;
}

}  // namespace fleetsim::inline model
