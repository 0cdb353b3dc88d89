#include "sim/kube/autoscaler/node_forecast.h"

#include <algorithm>

namespace fleetsim::kube {

const NodeOffer& NodeForecast::offer() {
  // An update of the pool always reaches its group, so the group's revision covers both.
  const std::pair revision{group().revision(), group().launch_source()};
  if (std::exchange(revision_, revision) == revision) return offer_;
  std::vector<TypeId> types;
  for (const TypeChoice& choice : group().launch_configuration().types)
    types.push_back(choice.type);
  NodeTemplate latest = cluster_->pool(pool_).node_template();
  if (latest != template_) kinds_.clear();
  template_ = std::move(latest);
  return offer_ = cluster_->nodes.offer_for(pool_, template_, types, group().zones());
}

Snapshot::NewNode NodeForecast::booting(NodeId id) {
  return {&offer(), cluster_->nodes[id].kind(), group().zones().size() == 1};
}

void NodeForecast::restart() {
  open_zones_.clear();
  sequence_.clear();
}

const std::vector<ZoneId>& NodeForecast::open_zones() {
  if (!open_zones_.empty()) return open_zones_;
  in_zone_ = group().fleet.tally().by_zone;
  fleet::Launcher& launcher = cluster_->pool(pool_).controller().lifecycle().launcher;
  // A pool that recycles its nodes restarts those first, wherever they are.
  sequence_ = launcher.zones_of_restarts();
  restarts_ = sequence_.size();
  for (const ZoneId zone : sequence_) ++in_zone_[zone];
  fleet::LaunchOrder order{.source = group().launch_source(), .capacity = 1};
  if (!group().settings().is_balanced()) {
    open_zones_.push_back(launcher.first_zone_of(order).value_or(group().zones().front()));
    return open_zones_;
  }
  for (const ZoneId zone : group().zones()) {
    order.zone = zone;
    if (launcher.can_launch(order)) open_zones_.push_back(zone);
  }
  // The autoscaler cannot know that every launch will fail, so it tries, and backs off.
  if (open_zones_.empty()) open_zones_ = group().zones();
  return open_zones_;
}

KindId NodeForecast::kind_in(ZoneId zone) {
  const TypeId type = group().launch_configuration().types.front().type;
  const auto [entry, is_new] = kinds_.try_emplace({zone, type});
  if (is_new) entry->second = cluster_->nodes.kind_for(pool_, zone, type, template_);
  return entry->second;
}

Snapshot::NewNode NodeForecast::launched(std::size_t earlier) {
  const NodeOffer& offered = offer();
  if (!cluster_->nodes.rules().has_constraints()) return {&offered};
  const std::vector<ZoneId>& zones = open_zones();
  while (sequence_.size() <= earlier) {
    const ZoneId emptiest =
        std::ranges::min(zones, {}, [&](ZoneId zone) { return in_zone_[zone]; });
    ++in_zone_[sequence_.emplace_back(emptiest)];
  }
  return {&offered, kind_in(sequence_[earlier]), group().zones().size() == 1};
}

std::size_t NodeForecast::zones_in_turn() {
  if (!cluster_->nodes.rules().has_constraints()) return 1;
  const std::size_t zones = open_zones().size();
  return restarts_ + zones;
}

}  // namespace fleetsim::kube
