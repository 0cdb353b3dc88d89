#include <fmt/core.h>

#include <set>

#include "sim/input/scenario/advice/advice.h"
#include "sim/input/scenario/readers.h"

namespace fleetsim::input {
namespace {

void warn_of_effects_on_requests(const Context& context, const Node& image) {
  for (const std::string_view name : words("error_rate", "slowdown", "warm_up")) {
    const Node* field = image.given(name);
    if (field == nullptr) continue;
    context.warn(WarningCode::kNoEffect, *field,
                 fmt::format("`{}` affects only requests, and no group that runs {} has a `load`",
                             name, image.key),
                 "give the group a `load`, or remove it");
  }
}

}  // namespace

GroupReview::GroupReview(const Context& context, GroupId id, const Reach& reach)
    : context_(context),
      id_(id),
      group_(context.scenario.groups[id]),
      node_(group_node(context.root, id)),
      reach_(reach),
      writings_{&node_} {
  for (const EntryId entry : context.scenario.timeline.ids()) {
    const TimelineEntry& action = context.scenario.timeline[entry];
    if (action.verb == Verb::kSet && action.group == id)
      writings_.push_back(&context.root.items("timeline")[index_of(entry)]);
  }
}

std::vector<const Node*> GroupReview::written(std::string_view name) const {
  std::vector<const Node*> fields;
  for (const Node* writing : writings_) {
    if (const Node* field = writing->given(name)) fields.push_back(field);
  }
  return fields;
}

const Node& GroupReview::at(std::string_view name) const {
  for (const Node* writing : writings_) {
    if (const Node* field = writing->given(name)) return *field;
  }
  return node_;
}

void GroupReview::check_sold(const Configuration& configuration, TypeId type,
                             const Node& place) const {
  const CloudSpec& cloud = context_.scenario.cloud;
  const Market market = configuration.is_spot() ? Market::kSpot : Market::kOnDemand;
  Names unsold;
  for (const ZoneId zone : cloud.zones.ids()) {
    if ((reach_.zones & zone_bit(zone)) != 0 &&
        !cloud.pools[cloud.pool_of(zone, type, market)].sold)
      unsold.push_back(cloud.zones[zone]);
  }
  if (unsold.empty()) return;
  context_.warn(WarningCode::kNotSold, place,
                fmt::format("by the catalogue, {} {} is not sold in {}", name_of(market),
                            cloud.types[type].name, list_names(unsold)),
                "choose other zones or types, or give that zone a `price` in `cloud.pools`");
}

void GroupReview::check_reclaims() const {
  const bool by_action =
      std::ranges::any_of(context_.scenario.timeline, [&](const TimelineEntry& entry) {
        return is_fault(entry.verb) && entry.verb != Verb::kStockOut &&
               entry.group.value_or(id_) == id_;
      });
  const bool bids = std::ranges::count(reach_.sources, SpotStrategy::kWithPriceLimit,
                                       &Configuration::spot_strategy) > 0;
  const bool by_market =
      std::ranges::any_of(context_.scenario.cloud.pools, [&](const CapacityPoolSpec& pool) {
        const auto moves = [](const SharedSeries& series) {
          return series && !series->is_constant();
        };
        return pool.market == Market::kSpot && (reach_.zones & zone_bit(pool.zone)) != 0 &&
               reach_.has_type(pool.type) &&
               (pool.lifetime || pool.monthly_reclaim_share > 0 || moves(pool.stock) ||
                (bids && moves(pool.price)));
      });
  if (!has_spot() || by_action || by_market) return;
  context_.warn(
      WarningCode::kSpotNeverReclaimed, node_,
      fmt::format("nothing here ever reclaims {}'s spot instances, so spot looks free of risk",
                  group_.name),
      "give `cloud.pools` a `lifetime` or a `stock` series, or add a `spot_reclaim` action");
}

void GroupReview::check_broken_images() const {
  if (sees_broken_instances(group_.settings.health_check)) return;
  for (const ImageId id : reach_.images) {
    const Image& image = context_.scenario.cloud.images[id];
    if (image.broken_rate == 0) continue;
    context_.warn(
        WarningCode::kBrokenImageUnnoticed, at("health_check_type"),
        fmt::format("{} will not notice that {} is broken, and a refresh to it will report success",
                    group_.name, image.name),
        fmt::format("set `health_check_type` to {}",
                    context_.format().words().load_balancer_check));
  }
}

void advise_on_unused(const Context& context, const Table<GroupId, Reach>& reach) {
  const Node& cloud = present(context.root.get("cloud"));
  const FormatWords& words = context.format().words();
  const CloudSpec& spec = context.scenario.cloud;
  std::set<std::string_view> images;
  std::set<std::string_view> serving_requests;
  std::set<SubnetId> subnets;
  for (const GroupId id : reach.ids()) {
    const Reach& group = reach[id];
    for (const ImageId image : group.images) {
      images.insert(spec.images[image].name);
      if (context.scenario.groups[id].load) serving_requests.insert(spec.images[image].name);
    }
    for (const GroupSettings& settings : group.settings)
      subnets.insert(settings.subnets.begin(), settings.subnets.end());
  }
  for (const Node& node : cloud.items("images")) {
    if (!images.contains(node.key)) {
      context.warn(WarningCode::kNoEffect, node,
                   fmt::format("no group runs the image `{}`", node.key),
                   "check its spelling, or remove it");
    } else if (!serving_requests.contains(node.key)) {
      warn_of_effects_on_requests(context, node);
    }
  }
  std::size_t index = spec.zones.size();
  for (const Node& node : cloud.items(words.subnets_field)) {
    const auto id = static_cast<SubnetId>(index++);
    if (spec.subnets[id].addresses == kUnlimited || subnets.contains(id)) continue;
    context.warn(WarningCode::kNoEffect, node,
                 fmt::format("no group uses `{}`, so its addresses limit nothing", node.key),
                 fmt::format("add it to a group's `{}`", words.group_subnets_field));
  }
}

}  // namespace fleetsim::input
