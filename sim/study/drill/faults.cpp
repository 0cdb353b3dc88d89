#include "sim/study/drill/faults.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/study/drill/drill_advisor.h"

namespace fleetsim::study {
namespace {

/// Adds one drill's actions to a calm scenario.
class DrillStager {
 public:
  DrillStager(const ScenarioSpec& given, ScenarioSpec& scenario, const DrillPlan& plan)
      : given_(given), scenario_(scenario), plan_(plan), group_(scenario.groups[plan.group]) {}

  void stage() {
    switch (plan_.fault) {
      case DrillFault::kNone:
      case DrillFault::kSingleReplica:
        break;
      case DrillFault::kApply:
        apply();
        break;
      case DrillFault::kZoneLoss:
        lose_zone();
        break;
      case DrillFault::kStockOut:
        sell_out();
        break;
      case DrillFault::kSpotReclaim:
        reclaim_spot();
        break;
      case DrillFault::kDoubling:
        double_size();
        break;
      case DrillFault::kRefresh:
      case DrillFault::kUpgrade:
      case DrillFault::kBrokenImage:
      case DrillFault::kFailingRelease:
      case DrillFault::kSlowRelease:
        refresh();
        break;
    }
  }

 private:
  TimelineEntry& add(Verb verb) {
    const std::string name = fmt::format("drill {}", name_of(verb));
    TimelineEntry entry{.name = name,
                        .path = std::string(name_of(plan_.fault)),
                        .arguments = "{}",
                        .random_stream = name,
                        .at = plan_.at,
                        .verb = verb};
    if (verb != Verb::kZoneOutage && verb != Verb::kStockOut) entry.group = plan_.group;
    if (is_fault(verb) && verb != Verb::kFailInstances)
      entry.length = RandomTime::fixed(kDrillFaultLength);
    return scenario_.timeline[scenario_.timeline.add(std::move(entry))];
  }

  void apply() {
    if (!plan_.new_size) {
      group_.instances.emplace();
      group_.protected_instances.clear();
      return;
    }
    GroupChange change;
    change.settings.set(&GroupSettings::desired, *plan_.new_size);
    if (!group_.node_pool && *plan_.new_size < group_.settings.min_size)
      change.settings.set(&GroupSettings::min_size, *plan_.new_size);
    add(Verb::kSet).detail = std::move(change);
  }

  void lose_zone() {
    const auto& zones = scenario_.cloud.zones;
    const auto zone = std::ranges::find(zones, plan_.zone);
    if (zone != zones.end())
      add(Verb::kZoneOutage).where.zone = static_cast<ZoneId>(zone - zones.begin());
  }

  /// A shortage harms nothing until something must be launched, so one instance fails with it.
  void sell_out() {
    const std::span<const TypeChoice> types = launch_types_of(scenario_, plan_.group);
    if (!types.empty()) add(Verb::kStockOut).where.type = types[0].type;
    add(Verb::kFailInstances).selection.count = 1;
  }

  void reclaim_spot() {
    TimelineEntry& entry = add(Verb::kSpotReclaim);
    entry.where.market = Market::kSpot;
    entry.selection.percent = 100;
    // At the peak many instances are new, and any protection of theirs would only put the loss off.
    entry.selection.ignores_protection = true;
  }

  /// The minimum rises too, or an alarm or the autoscaler would take the capacity away again.
  void double_size() {
    const int most = group_.settings.max_size;
    const int size = std::min(2 * plan_.size, most);
    GroupChange change;
    if (group_.node_pool && group_.node_pool->autoscaling) {
      change.node_pool.set(&NodePoolSettings::autoscaling, SizeRange{size, most});
    } else {
      if (!group_.node_pool) change.settings.set(&GroupSettings::min_size, size);
      if (group_.settings.desired) change.settings.set(&GroupSettings::desired, size);
    }
    add(Verb::kSet).detail = std::move(change);
  }

  void refresh() {
    const bool is_broken = plan_.fault == DrillFault::kBrokenImage;
    const Configuration* source = launch_source_of(scenario_, plan_.group);
    const ImageId running = source != nullptr ? source->image : ImageId{};
    Image image = scenario_.cloud.images[running];
    const bool is_good = is_any_of(plan_.fault, DrillFault::kRefresh, DrillFault::kUpgrade);
    image.name = is_good ? "new-image" : name_of(plan_.fault);
    image.broken_rate = is_broken ? 1 : 0;
    if (plan_.fault == DrillFault::kFailingRelease)
      image.error_rate = std::max(image.error_rate, kDrillErrorRate);
    if (plan_.fault == DrillFault::kSlowRelease) image.slowdown *= kDrillSlowdown;
    const ImageId id = scenario_.cloud.images.add(std::move(image));
    if (group_.node_pool) {
      roll_node_pool(id, is_broken);
      return;
    }
    release(id);
    if (!is_bad_release(plan_.fault)) return;
    scenario_.expectations.clear();
    keep_alerts(running, id);
  }

  void release(ImageId image) {
    const DrillAdvisor& advisor = drill_advisor_of(given_);
    const std::optional<OwnRefresh> own = own_refresh_of(given_, plan_.group);
    std::optional<GroupChange> update =
        own ? advisor.release_by_update(scenario_, plan_.group, image, *own->request)
            : std::nullopt;
    if (update) {
      add(Verb::kSet).detail = std::move(*update);
    } else {
      add(Verb::kStartRefresh).detail =
          advisor.image_refresh(group_, image, own ? own->request : nullptr);
    }
  }

  /// The scenario's own conditions for stopping a refresh stay in force. Where one watches a new
  /// image by name, it watches the drill's instead.
  void keep_alerts(ImageId running, ImageId released) {
    for (TimelineEntry entry : given_.timeline) {
      if (!entry.when || entry.group != plan_.group ||
          !is_any_of(entry.verb, Verb::kRollbackRefresh, Verb::kCancelRefresh,
                     Verb::kSuspendRefresh, Verb::kResumeRefresh)) {
        continue;
      }
      for (Term& term : entry.when->terms) {
        if (term.selector.admits(Label::kGroup, plan_.group) &&
            !term.selector.admits(Label::kImage, running)) {
          term.selector = term.selector.with(Label::kImage, released);
        }
      }
      entry.may_fail = true;
      scenario_.timeline.add(std::move(entry));
    }
  }

  void roll_node_pool(ImageId image, bool is_broken) {
    const PoolDrillAdvisor& advisor = present(drill_advisor_of(given_).pools());
    add(Verb::kUpdateNodePool).detail = advisor.image_rollout(group_, image);
    if (is_broken || !advisor.rollout_pauses(group_)) return;
    // An operator who sees a good batch lets the rollout go on.
    TimelineEntry& resume = add(Verb::kResumeRefresh);
    resume.every = RandomTime::fixed(kDrillStart);
    resume.may_fail = true;
  }

  const ScenarioSpec& given_;
  ScenarioSpec& scenario_;
  const DrillPlan& plan_;
  GroupSpec& group_;
};

void start_settled(GroupSpec& group) {
  group.instances.reset();
  group.protected_instances.clear();
}

void adopt_target(ScenarioSpec& scenario, GroupId id, const RefreshRequest& request) {
  GroupSpec& group = scenario.groups[id];
  const Configuration* old = launch_source_of(scenario, id);
  if (request.target == RefreshRequest::Target::kTemplate) {
    group.settings.launch_template = request.launch_template;
    group.settings.template_version = request.version;
    group.settings.template_overrides = request.overrides;
    drill_advisor_of(scenario).adopt_rest_of_target(group.settings, request);
  } else if (request.target == RefreshRequest::Target::kConfiguration) {
    group.settings.launch_template.reset();
    group.settings.active_configuration = request.configuration;
  }
  const Configuration* target = launch_source_of(scenario, id);
  if (!group.instances || old == nullptr || target == nullptr ||
      old->is_spot() == target->is_spot())
    return;
  // The listed instances would keep their market, and hide the move.
  if (group.settings.desired) {
    start_settled(group);
    return;
  }
  for (InitialInstance& instance : *group.instances) {
    if (!instance.attached) instance.market = target->is_spot() ? Market::kSpot : Market::kOnDemand;
  }
}

}  // namespace

ScenarioSpec calm_scenario(const ScenarioSpec& scenario, Duration duration) {
  ScenarioSpec calm = scenario;
  calm.timeline = {};
  calm.extra_metrics.clear();
  calm.warnings.clear();
  calm.duration = duration;
  // A reclaim that nobody has asked for would be put down to whichever fault it happens to meet.
  for (CapacityPoolSpec& pool : calm.cloud.pools) pool.monthly_reclaim_share = 0;
  for (Expectation& expectation : calm.expectations) {
    if (expectation.until >= std::min(scenario.duration, calm.duration))
      expectation.until = calm.duration;
    expectation.from = std::min(expectation.from, expectation.until);
  }
  return calm;
}

const Configuration* launch_source_of(const ScenarioSpec& scenario, GroupId group) {
  const GroupSpec& spec = scenario.groups[group];
  if (spec.settings.launch_template) {
    return scenario.launch_templates[*spec.settings.launch_template].find(
        spec.settings.template_version);
  }
  const auto active = std::ranges::find_if(spec.configurations, [&](const Configuration& each) {
    return each.id == spec.settings.active_configuration;
  });
  return active != spec.configurations.end() ? &*active : nullptr;
}

std::span<const TypeChoice> launch_types_of(const ScenarioSpec& scenario, GroupId group) {
  const GroupSettings& settings = scenario.groups[group].settings;
  if (settings.launch_template && !settings.template_overrides.empty())
    return settings.template_overrides;
  const Configuration* source = launch_source_of(scenario, group);
  return source != nullptr ? source->types : std::span<const TypeChoice>();
}

std::string first_type_of(const ScenarioSpec& scenario, GroupId group) {
  const std::span<const TypeChoice> types = launch_types_of(scenario, group);
  return types.empty() ? "" : scenario.cloud.types[types[0].type].name;
}

std::vector<std::string> zones_of_group(const ScenarioSpec& scenario, GroupId group) {
  const GroupSpec& spec = scenario.groups[group];
  std::vector<std::string> zones;
  const auto add = [&](SubnetId subnet) {
    const std::string& zone = scenario.cloud.zones[scenario.cloud.subnets[subnet].zone];
    if (std::ranges::count(zones, zone) == 0) zones.push_back(zone);
  };
  std::ranges::for_each(spec.settings.subnets, add);
  if (spec.instances) std::ranges::for_each(*spec.instances, add, &InitialInstance::subnet);
  return zones;
}

std::optional<OwnRefresh> own_refresh_of(const ScenarioSpec& scenario, GroupId group) {
  OwnRefresh own{scenario.groups[group].settings.refresh_on_update.get()};
  for (const EntryId id : scenario.timeline.ids()) {
    const TimelineEntry& entry = scenario.timeline[id];
    const auto* request = std::get_if<RefreshRequest>(&entry.detail);
    if (entry.group == group && request != nullptr) own = {request, id};
  }
  return own.request != nullptr ? std::optional(own) : std::nullopt;
}

void adopt_refresh_targets(ScenarioSpec& calm, const ScenarioSpec& given) {
  for (const TimelineEntry& entry : given.timeline) {
    const auto* request = std::get_if<RefreshRequest>(&entry.detail);
    const auto undoes_it = [&](const TimelineEntry& other) {
      return other.group == entry.group &&
             (other.verb == Verb::kCancelRefresh || other.verb == Verb::kRollbackRefresh);
    };
    if (request != nullptr && std::ranges::none_of(given.timeline, undoes_it))
      adopt_target(calm, present(entry.group), *request);
  }
}

void settle_changed_launches(ScenarioSpec& calm, const ScenarioSpec& other) {
  const auto is_spot = [](const ScenarioSpec& scenario, GroupId id) {
    const Configuration* source = launch_source_of(scenario, id);
    return source != nullptr && source->is_spot();
  };
  for (const GroupId id : calm.groups.ids()) {
    GroupSpec& group = calm.groups[id];
    if (!group.instances || !group.settings.desired) continue;
    const auto twin = std::ranges::find(other.groups, group.name, &GroupSpec::name);
    if (twin == other.groups.end()) continue;
    const auto twin_id = static_cast<GroupId>(twin - other.groups.begin());
    if (drill_advisor_of(calm).differ_in_spot_share(group.settings, is_spot(calm, id),
                                                    twin->settings, is_spot(other, twin_id)) ||
        first_type_of(calm, id) != first_type_of(other, twin_id)) {
      start_settled(group);
    }
  }
}

void add_fault(ScenarioSpec& scenario, const ScenarioSpec& given, const DrillPlan& plan) {
  DrillStager(given, scenario, plan).stage();
}

}  // namespace fleetsim::study
