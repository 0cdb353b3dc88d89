#include "sim/observe/metrics/metrics.h"

#include <span>

namespace fleetsim {
namespace {

constexpr double kPerSecond = 1.0 / 1000;
constexpr double kPerRate = 1.0 / (kRatePerUnit * 3'600'000);

bool admits(const Selector& selector, const Profile& profile) {
  return selector.admits(Label::kGroup, profile.group) &&
         selector.admits(Label::kZone, profile.zone) &&
         selector.admits(Label::kMarket, profile.market) &&
         selector.admits(Label::kType, profile.type) &&
         selector.admits(Label::kConfiguration, profile.configuration) &&
         selector.admits(Label::kImage, profile.image) &&
         selector.admits(Label::kRefreshed, profile.refreshed);
}

/// Whether an instance in some state counts towards each of the levels, as 0 or 1.
struct Counted {
  int total;
  int pending;
  int serving;
};

constexpr auto kCountedInState = [] {
  std::array<Counted, kCountOf<State>> counted{};
  for (std::size_t index = 0; index < counted.size(); ++index) {
    const auto state = static_cast<State>(index);
    counted[index] = {state != State::kTerminated, is_starting(state), is_serving(state)};
  }
  return counted;
}();

}  // namespace

Metrics::Metrics(const ScenarioSpec& scenario, const Scheduler& clock)
    : scenario_(scenario), clock_(clock), workloads_(scenario.cluster.workloads.size()) {
  for (const GroupId id : scenario.groups.ids()) {
    groups_.add({.zones = Table<ZoneId, ZoneRow>(scenario.cloud.zones.size())});
    if (scenario.groups[id].load) groups_with_load_.push_back(id);
  }
  for (const Metric metric : IdRange<Metric>(kCountOf<Metric>)) {
    whole_[index_of(metric)].selector = {metric};
    enlist(whole_[index_of(metric)]);
  }
}

Metrics::Probe& Metrics::probe(const Selector& selector) {
  const auto found = std::ranges::find(probes_, selector, &Probe::selector);
  if (found != probes_.end()) return **found;
  check(profiles_.empty(), "a selector was added after the run began");
  enlist(narrowed_.emplace_back(Probe{.selector = selector}));
  return narrowed_.back();
}

void Metrics::enlist(Probe& added) {
  probes_.push_back(&added);
  const Selector& selector = added.selector;
  if (is_about_instances(selector.metric)) return;
  for (const WorkloadId id : workloads_.ids()) {
    if (is_about_pods(selector.metric) && selector.admits(Label::kWorkload, id))
      workloads_[id].routes[index_of(selector.metric)].push_back(&added);
  }
  for (const GroupId id : groups_.ids()) {
    if (selector.admits(Label::kGroup, id)) {
      groups_[id].routes[index_of(selector.metric)].push_back(&added);
    }
  }
}

std::uint64_t Metrics::changes() const {
  std::uint64_t sum = 0;
  for (const Probe* each : probes_) sum += each->track.version();
  return sum;
}

void Metrics::measure(const EventBody& body, EventId event) {
  // Of the cluster's events only an eviction moves a metric, so no other may be blamed for one.
  const auto* happening = std::get_if<ClusterEvent>(&body);
  if (happening != nullptr && happening->kind != ClusterEvent::Kind::kPodsEvicted) return;
  event_ = event;
  std::visit(
      [this](const auto& each) {
        if constexpr (requires { this->take(each); }) take(each);
      },
      body);
}

void Metrics::update(const Measurement& measurement) {
  std::visit([this](const auto& each) { take(each); }, measurement);
}

void Metrics::take(const ProfileAdded& added) {
  const Profile& profile = added.labels;
  ProfileRow row{.labels = profile, .vcpus = scenario_.cloud.types[profile.type].vcpus};
  for (Probe* candidate : probes_) {
    const Metric metric = candidate->selector.metric;
    if (is_about_instances(metric) && admits(candidate->selector, profile)) {
      row.routes[index_of(metric)].push_back(candidate);
    }
  }
  profiles_.add(std::move(row));
}

inline void Metrics::add(const Routes& routes, Metric metric, double change) {
  whole_[index_of(metric)].track.step(clock_.now(), change, event_);
  const std::vector<Probe*>& route = routes[index_of(metric)];
  if (route.size() > 1) add_to_narrowed(route, change);
}

[[gnu::noinline]] void Metrics::add_to_narrowed(const std::vector<Probe*>& route, double change) {
  for (Probe* reached : std::span(route).subspan(1))
    reached->track.step(clock_.now(), change, event_);
}

template <class Visit>
void Metrics::for_each_group(const Probe& probe, Visit visit) const {
  if (const auto& only = probe.selector.labels[index_of(Label::kGroup)]) {
    visit(groups_[static_cast<GroupId>(*only)]);
  } else {
    for (const GroupRow& group : groups_) visit(group);
  }
}

// ---- Instances

void Metrics::measure(const InstanceChanged& change, EventId event) {
  event_ = event;
  const ProfileRow& row = profiles_[change.profile];
  count_states(row, change.from, change.to);
  const bool starts = change.from == State::kTerminated || change.from == State::kStopped;
  if (starts && is_starting(change.to) && change.reason != Reason::kInitial) {
    count_event(row, Metric::kLaunched, change.reason, 1);
  } else if (change.to == State::kTerminated) {
    count_event(row, Metric::kTerminated, change.reason, 1);
  }
}

inline void Metrics::count_states(const ProfileRow& row, State from, State to) {
  const Counted& was = kCountedInState[index_of(from)];
  const Counted& is = kCountedInState[index_of(to)];
  if (is.total != was.total) add(row.routes, Metric::kTotal, is.total - was.total);
  if (is.pending != was.pending) add(row.routes, Metric::kPending, is.pending - was.pending);
  if (is.serving != was.serving) count_serving(row, is.serving - was.serving);
}

void Metrics::count_serving(const ProfileRow& row, int sign) {
  const int weight = sign * row.labels.weight;
  add(row.routes, Metric::kInService, sign);
  add(row.routes, Metric::kCapacity, weight);
  add(row.routes, Metric::kVcpus, sign * row.vcpus);

  GroupRow& group = groups_[row.labels.group];
  group.capacity += weight;
  group.zones[row.labels.zone].in_service += sign;
  update_shortfall(group);
  update_skew(group);
  if (row.labels.refreshed) {
    group.refreshed_capacity += weight;
    update_refresh_percent(group);
  }
}

void Metrics::take(const Relabelled& change) {
  count_states(profiles_[change.from], change.state, State::kTerminated);
  count_states(profiles_[change.to], State::kTerminated, change.state);
}

inline void Metrics::count_event(const ProfileRow& row, Metric metric, Reason reason, int count) {
  whole_[index_of(metric)].track.step(clock_.now(), count, event_);
  for (Probe* reached : std::span(row.routes[index_of(metric)]).subspan(1)) {
    if (reached->selector.admits(Label::kReason, reason)) {
      reached->track.step(clock_.now(), count, event_);
    }
  }
}

void Metrics::take(const SpotReclaimed& reclaim) {
  add(profiles_[reclaim.profile].routes, Metric::kReclaimed, 1);
}

void Metrics::take(const LaunchFailed& failure) {
  count_event(profiles_[failure.profile], Metric::kFailedLaunches, failure.reason, failure.count);
}

void Metrics::change_cost_rate(ProfileId profile, Rate change) {
  for (Probe* cost : profiles_[profile].routes[index_of(Metric::kCost)]) {
    cost->rate += change;
    cost->track.set_slope(clock_.now(), to_double(cost->rate) * kPerRate, kNoEvent);
  }
}

void Metrics::add(Metric metric, ProfileId profile, double amount) {
  if (metric != Metric::kCost) {
    add(profiles_[profile].routes, metric, amount);
    return;
  }
  // The cost also rises between events, and no single event is to blame for it.
  for (Probe* cost : profiles_[profile].routes[index_of(Metric::kCost)]) {
    cost->track.add(clock_.now(), amount, kNoEvent);
  }
}

// ---- Groups

void Metrics::add(Metric metric, GroupId group, double amount) {
  add(groups_[group].routes, metric, amount);
}

void Metrics::take(const SizeSet& sizes) {
  GroupRow& group = groups_[sizes.group];
  const auto move = [&](Metric metric, int& kept, int value) {
    if (value != kept) add(group.routes, metric, value - std::exchange(kept, value));
  };
  move(Metric::kDesired, group.target, sizes.desired.value_or(sizes.min_size));
  move(Metric::kMinSize, group.min_size, sizes.min_size);
  move(Metric::kMaxSize, group.max_size, sizes.max_size);
  update_shortfall(group);
}

inline void Metrics::update_shortfall(GroupRow& group) {
  const int shortfall = std::max(0, group.target - group.capacity);
  if (shortfall == group.shortfall) return;
  add(group.routes, Metric::kShortfall, shortfall - std::exchange(group.shortfall, shortfall));
}

void Metrics::take(const ZonesListed& listed) {
  const auto [group, zones] = listed;
  Table<ZoneId, ZoneRow>& rows = groups_[group].zones;
  for (const ZoneId zone : rows.ids()) rows[zone].is_used = (zones & zone_bit(zone)) != 0;
  update_skew(groups_[group]);
}

void Metrics::update_skew(GroupRow& group) {
  int fullest = 0;
  int emptiest = kUnlimited;
  for (const ZoneRow& zone : group.zones) {
    fullest = std::max(fullest, zone.in_service);
    if (zone.is_used) emptiest = std::min(emptiest, zone.in_service);
  }
  const int before = std::exchange(group.skew, std::max(0, fullest - emptiest));
  if (group.skew == before) return;
  for (Probe* skew : group.routes[index_of(Metric::kZoneSkew)]) {
    const auto largest = static_cast<int>(skew->track.line().value);
    // Only the group that had or now has the largest skew moves it.
    if (std::max(group.skew, before) < largest) continue;
    int value = group.skew;
    if (groups_.size() > 1 && group.skew < largest) {
      for_each_group(*skew, [&](const GroupRow& other) { value = std::max(value, other.skew); });
    }
    skew->track.step(clock_.now(), value - largest, event_);
  }
}

void Metrics::take(const RefreshChanged& change) {
  const Time now = clock_.now();
  history_.add(scenario_.groups[change.group].name, change, now);
  GroupRow& group = groups_[change.group];
  const std::optional<RefreshStatus> before = std::exchange(group.refresh, change.status);
  // A task that has ended stays counted under its final status when the next one begins.
  const bool was_open = before && is_open(*before);
  for (Probe* count : group.routes[index_of(Metric::kRefreshes)]) {
    const bool left = was_open && count->selector.admits(Label::kStatus, *before);
    const bool entered = count->selector.admits(Label::kStatus, change.status);
    count->track.add(now, int{entered} - int{left}, event_);
  }
  for (Probe* seconds : group.routes[index_of(Metric::kRefreshSeconds)]) {
    seconds->rate += int{is_open(change.status)} - int{was_open};
    seconds->track.set_slope(now, to_double(seconds->rate) * kPerSecond, event_);
  }
  for (Probe* pauses : group.routes[index_of(Metric::kRefreshPauses)]) {
    const bool counts =
        change.checkpoint != 0 && pauses->selector.admits(Label::kCheckpoint, change.checkpoint);
    pauses->track.add(now, counts ? 1 : 0, event_);
  }
  update_refresh_percent(group);
}

void Metrics::take(const RefreshBase& base) {
  const auto [group, capacity] = base;
  if (std::exchange(groups_[group].refresh_base, capacity) != capacity) {
    update_refresh_percent(groups_[group]);
  }
}

void Metrics::update_refresh_percent(const GroupRow& group) {
  if (!group.refresh) return;
  for (Probe* percent : group.routes[index_of(Metric::kRefreshPercent)]) {
    double least = 100;
    for_each_group(*percent, [&](const GroupRow& other) {
      if (!other.refresh) return;
      least = std::min(least, 100.0 * other.refreshed_capacity / std::max(1, other.refresh_base));
    });
    percent->track.set(clock_.now(), least, event_);
  }
}

// ---- Pods

void Metrics::take(const ClusterEvent& happening) {
  add(workloads_[present(happening.workload)].routes, Metric::kPodsEvicted, happening.count);
}

void Metrics::take(const PodCounts& pods) {
  const auto [workload, running, pending, cause] = pods;
  event_ = cause;
  WorkloadRow& row = workloads_[workload];
  if (running != row.running || pending > 0)
    add(row.routes, Metric::kPodsRunning, running - std::exchange(row.running, running));
  if (pending != row.pending || pending > 0)
    add(row.routes, Metric::kPodsPending, pending - std::exchange(row.pending, pending));
}

// ---- Load

TrafficFlow Metrics::traffic_of(const Probe& probe) const {
  TrafficFlow sum;
  for (const GroupId id : groups_with_load_) {
    if (!probe.selector.admits(Label::kGroup, id)) continue;
    const TrafficFlow& flow = groups_[id].traffic;
    sum.offered += flow.offered;
    sum.capacity += flow.capacity;
    sum.lost += flow.lost;
  }
  return sum;
}

void Metrics::take(const TrafficChanged& change) {
  GroupRow& group = groups_[change.flow.group];
  group.traffic = change.flow;
  const EventId cause = change.cause;
  const Time now = clock_.now();
  for (Probe* probe : group.routes[index_of(Metric::kDemand)]) {
    probe->track.set(now, traffic_of(*probe).offered, kNoEvent);
  }
  for (Probe* probe : group.routes[index_of(Metric::kRequests)]) {
    probe->track.set_slope(now, traffic_of(*probe).offered * kPerSecond, kNoEvent);
  }
  for (Probe* probe : group.routes[index_of(Metric::kUnserved)]) {
    // Once requests stop being dropped, what began the loss is still the thing to explain.
    const double slope = traffic_of(*probe).lost * kPerSecond;
    const Line& line = probe->track.line();
    if (slope != line.slope)
      probe->track.set_slope(now, slope, slope > line.slope ? cause : line.cause);
  }
  for (Probe* probe : group.routes[index_of(Metric::kUtilization)]) {
    const TrafficFlow load = traffic_of(*probe);
    // With nothing serving the ratio is infinite, which would swallow the mean: count it as full.
    const double idle_or_full = load.offered > 0 ? 100 : 0;
    probe->track.set(now, load.capacity > 0 ? 100 * load.offered / load.capacity : idle_or_full,
                     cause);
  }
}

}  // namespace fleetsim
