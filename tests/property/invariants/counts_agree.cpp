#include "tests/property/invariants/invariants.h"

namespace fleetsim {
namespace {

class CountsAgree final : public Invariant {
 public:
  explicit CountsAgree(const Scene& watched)
      : Invariant(watched),
        spot_in_first_zone_(watched.simulation.track(Selector{Metric::kInService}
                                                         .with(Label::kZone, ZoneId{})
                                                         .with(Label::kMarket, Market::kSpot))),
        warmed_(watched.simulation.track(Selector{Metric::kWarmPool})),
        refreshed_(
            watched.simulation.track(Selector{Metric::kTotal}.with(Label::kRefreshed, true))) {}

  void on_event(const Event& event) override {
    has_news_ = true;
    serving_time_ += serving_ * to_seconds(event.at - std::exchange(counted_until_, event.at));
    if (const auto* reclaim = std::get_if<SpotReclaimed>(&event.body)) {
      ++reclaimed_;
      note_refund({scene.profile(reclaim->profile).group, reclaim->name});
    }
    if (const auto* failure = std::get_if<LaunchFailed>(&event.body)) failed_ += failure->count;
    if (const auto* change = std::get_if<InstanceChanged>(&event.body)) {
      serving_ += int{is_serving(change->to)} - int{is_serving(change->from)};
      if (is_arrival(*change) && change->reason != Reason::kInitial) ++launched_;
      if (change->to == State::kTerminated) ++terminated_;
      if (change->from == State::kTerminated)
        born_[{scene.profile(change->profile).group, change->name}] = event.at;
    }
  }

  void after_step() override {
    for (const GroupId id : scene.scenario.groups.ids()) {
      const fleet::Fleet& fleet = scene.group(id).fleet;
      insist(fleet.recount() == fleet.tally(), "a fleet's index differs from a recount");
    }
    check_cost();
    if (!std::exchange(has_news_, false)) return;
    compare_fleets();
    compare_cloud();
    compare_metrics();
  }

  void at_end(const run::Outcome& outcome) override {
    const Time end = scene.scenario.duration;
    const double mean =
        (serving_time_ + serving_ * to_seconds(end - counted_until_)) / to_seconds(end);
    insist(std::abs(outcome.of(Metric::kInService).mean - mean) < 1e-9,
           "the mean of in_service differs from the log's {}", mean);
    const observe::Stats& cost = outcome.of(Metric::kCost);
    if (std::isnan(cost.final)) {
      // No spot price is given for containers.
      insist(std::ranges::any_of(scene.scenario.groups, &GroupSpec::containers),
             "the cost is unknown");
    } else {
      insist(cost.min >= 0 && (cost.max == cost.final || refunded_at_), "the cost fell");
    }
    insist(order_of(outcome.of(Metric::kUnserved).final, outcome.of(Metric::kRequests).final) <= 0,
           "more requests were dropped than were made");
  }

 private:
  using Entry = Ledger::Entry;

  void expect(const observe::Track& track, double expected, std::string_view what) const {
    const double value = track.line().at(scene.now());
    insist(value == expected, "{} is {} but should be {}", what, value, expected);
  }
  void expect(Metric metric, double expected) const {
    expect(scene.simulation.metrics().track(metric), expected, name_of(metric));
  }

  /// AWS-BILL-2: a spot instance that is reclaimed in its first hour is free.
  void note_refund(const Ledger::Key& instance) {
    if (scene.is_aws() && scene.now() <= born_.at(instance) + kHour) refunded_at_ = scene.now();
  }

  void check_cost() {
    const double before = std::exchange(
        cost_, scene.simulation.metrics().track(Metric::kCost).line().at(scene.now()));
    insist(!(cost_ < before - 1e-9) || refunded_at_ == scene.now(), "the cost fell from {} to {}",
           before, cost_);
  }

  void compare_fleets() const {
    const auto& logged = scene.ledger.instances();
    std::size_t members = 0;
    int capacity = 0;
    int shortfall = 0;
    int refreshed = 0;
    for (const GroupId id : scene.scenario.groups.ids()) {
      const fleet::Group& group = scene.group(id);
      for (const fleet::MemberId member : group.fleet.oldest_first()) {
        const auto found = logged.find({id, group.fleet[member].name});
        insist(found != logged.end() && found->second.state == group.fleet[member].true_state(),
               "the log is wrong about instance {}", index_of(group.fleet[member].name));
        ++members;
        refreshed +=
            int{group.fleet.cohort_of(member).labels.refreshed && !is_warmed(found->second.state)};
      }
      const int serving = group.fleet.tally().serving;
      capacity += serving;
      shortfall +=
          std::max(0, group.settings().desired.value_or(group.settings().min_size) - serving);
    }
    insist(members == logged.size(), "an instance vanished without a line in the log");
    expect(Metric::kCapacity, capacity);
    expect(Metric::kShortfall, shortfall);
    expect(refreshed_, refreshed, "total{refreshed=true}");
  }

  void compare_cloud() const {
    const CloudSpec& cloud = scene.scenario.cloud;
    Table<CapacityPoolId, int> running(cloud.pools.size());
    for (const auto& [key, entry] : scene.ledger.instances()) {
      running[cloud.pool_of(entry.labels.zone, entry.labels.type, entry.labels.market)] +=
          int{entry.holds_stock()};
    }
    for (const CapacityPoolId pool : running.ids()) {
      insist(scene.simulation.cloud().pool(pool).in_use() == running[pool],
             "a pool does not run the {} machines that the log shows", running[pool]);
    }
  }

  void compare_metrics() const {
    const Ledger& ledger = scene.ledger;
    const double warmed = ledger.sum([](const Entry& each) { return is_warmed(each.state); });
    expect(Metric::kTotal, static_cast<double>(ledger.instances().size()) - warmed);
    expect(warmed_, warmed, "warm_pool");
    expect(Metric::kInService, serving_);
    expect(Metric::kPending, ledger.sum([](const Entry& each) { return is_starting(each.state); }));
    expect(Metric::kVcpus, ledger.sum([&](const Entry& each) {
      return is_serving(each.state) ? scene.scenario.cloud.types[each.labels.type].vcpus : 0;
    }));
    expect(Metric::kLaunched, launched_);
    expect(Metric::kTerminated, terminated_);
    expect(Metric::kReclaimed, reclaimed_);
    expect(Metric::kFailedLaunches, failed_);
    expect(spot_in_first_zone_, ledger.sum([](const Entry& each) {
      return is_serving(each.state) && each.labels.zone == ZoneId{} &&
             each.labels.market == Market::kSpot;
    }),
           "in_service of spot in the first zone");
  }

  const observe::Track& spot_in_first_zone_;
  const observe::Track& warmed_;
  const observe::Track& refreshed_;
  std::map<Ledger::Key, Time> born_;
  std::optional<Time> refunded_at_;
  double cost_ = 0;
  bool has_news_ = false;
  int serving_ = 0;
  int launched_ = 0;
  int terminated_ = 0;
  int reclaimed_ = 0;
  int failed_ = 0;
  double serving_time_ = 0;
  Time counted_until_{};
};

}  // namespace

std::unique_ptr<Invariant> counts_agree(const Scene& scene) {
  return std::make_unique<CountsAgree>(scene);
}

}  // namespace fleetsim
