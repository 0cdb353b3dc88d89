#include "sim/run/hindsight.h"

#include <algorithm>
#include <tuple>

namespace fleetsim::run {
namespace {

/// Branch and bound over supplies that are sorted by their price per request.
class CoverSearch {
 public:
  double run(std::span<const Supply> supplies, double demand) {
    visit(supplies, demand, 0);
    return best_;
  }

 private:
  /// The first descent is the greedy answer, so giving up early errs by under one instance's price.
  static constexpr int kVisitsMax = 2000;

  void visit(std::span<const Supply> supplies, double demand, double spent) {
    if (demand <= 0) best_ = std::min(best_, spent);
    if (demand <= 0 || supplies.empty()) return;
    const Supply& first = supplies.front();
    const std::span<const Supply> rest = supplies.subspan(1);
    const int enough = round_up_whole(demand / first.serves);
    for (int count = std::min(first.stock, enough); count >= 0 && ++visits_ < kVisitsMax; --count) {
      const double left = count == enough ? 0 : demand - count * first.serves;
      const double paid = spent + count * first.price;
      if (left > 0 && (rest.empty() || paid + left * rest[0].price / rest[0].serves >= best_))
        return;
      visit(rest, left, paid);
    }
  }

  double best_ = kNoLimit;
  int visits_ = 0;
};

std::vector<CapacityPoolId> pools_open_to(const ScenarioSpec& scenario, const GroupSpec& group) {
  std::vector<TypeChoice> types = group.settings.template_overrides;
  const auto add = [&](const Configuration& configuration) {
    types.insert(types.end(), configuration.types.begin(), configuration.types.end());
  };
  for (const Configuration& configuration : group.configurations) add(configuration);
  if (const auto& id = group.settings.launch_template;
      id && group.settings.template_overrides.empty()) {
    add(present(scenario.launch_templates[*id].find(group.settings.template_version)));
  }
  std::vector<CapacityPoolId> pools;
  for (const CapacityPoolId id : scenario.cloud.pools.ids()) {
    const CapacityPoolSpec& pool = scenario.cloud.pools[id];
    const bool in_zone = std::ranges::any_of(group.settings.subnets, [&](SubnetId subnet) {
      return scenario.cloud.subnets[subnet].zone == pool.zone;
    });
    if (in_zone && pool.price &&
        std::ranges::find(types, pool.type, &TypeChoice::type) != types.end()) {
      pools.push_back(id);
    }
  }
  return pools;
}

}  // namespace

double cheapest_cover(std::vector<Supply> supplies, double demand) {
  std::ranges::sort(supplies, {}, [](const Supply& supply) {
    return std::tuple(supply.price / supply.serves, -supply.serves);
  });
  // The same offer in several zones is one supply, or the search would try every split of it.
  std::vector<Supply> merged;
  double all_serve = 0;
  double all_cost = 0;
  for (const Supply& supply : supplies) {
    all_serve += supply.serves * supply.stock;
    all_cost += supply.price * supply.stock;
    if (merged.empty() || merged.back().serves != supply.serves ||
        merged.back().price != supply.price) {
      merged.push_back(supply);
    } else {
      merged.back().stock += std::min(supply.stock, kUnlimited - merged.back().stock);
    }
  }
  return all_serve <= demand ? all_cost : CoverSearch().run(merged, demand);
}

Hindsight::Hindsight(const cloud::World& world, const cloud::Cloud& cloud,
                     observe::Metrics& metrics)
    : world_(world), cloud_(cloud) {
  for (const GroupId id : world.scenario.groups.ids()) {
    const GroupSpec& group = world.scenario.groups[id];
    if (!group.load) continue;
    needs_.push_back({&*group.load,
                      &metrics.track(Selector{Metric::kDemand}.with(Label::kGroup, id)),
                      pools_open_to(world.scenario, group)});
  }
}

void Hindsight::notice() {
  const double hours = to_seconds(world_.now() - since_) / to_seconds(kHour);
  since_ = world_.now();
  const bool supply_changed =
      std::exchange(supply_epoch_, cloud_.supply_epoch()) != cloud_.supply_epoch();
  for (Need& need : needs_) {
    cost_ += need.hourly * hours;
    const double demand = need.demand->line().value;
    if (demand == need.covered && !supply_changed) continue;
    std::vector<Supply> supplies;
    for (const CapacityPoolId id : need.pools) {
      const cloud::CapacityPool& pool = cloud_.pool(id);
      supplies.push_back({need.load->throughput_of(1, pool.vcpus),
                          std::min(pool.price, pool.price_cap), cloud_.supply_of(id)});
    }
    need.covered = demand;
    need.hourly = cheapest_cover(std::move(supplies), demand);
  }
}

}  // namespace fleetsim::run
