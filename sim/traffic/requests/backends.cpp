#include "sim/traffic/requests/backends.h"

#include <algorithm>
#include <cmath>

namespace fleetsim::traffic {
namespace {

using Algorithm = BalancerSpec::Algorithm;

/// A new instance starts with an empty queue, so it is kept apart from those whose requests wait
/// longer than this many seconds. Beyond a few such generations, it joins the youngest.
constexpr double kWaitWorthKeepingApart = 0.5;
constexpr std::ptrdiff_t kGenerationsMax = 8;

/// Whether two generations of alike instances have come to the same state.
bool have_converged(const Backend& one, const Backend& other) {
  return one.key == other.key && one.queue && other.queue && !one.queue->is_moving() &&
         !other.queue->is_moving() &&
         std::abs(one.queue->mean_wait() - other.queue->mean_wait()) < kWaitWorthKeepingApart;
}

}  // namespace

/// Without queues, instances whose shares follow their capacity also fill up as one.
bool Backends::shares_queues() const {
  return load_.balances_by(Algorithm::kLeastConnections) ||
         (!load_.balancer && !load_.service_time);
}

double Backends::slowdown_of(const TargetCount& target) const {
  const Image& image = images_[target.image];
  return image.slowdown * (target.status == TargetStatus::kCold ? image.warm_up.slowdown : 1);
}

Backend::Key Backends::key_of(const TargetCount& target) const {
  Backend::Key key;
  if (load_.balancer && !load_.balancer->cross_zone) key.zone = target.zone;
  if (shares_queues()) return key;
  return {key.zone, target.image, load_.per_vcpu > 0 ? target.vcpus : 0,
          target.status == TargetStatus::kCold, target.ramp};
}

bool Backends::is_sent_requests(const TargetCount& target, std::span<const TargetCount> all) const {
  const BalancerSpec& balancer = present(load_.balancer);
  const auto meets = [&](const std::optional<BalancerSpec::HealthyMinimum>& minimum, ZoneId zone) {
    int healthy = 0;
    int registered = 0;
    for (const TargetCount& each : all) {
      if (!balancer.cross_zone && each.zone != zone) continue;
      registered += each.instances;
      if (!each.is_ejected) healthy += each.instances;
    }
    return minimum.value_or(BalancerSpec::HealthyMinimum{.count = 1}).is_met(healthy, registered);
  };
  const auto is_in_sound_zone = [&](const TargetCount& each) {
    return each.instances > 0 && meets(balancer.withdraws_zone_below, each.zone);
  };
  // If every zone is below its minimum, none is withdrawn.
  if (!is_in_sound_zone(target) && std::ranges::any_of(all, is_in_sound_zone)) return false;
  return !target.is_ejected || !meets(balancer.fails_open_below, target.zone);
}

/// Gives each kind of target its share.
void Backends::split(std::span<const TargetCount> targets) {
  const bool by_zone = load_.balancer && !load_.balancer->cross_zone;
  const bool has_minimums = load_.balancer && load_.balancer->counts_ejected();
  whole_routes_.clear();
  for (const TargetCount& target : targets) {
    if (target.instances == 0 || (has_minimums && !is_sent_requests(target, targets))) continue;
    const double slowdown = slowdown_of(target);
    const double weight = load_.balances_by(Algorithm::kRoundRobin)
                              ? 1
                              : load_.throughput_of(1, target.vcpus) / slowdown;
    whole_routes_.push_back(
        {target, 1.0 * target.instances, slowdown, weight * target.ramp * target.instances});
  }
  boost::container::small_vector<double, 8> weights;
  const auto weight_around = [&](const Route& route) -> double& {
    const std::size_t place = by_zone ? index_of(route.target.zone) : 0;
    if (place >= weights.size()) weights.resize(place + 1);
    return weights[place];
  };
  for (const Route& route : whole_routes_) weight_around(route) += route.share;
  const auto zones = static_cast<double>(std::ssize(weights) - std::ranges::count(weights, 0.0));
  for (Route& route : whole_routes_) route.share /= weight_around(route) * zones;
}

/// Makes one backend for each key, as yet without its backlog.
void Backends::gather() {
  wanted_.clear();
  double effective_instances = 0;
  double effective_vcpus = 0;
  for (Route& route : whole_routes_) {
    if (route.target.status == TargetStatus::kDown) continue;
    const Backend::Key key = key_of(route.target);
    route.backend = index_of(std::ranges::find(wanted_, key, &Backend::key) - wanted_.begin());
    if (route.backend == wanted_.size()) wanted_.push_back({.key = key, .load = {.servers = 0}});
    Backend& backend = wanted_[*route.backend];
    const double throughput = load_.throughput_of(1, route.target.vcpus);
    backend.instances += route.instances;
    backend.share += route.share;
    backend.error_rate += route.share * images_[route.target.image].error_rate;
    backend.load.capacity += route.instances * throughput / route.slowdown;
    if (load_.service_time)
      backend.load.servers +=
          route.instances * std::max(1.0, throughput * load_.service_time->mean());
    effective_instances += route.instances / route.slowdown;
    effective_vcpus += route.instances * route.target.vcpus / route.slowdown;
  }
  capacity_ = load_.throughput_of(effective_instances, effective_vcpus);
  for (Backend& backend : wanted_) {
    backend.error_rate /= backend.share;
    backend.queues = shares_queues() ? 1 : backend.instances;
    backend.share /= backend.queues;
    backend.load.capacity /= backend.queues;
    backend.load.servers = std::max(1.0, backend.load.servers / backend.queues);
    backend.load.timeout = to_seconds(load_.timeout);
    if (load_.service_time) backend.load.variability = load_.service_time->variability();
  }
  // The sums above are off in their last digit, which would show as a loss at exactly full load.
  if (shares_queues() && wanted_.size() == 1) {
    wanted_[0].load.capacity = capacity_;
    if (std::ranges::all_of(whole_routes_,
                            [](const Route& route) { return route.backend.has_value(); }))
      wanted_[0].share = 1;
  }
}

/// Adds the backend to `backends_` with the backlogs that its instances had: one generation for
/// each, oldest first. What is left in `earlier_` are the instances that have gone.
void Backends::carry_over(const Backend& wanted) {
  const auto first = std::ssize(backends_);
  const auto add = [&](double instances, const std::optional<Queue>& queue, double old_capacity) {
    Backend& added = backends_.emplace_back(wanted);
    added.instances = instances;
    if (!shares_queues()) added.queues = instances;
    added.queue = queue;
    if (added.queue) added.queue->scale_waits(old_capacity / wanted.load.capacity);
  };
  double left = wanted.instances;
  // The oldest are the first to go, and the first to end their warm-up.
  for (auto old = earlier_.rbegin(); old != earlier_.rend() && left > 0; ++old) {
    if (old->key != wanted.key || old->instances == 0) continue;
    const double staying = shares_queues() ? left : std::min(left, old->instances);
    if (std::ssize(backends_) > first && have_converged(*old, backends_.back())) {
      backends_.back().queues = backends_.back().instances += staying;
    } else {
      add(staying, old->queue, old->load.capacity);
    }
    old->instances = std::max(0.0, old->instances - staying);
    left -= staying;
  }
  std::reverse(backends_.begin() + first, backends_.end());

  const auto has_backlog = [](const Backend& backend) {
    return backend.queue && backend.queue->mean_wait() > kWaitWorthKeepingApart;
  };
  const auto has_room = [&] { return std::ssize(backends_) - first < kGenerationsMax; };
  Backend::Key cold = wanted.key;
  cold.is_cold = true;
  for (Backend& old : earlier_) {
    const double warmed = std::min(left, old.instances);
    if (wanted.key.is_cold || old.key != cold || warmed == 0 || !has_backlog(old) || !has_room())
      continue;
    add(warmed, old.queue, old.load.capacity);
    old.instances -= warmed;
    left -= warmed;
  }
  if (left == 0) return;
  if (std::ssize(backends_) == first || (has_backlog(backends_.back()) && has_room())) {
    add(left, load_.service_time ? std::optional(Queue::empty(wanted.load)) : std::nullopt,
        wanted.load.capacity);
  } else {
    backends_.back().queues = backends_.back().instances += left;
  }
}

/// Each generation is taken to have the same mix of zones.
void Backends::spread_routes() {
  routes_.clear();
  for (const Route& whole : whole_routes_) {
    if (!whole.backend) {
      routes_.push_back(whole);
      continue;
    }
    const Backend& wanted = wanted_[*whole.backend];
    for (std::size_t index = 0; index < backends_.size(); ++index) {
      if (backends_[index].key != wanted.key) continue;
      const double part = backends_[index].instances / wanted.instances;
      routes_.push_back(
          {whole.target, whole.instances * part, whole.slowdown, whole.share * part, index});
    }
  }
}

void Backends::arrange(std::span<const TargetCount> targets) {
  split(targets);
  gather();
  earlier_.swap(backends_);
  backends_.clear();
  // The cold come first, so that what is left of them are those that have just warmed up.
  for (const bool is_cold : {true, false}) {
    for (const Backend& wanted : wanted_) {
      if (wanted.key.is_cold == is_cold) carry_over(wanted);
    }
  }
  spread_routes();
}

bool Backends::advance(double seconds) {
  for (Backend& backend : backends_) {
    if (backend.queue) backend.queue->advance(seconds, backend.load);
  }
  return std::ranges::adjacent_find(backends_, have_converged) != backends_.end();
}

}  // namespace fleetsim::traffic
