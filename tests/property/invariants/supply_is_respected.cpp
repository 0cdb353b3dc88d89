#include "tests/property/invariants/invariants.h"

namespace fleetsim {
namespace {

double stock_at(const CapacityPoolSpec& pool, Time time) {
  if (!pool.stock) return kNoLimit;
  const auto& steps = pool.stock->steps;
  return (std::ranges::upper_bound(steps, time, {}, &Series::Step::at) - 1)->value;
}

class SupplyIsRespected final : public Invariant {
 public:
  using Invariant::Invariant;

  void on_event(const Event& event) override {
    if (const auto* action = std::get_if<ActionTaken>(&event.body)) {
      const TimelineEntry& entry = scene.scenario.timeline[action->entry];
      if (is_fault(entry.verb) && entry.length) faults_.emplace(event.id, *action);
    } else if (std::holds_alternative<FaultEnded>(event.body)) {
      insist(faults_.erase(event.cause) == 1, "a fault ended that had not begun");
    } else if (const auto* change = std::get_if<InstanceChanged>(&event.body)) {
      const Profile& labels = scene.profile(change->profile);
      // Listed and attached instances existed before the group met them.
      const bool existed =
          change->reason == Reason::kAttach ||
          (change->reason == Reason::kInitial && scene.scenario.groups[labels.group].instances);
      if (!is_arrival(*change) || existed || change->from == State::kWarmedRunning) return;
      check_stock(labels);
      check_quotas(labels);
      if (!is_stopped(change->from)) check_addresses(labels.zone);
    }
  }

 private:
  using Entry = Ledger::Entry;

  void check_stock(const Profile& labels) const {
    const CloudSpec& cloud = scene.scenario.cloud;
    const CapacityPoolSpec& pool =
        cloud.pools[cloud.pool_of(labels.zone, labels.type, labels.market)];
    const double running = scene.ledger.sum([&](const Entry& each) {
      return each.holds_stock() && each.labels.zone == pool.zone && each.labels.type == pool.type &&
             (each.labels.market == Market::kSpot) == (pool.market == Market::kSpot);
    });
    insist(running <= stock_at(pool, scene.now()), "a launch overdrew the stock");
    for (const auto& [id, fault] : faults_) {
      const TimelineEntry& entry = scene.scenario.timeline[fault.entry];
      if (!CapacityPoolFilter{fault.zone, entry.where.type, entry.where.market}.matches(pool))
        continue;
      insist(entry.verb != Verb::kZoneOutage, "an instance was launched in a zone that is down");
      insist(running <= pool.reserved, "an instance was launched in a pool that is sold out");
    }
  }

  void check_quotas(const Profile& labels) const {
    for (const Quota& quota : scene.scenario.cloud.quotas) {
      const auto counts = [&](Market market) { return quota.market.value_or(market) == market; };
      const double vcpus = scene.ledger.sum([&](const Entry& each) {
        const bool counted = each.holds_stock() && counts(each.labels.market);
        return counted ? scene.scenario.cloud.types[each.labels.type].vcpus : 0;
      });
      insist(!counts(labels.market) || vcpus <= quota.vcpus, "a launch overdrew a quota");
    }
  }

  /// The log names no vSwitch, so the generator gives each zone at most one with a limit.
  void check_addresses(ZoneId zone) const {
    const double used = scene.ledger.sum(
        [&](const Entry& each) { return each.labels.zone == zone && !each.reclaimed; });
    for (const Subnet& subnet : scene.scenario.cloud.subnets) {
      insist(subnet.zone != zone || used <= subnet.addresses, "a launch overdrew {}", subnet.name);
    }
  }

  std::map<EventId, ActionTaken> faults_;
};

}  // namespace

std::unique_ptr<Invariant> supply_is_respected(const Scene& scene) {
  return std::make_unique<SupplyIsRespected>(scene);
}

}  // namespace fleetsim
