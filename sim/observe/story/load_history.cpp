#include "sim/observe/story/load_history.h"

#include <algorithm>

namespace fleetsim::observe {
namespace {

constexpr std::size_t kLoadMomentsMax = 4;
constexpr Duration kSpikeWindow = 30 * kMinute;
constexpr double kSpikeFactor = 2;
/// Demand within a fifth of its low is noise, and not yet the start of the rise.
constexpr double kSpikeOnset = 1.2;
constexpr double kSpikeShareOfHighest = 0.25;
constexpr Duration kOverloadBreakMax = 15 * kMinute;

double size_of(const Spike& spike) { return spike.peak - spike.low; }
double size_of(const Overload& overload) { return overload.dropped; }

template <class Item>
std::vector<Item> largest_with(std::vector<Item> items, const std::optional<Item>& item) {
  if (item) items.push_back(*item);
  std::ranges::stable_sort(items, std::greater(), [](const Item& each) { return size_of(each); });
  items.resize(std::min(items.size(), kLoadMomentsMax));
  return items;
}

}  // namespace

SpikeWatch::SpikeWatch(const Selector& demand, Metrics& metrics, std::function<void()> on_spike)
    : Watch(Expression::of(demand, ""), metrics, Time{}, kNever), on_spike_(std::move(on_spike)) {}

void SpikeWatch::observe() {
  const Time now = evaluator().now();
  const double demand = evaluator().value(evaluator().expression().root());
  highest_ = std::max(highest_, demand);
  const std::optional<double> previous = std::exchange(previous_, demand);
  if (!previous) return;
  while (!lows_.empty() && lows_.back().value >= *previous) lows_.pop_back();
  lows_.push_back({*previous, now});
  while (lows_.front().until + kSpikeWindow < now) lows_.pop_front();

  if (rising_ && rising_->peaked + kSpikeWindow < now)
    spikes_ = largest_with(std::move(spikes_), std::exchange(rising_, std::nullopt));
  if (rising_) {
    if (demand > rising_->peak) rising_ = {rising_->began, now, rising_->low, demand};
    return;
  }
  const double low = lows_.front().value;
  if (demand < kSpikeFactor * low || demand < kSpikeShareOfHighest * highest_ || demand <= 0)
    return;
  const auto risen = std::ranges::upper_bound(lows_, kSpikeOnset * low, {}, &Level::value);
  rising_ = {std::prev(risen)->until, now, low, demand};
  if (announced_++ < kLoadMomentsMax) on_spike_();
}

std::vector<Spike> SpikeWatch::spikes() const {
  std::vector<Spike> spikes = largest_with(spikes_, rising_);
  std::erase_if(spikes,
                [&](const Spike& spike) { return spike.peak < kSpikeShareOfHighest * highest_; });
  return spikes;
}

OverloadWatch::OverloadWatch(const Selector& lost, Metrics& metrics, double share_ignored)
    : Watch(Expression::of(lost, ""), metrics, Time{}, kNever),
      metric_(lost.metric),
      lost_(metrics.track(lost).line()),
      requests_(metrics.track({Metric::kRequests, lost.labels}).line()),
      share_ignored_(share_ignored) {}

void OverloadWatch::observe() {
  const Time now = evaluator().now();
  const double total = lost_.at(now);
  if (is_dropping_ && latest_) latest_ = {latest_->from, now, total - dropped_before_, metric_};
  is_dropping_ = lost_.slope > share_ignored_ * requests_.slope;
  if (!is_dropping_ || (latest_ && now <= latest_->until + kOverloadBreakMax)) return;
  overloads_ = largest_with(std::move(overloads_), latest_);
  latest_ = {now, now, 0, metric_};
  dropped_before_ = total;
}

std::vector<Overload> OverloadWatch::overloads() const {
  std::vector<Overload> overloads = largest_with(overloads_, latest_);
  std::erase_if(overloads, [](const Overload& overload) { return overload.dropped <= 0; });
  return overloads;
}

}  // namespace fleetsim::observe
