#include "sim/study/drill/fixes/fix_candidates.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "sim/input/document/document.h"
#include "sim/study/drill/drill_advisor.h"
#include "sim/study/drill/fixes/fix_advisor.h"

namespace fleetsim::study {
namespace {

constexpr const char* kSpareZone = "another-zone";

class CandidateList : private FixTarget {
 public:
  CandidateList(const GroupDrill& drilled, const GroupDrill* safer)
      : FixTarget(drilled, safer),
        cloud_(scenario.cloud),
        advisor_(drill_advisor_of(scenario).fixes()),
        fields_(advisor_.fields()),
        sizes_(group.node_pool ? fields_.pool_sizes : fields_.group_sizes) {}

  FixCandidates make(const GroupDrill* before, DrillFault fault, bool lacks_headroom) && {
    if (before != nullptr) undo_plan(*before);
    if (fault == DrillFault::kZoneLoss) spread_over_zones();
    if (fault == DrillFault::kSpotReclaim) add_each(advisor_.rely_less_on_spot(*this));
    if (fault == DrillFault::kDoubling || fault == DrillFault::kNone) raise_max_size();
    if (is_refresh(fault)) pace_refresh(fault == DrillFault::kBrokenImage);
    if (fault == DrillFault::kRefresh) loosen_budgets();
    if (fault != DrillFault::kBrokenImage) {
      restore_replacement();
      add_type();
      make_room();
    }
    add_each(advisor_.further_fixes(*this, fault));
    if (lacks_headroom) add_headroom();
    return std::move(candidates_);
  }

  FixCandidates make_for_pods(DrillFault fault, bool lacks_room) && {
    if (safer_before != nullptr) undo_plan(*safer_before);
    if (fault == DrillFault::kZoneLoss) {
      // With three zones, it is the pods that need spreading, and a fourth would only hide that.
      const std::size_t zones = zones_of_group(scenario, drill.group()).size();
      if (zones < 3) {
        spread_over_zones();
      } else {
        add(balance());
      }
      // In one zone, balancing alone does nothing, yet it could ride along with another change.
      if (zones == 1) {
        std::erase_if(candidates_, [&](const FixCandidate& each) {
          return each.settings == balance().settings;
        });
      }
    }
    if (fault == DrillFault::kSpotReclaim) add_each(advisor_.rely_less_on_spot(*this));
    if (fault == DrillFault::kUpgrade) pace_refresh(false);
    if (lacks_room && is_autoscaled_pool()) raise_max_size();
    if (lacks_room) add_headroom();
    return std::move(candidates_);
  }

  FixCandidates undos(const GroupDrill& before) && {
    undo_plan(before);
    return std::move(candidates_);
  }

 private:
  void add(FixCandidate candidate) {
    if (!candidate.empty()) candidates_.push_back(std::move(candidate));
  }
  void add_each(FixCandidates candidates) {
    for (FixCandidate& candidate : candidates) add(std::move(candidate));
  }

  bool is_autoscaled_pool() const { return group.node_pool && group.node_pool->autoscaling; }

  /// The path to a field of one entry in a table of named things.
  static std::string field_of(std::string_view table, std::string_view name,
                              std::string_view field) {
    return fmt::format("{}.{}", input::path_to(std::string(table), name), field);
  }
  std::string target_of(const Rule& rule) const {
    return field_of(fields_.rules, rule.name, fields_.tracking_target);
  }

  FixCandidate declare_subnet(const std::string& name, const std::string& zone) const {
    return FixCandidate::of(input::path_to(std::string(fields_.subnet_table), name),
                            fmt::format(R"({{"zone":{:?}}})", zone));
  }

  FixCandidate balance() const {
    return settings.is_balanced() ? FixCandidate{} : advisor_.balance_zones(*this);
  }

  /// Each setting that the plan changes, back at its old value.
  void undo_plan(const GroupDrill& before) {
    const GroupSettings& old = before.spec().settings;
    restore_subnets(before);
    if (!group.node_pool) add(undo(sizes_.min, old.min_size, settings.min_size));
    if (!group.node_pool || is_autoscaled_pool())
      add(undo(sizes_.max, old.max_size, settings.max_size));
    if (old.desired) add(undo(sizes_.desired, *old.desired, settings.desired));
    add_each(advisor_.undo_plan(*this, before));
    for (const Rule& rule : group.rules) {
      const auto was = std::ranges::find(before.spec().rules, rule.name, &Rule::name);
      if (was != before.spec().rules.end()) add(undo(target_of(rule), was->target, rule.target));
    }
  }

  /// An import knows only the subnets that are in use, so one that a plan drops is declared again.
  void restore_subnets(const GroupDrill& before) {
    const CloudSpec& earlier = before.input().given->cloud;
    FixCandidate declared;
    std::vector<std::string> names;
    for (const SubnetId id : before.spec().settings.subnets) {
      const Subnet& subnet = earlier.subnets[id];
      names.push_back(subnet.name);
      if (std::ranges::count(cloud_.subnets, subnet.name, &Subnet::name) == 0)
        declared += declare_subnet(subnet.name, earlier.zones[subnet.zone]);
    }
    if (!declared.empty() || names.size() != settings.subnets.size())
      add(declared + set(fields_.subnets, json_list(names)));
  }

  void spread_over_zones() {
    if (settings.is_strictly_balanced()) add(advisor_.relax_balance(*this));
    add(balance());
    // Neither helps alone: one instance cannot be spread, and two would share the first zone.
    if (drill.size() == 1) add(balance() + resize(2));
    // The first subnets stand for the zones themselves, for groups that list `zones`.
    const auto is_named = [&](SubnetId id) { return index_of(id) >= cloud_.zones.size(); };
    const bool names_subnets = std::ranges::any_of(settings.subnets, is_named);
    const std::string_view field = names_subnets ? fields_.subnets : "zones";
    std::vector<std::string> places;
    std::vector<ZoneId> zones;
    const auto use = [&](SubnetId id) {
      places.push_back(cloud_.subnets[id].name);
      zones.push_back(cloud_.subnets[id].zone);
    };
    std::ranges::for_each(settings.subnets, use);
    for (const SubnetId id : cloud_.subnets.ids()) {
      if (is_named(id) != names_subnets || std::ranges::count(zones, cloud_.subnets[id].zone) > 0)
        continue;
      use(id);
      add(set(field, json_list(places)));
      if (!settings.is_balanced()) add(set(field, json_list(places)) + balance());
    }
    if (places.size() > settings.subnets.size()) return;
    // The input knows no other zone, so an invented one shows what one more would do.
    places.emplace_back(names_subnets ? fields_.spare_subnet : kSpareZone);
    const FixCandidate another =
        (names_subnets ? declare_subnet(places.back(), kSpareZone) : FixCandidate{}) +
        set(field, json_list(places)) + balance();
    add(another);
    // That is valid only where the zones are taken from the subnets. Otherwise they must list it.
    std::vector<std::string> all(cloud_.zones.begin(), cloud_.zones.end());
    all.emplace_back(kSpareZone);
    add(FixCandidate::of("cloud.zones", json_list(all)) + another);
  }

  void raise_max_size() {
    if (settings.max_size >= 2 * drill.size()) return;
    add(set(sizes_.max, 2 * drill.size()));
    // A group that its load holds at the bound grows when the bound does, and has more to double.
    if (drill.size() >= settings.max_size) add(set(sizes_.max, 4 * drill.size()));
  }

  void pace_refresh(bool is_image_broken) {
    if (group.node_pool) {
      add_each(present(drill_advisor_of(scenario).pools()).slow_rollout(*this, is_image_broken));
      return;
    }
    if (is_image_broken && !sees_broken_instances(settings.health_check))
      add_each(advisor_.check_health_by(*this, HealthCheck::kLoadBalancer));
    const std::optional<OwnRefresh> own = own_refresh_of(*drill.input().given, drill.group());
    if (!own) return;
    const RefreshRequest& request = *own->request;
    const std::string refresh = advisor_.path_of(*this, *own);
    const auto in_refresh = [&](std::string_view field, std::int64_t value) {
      return FixCandidate::of(fmt::format("{}.{}", refresh, field), value);
    };
    if (request.min_healthy_percent < 100) add(in_refresh(fields_.min_healthy_percent, 100));
    // A quota or a small subnet may have no room for the surge.
    if (request.max_healthy_percent > 100) add(in_refresh(fields_.max_healthy_percent, 100));
    if (request.pause > kHour)
      add(in_refresh(fields_.checkpoint_pause, kHour / fields_.checkpoint_pause_unit));
  }

  /// Lets one pod of each workload go, where its disruption budget lets none.
  void loosen_budgets() {
    if (!group.node_pool) return;
    FixCandidate all;
    for (const Workload& workload : scenario.cluster.workloads) {
      const auto fewest = static_cast<int>(
          std::ceil(std::ranges::min(workload.replicas->steps, {}, &Series::Step::value).value));
      if (fewest == 0 || workload.must_keep(fewest) < fewest) continue;
      all +=
          workload.min_available
              ? FixCandidate::of(field_of("workloads", workload.name, "min_available"), fewest - 1)
              : FixCandidate::of(field_of("workloads", workload.name, "max_unavailable"), 1);
    }
    add(std::move(all));
  }

  /// Undoes what keeps a lost instance from being replaced, or slows its replacement.
  void restore_replacement() {
    if (group.suspended.any()) add(set(fields_.suspended_processes, "[]"));
    if (!sees_dead_instances(settings.health_check))
      add_each(advisor_.check_health_by(*this, HealthCheck::kInstance));
    if (!group.node_pool && !settings.desired && drill.size() > settings.min_size)
      add(set(sizes_.desired, drill.size()));
    constexpr Duration kShortHook = 5 * kMinute;
    for (const std::vector<Hook>* hooks : {&group.scale_out_hooks, &group.scale_in_hooks}) {
      for (const Hook& hook : *hooks) {
        if (hook.timeout > kShortHook)
          add(set(field_of(fields_.hooks, hook.name, fields_.hook_timeout), kShortHook / kSecond));
      }
    }
  }

  /// A type that the input knows comes before one of the provider's standard types.
  void add_type() {
    const std::span<const TypeChoice> choices = launch_types_of(scenario, drill.group());
    if (choices.empty() || choices[0].weight || !launch_path() || group.containers) return;
    std::vector<std::string> types;
    for (const TypeChoice& choice : choices) types.push_back(cloud_.types[choice.type].name);
    const InstanceType& first = cloud_.types[choices[0].type];
    std::vector<std::string> others;
    for (const InstanceType& type : cloud_.types) {
      if (type.vcpus == first.vcpus && type.memory_gib >= first.memory_gib &&
          type.gpus == first.gpus && advisor_.have_same_architecture(type, first)) {
        others.push_back(type.name);
      }
    }
    std::ranges::copy(advisor_.standard_types_like(first), std::back_inserter(others));
    const auto other = std::ranges::find_if(
        others, [&](const std::string& name) { return std::ranges::count(types, name) == 0; });
    if (other == others.end()) return;
    types.push_back(*other);
    const FixCandidate listed = advisor_.launch_types(*this, types);
    if (listed.empty()) return;
    add(listed);
    if (std::ranges::count(cloud_.types, *other, &InstanceType::name) == 0)
      add(priced_like(choices[0].type, *other) + listed);
  }

  /// Gives a new type the prices of a known one, as an estimate could be in another currency than
  /// the input's own prices.
  FixCandidate priced_like(TypeId model, const std::string& name) const {
    std::vector<std::string> prices;
    const ZoneId zone = cloud_.subnets[settings.subnets[0]].zone;
    for (const auto& [market, field] :
         {std::pair{Market::kOnDemand, "price"}, {Market::kSpot, "spot_price"}}) {
      if (const SharedSeries& price = cloud_.pools[cloud_.pool_of(zone, model, market)].price)
        prices.push_back(fmt::format(R"("{}":{})", field, price->steps[0].value));
    }
    return FixCandidate::of(input::path_to("cloud.instance_types", name),
                            fmt::format("{{{}}}", fmt::join(prices, ",")));
  }

  /// Enough addresses and quota for the whole group at twice its size, in any one subnet.
  void make_room() {
    const int instances = 2 * drill.size();
    FixCandidate addresses;
    for (const SubnetId id : settings.subnets) {
      const Subnet& subnet = cloud_.subnets[id];
      if (subnet.addresses < instances)
        addresses += FixCandidate::of(field_of(fields_.subnet_table, subnet.name, "free_addresses"),
                                      instances);
    }
    add(std::move(addresses));
    const std::span<const TypeChoice> types = launch_types_of(scenario, drill.group());
    for (std::size_t index = 0; index < cloud_.quotas.size() && !types.empty(); ++index) {
      const double vcpus = instances * cloud_.types[types[0].type].vcpus;
      add(FixCandidate::of(fmt::format("cloud.quotas.{}.vcpus", index),
                           cloud_.quotas[index].vcpus + vcpus));
    }
  }

  /// The upper bound grows in step, so that the group keeps its room to double.
  FixCandidate resize(double factor) const {
    const auto scaled = [&](int size) { return static_cast<int>(std::ceil(size * factor)); };
    const int size = scaled(drill.size());
    if (group.node_pool && !is_autoscaled_pool()) return set(sizes_.desired, size);
    FixCandidate sizes;
    if (settings.desired && !is_autoscaled_pool()) sizes += set(sizes_.desired, size);
    // Whatever scales the group would take a higher desired capacity away again.
    const bool is_scaled = is_autoscaled_pool() || !group.rules.empty() || group.custom_policy;
    if (is_scaled || !settings.desired) sizes += set(sizes_.min, size);
    if (settings.max_size < 2 * size)
      sizes += set(sizes_.max, std::min(2 * size, scaled(settings.max_size)));
    return sizes;
  }

  void add_headroom() {
    for (const double factor : {1.25, 1.5, 2.0}) {
      FixCandidate targets;
      for (const Rule& rule : group.rules) {
        if (rule.type == RuleType::kTargetTracking)
          targets += set(target_of(rule), std::floor(rule.target / factor));
      }
      add(std::move(targets));
      add(resize(factor));
    }
  }

  const CloudSpec& cloud_;
  const FixAdvisor& advisor_;
  const FixFields& fields_;
  const FixFields::Sizes& sizes_;
  FixCandidates candidates_;
};

}  // namespace

FixCandidates fix_candidates(const GroupDrill& drill, const GroupDrill* before, DrillFault fault,
                             bool is_regression, bool lacks_headroom) {
  return CandidateList(drill, is_regression ? before : nullptr).make(before, fault, lacks_headroom);
}

FixCandidates fix_candidates_for_pods(const GroupDrill& pool, const GroupDrill* before,
                                      DrillFault fault, bool lacks_room) {
  return CandidateList(pool, before).make_for_pods(fault, lacks_room);
}

FixCandidates plan_undos(const GroupDrill& drill, const GroupDrill& before) {
  return CandidateList(drill, &before).undos(before);
}

}  // namespace fleetsim::study
