#include "sim/providers/alibaba/controller/replacement/replacements.h"

#include <algorithm>

#include "sim/fleet/placement/removal_order.h"
#include "sim/fleet/replacement/zone_moves.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/controller/admission.h"
#include "sim/providers/alibaba/controller/replacement/wave_limits.h"
#include "sim/providers/alibaba/controller/spot_mix.h"
#include "sim/providers/alibaba/refusals.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {

using fleet::Batch;
using fleet::Blocker;
using fleet::Due;
using fleet::LaunchOrder;
using fleet::MemberId;
using fleet::Overlap;

// ---- What the four have in common

void Replacements::begin(Reason kind, EventId cause) {
  activity_ = group_.activities.begin({.kind = kind, .overlap = Overlap::kExclusive}, cause);
  moves_left_ = kMovesPerActivityMax;
  batch_.open(kind, group_.activities[activity_].started);
}

void Replacements::launch(LaunchOrder order) {
  order.source = group_.launch_source();
  order.instances_max = kInstancesPerActivityMax;
  batch_.launch(order, activity_);
}

void Replacements::replace(std::span<const Leaver> leavers, LaunchOrder order) {
  if (!group_.settings().is_strictly_balanced()) {
    for (const Leaver& leaver : leavers) {
      if (ceiling_.admits_replacement()) batch_.add(leaver.id, leaver.timing);
    }
    launch(order);
    return;
  }
  // One by one, or a launch in one zone would retire an instance of a zone where launches fail.
  const Table<ZoneId, int>& counts = group_.fleet.tally().by_zone;
  for (const Leaver& leaver : leavers) {
    if (!ceiling_.admits_replacement()) break;
    batch_.add(leaver.id, leaver.timing);
    const ZoneId own = group_.fleet.cohort_of(leaver.id).labels.zone;
    const bool is_emptiest =
        group_.lists(own) && std::ranges::all_of(group_.zones(), [&](ZoneId zone) {
          return counts[own] <= counts[zone];
        });
    order.zone = is_emptiest ? std::optional(own) : std::nullopt;
    launch(order);
    if (leaver.timing == Batch::Timing::kAtOnce) batch_.advance();
    batch_.give_up_missing();
  }
}

void Replacements::advance() {
  while (batch_.is_open()) {
    batch_.advance();
    batch_.give_up_missing();
    if (!batch_.is_done(true)) return;
    batch_.close();
    if (!start_next_wave()) group_.activities.release(std::exchange(activity_, {}));
  }
}

bool Replacements::start_next_wave() {
  const fleet::Activity activity = group_.activities[activity_];
  const bool rebalancing = activity.kind == Reason::kRebalance;
  const bool has_more =
      rebalancing ? plan_move(group_, group_.fleet.tally().by_zone).has_value()
                  : activity.kind == Reason::kSpotReturn && next_for_spot(surplus_on_demand());
  if (!has_more || activity.failed > 0 || moves_left_ == 0 || wave_room() <= 0 ||
      !group_.assume.flag(OwnAssumption::kRebalanceWaves)) {
    return false;
  }
  if (!ceiling_.admits_replacement()) {
    if (rebalancing) waiting_rebalance_ = {activity.started, moves_left_};
    return false;
  }
  batch_.open(activity.kind, activity.started);
  if (rebalancing) {
    start_rebalance_wave();
  } else {
    start_spot_return_wave();
  }
  return true;
}

int Replacements::wave_room() const {
  return highest_total(group_.settings().max_size) - group_.fleet.tally().total;
}

Blocker Replacements::wave_blocker() const {
  if (!group_.processes.may_replace()) return group_.processes.replacement_blocker();
  if (!admits(group_, Overlap::kExclusive)) return Blocker::kOtherActivity;
  return wave_room() > 0 ? Blocker::kNone : Blocker::kNoRoomToRebalance;
}

bool Replacements::is_short() const {
  const fleet::Tally& tally = group_.fleet.tally();
  return tally.created() + tally.attached < group_.least_wanted();
}

// ---- Rebalancing

std::optional<Refusal> Replacements::refuse_rebalance() const {
  if (const std::optional<Refusal> refused = refuse_activity(group_, Overlap::kExclusive))
    return refused;
  if (!group_.settings().is_balanced()) return refusal::kNotBalanced;
  if (!group_.processes.may_replace()) return refusal::kSuspended;
  if (!plan_move(group_, group_.fleet.tally().by_zone)) return refusal::kEven;
  if (wave_room() <= 0) return refusal::kAboveMax;
  return std::nullopt;
}

std::optional<Refusal> Replacements::rebalance(EventId cause) {
  if (const std::optional<Refusal> refused = refuse_rebalance()) {
    return group_.activities.reject(Reason::kRebalance, *refused, cause);
  }
  if (ceiling_.admits_replacement()) {
    begin_rebalance({cause, kMovesPerActivityMax});
  } else {
    waiting_rebalance_ = {cause, kMovesPerActivityMax};
  }
  return std::nullopt;
}

void Replacements::begin_rebalance(const Rebalance& rebalance) {
  waiting_rebalance_.reset();
  begin(Reason::kRebalance, rebalance.cause);
  moves_left_ = rebalance.moves_left;
  start_rebalance_wave();
  advance();
}

Due Replacements::waiting_rebalance_due() const {
  if (!waiting_rebalance_) return Due::idle();
  if (const Blocker blocker = wave_blocker(); blocker != Blocker::kNone)
    return Due::blocked_by(blocker);
  return ceiling_.admits_replacement() ? Due::at_once() : Due::blocked_by(Blocker::kRefreshCeiling);
}

void Replacements::resume_rebalance() {
  const Rebalance rebalance = present(waiting_rebalance_);
  waiting_rebalance_.reset();
  // The refresh may have evened the zones out in the meantime.
  if (group_.settings().is_balanced() && plan_move(group_, group_.fleet.tally().by_zone)) {
    begin_rebalance(rebalance);
  }
}

void Replacements::start_rebalance_wave() {
  // The plan goes on as if each move had worked. Otherwise every move would aim at the one zone
  // where launches fail, and no other zone would get any.
  Table<ZoneId, int> counts = group_.fleet.tally().by_zone;
  for (int room = wave_room(); room > 0 && moves_left_ > 0; --moves_left_) {
    const std::optional<fleet::Move> move = plan_move(group_, counts);
    if (!move || !ceiling_.admits_replacement()) break;
    const MemberId old =
        present(fleet::RemovalOrder(group_, removal_)
                    .next({.final_size = group_.capacity(), .zones = zone_bit(move->from)}));
    const int weight = group_.fleet.weight_of(old);
    counts[move->from] -= weight;
    counts[move->to] += weight;
    room -= weight;
    batch_.add(old, Batch::Timing::kWhenReady);
    launch({.zone = move->to});
    batch_.give_up_missing();
  }
}

Due Replacements::auto_rebalance_due() const {
  const GroupSettings& settings = group_.settings();
  if (!settings.is_balanced()) return Due::blocked_by(Blocker::kNotBalanced);
  if (!own_settings(settings).auto_rebalance)
    return Due::blocked_by(Blocker::kRebalanceOnlyOnRequest);
  if (!settings.is_strictly_balanced())
    return Due::blocked_by(Blocker::kRebalanceNeedsStrictBalance);
  if (group_.processes.may_replace() && is_short()) return Due::blocked_by(Blocker::kGroupShort);
  if (const Blocker blocker = wave_blocker(); blocker != Blocker::kNone)
    return Due::blocked_by(blocker);
  if (!plan_move(group_, group_.fleet.tally().by_zone))
    return Due::blocked_by(Blocker::kEvenEnough);
  return ceiling_.admits_replacement() ? Due::at_once() : Due::blocked_by(Blocker::kRefreshCeiling);
}

void Replacements::auto_rebalance() { rebalance(group_.size_gap_cause()); }

// ---- Spot remedy

void Replacements::read_settings() const {
  const OwnSettings& own = own_settings(group_.settings());
  has_automatic_replacement_ = own.auto_rebalance || own.spot_remedy || own.spot_auto_replace ||
                               group_.settings().max_lifetime != kNever;
  settings_revision_ = group_.settings_revision();
}

bool Replacements::has_remedy() const {
  const OwnSettings& own = own_settings(group_.settings());
  return own.spot_remedy && own.splits_markets() &&
         (own.policy == ZonePolicy::kCostOptimized ||
          group_.assume.flag(OwnAssumption::kRemedyUnderComposable));
}

void Replacements::on_spot_notice(MemberId member, EventId notice) {
  if (!has_remedy()) return;
  notices_.emplace_back(member, notice);
  has_fresh_notice_ = true;
  group_.changed.raise();
}

Due Replacements::remedy_due() const {
  std::erase_if(notices_, [&](const auto& notice) {
    if (!group_.fleet.contains(notice.first)) return true;
    const fleet::Member& member = group_.fleet[notice.first];
    return !member.under_notice || member.health == fleet::Health::kReclaimed ||
           !is_committed(member.state);
  });
  const bool has_work =
      !notices_.empty() && has_remedy() && !group_.processes.is_suspended(Process::kLaunch) &&
      admits(group_, Overlap::kExclusive) &&
      std::ranges::any_of(notices_, [&](const auto& notice) { return can_remedy(notice.first); }) &&
      ceiling_.admits_replacement();
  return has_work ? Due::at_once() : Due::idle();
}

bool Replacements::can_remedy(MemberId id) const {
  return group_.fleet[id].role == fleet::Role::kRegular && is_serving(group_.fleet[id].state);
}

void Replacements::remedy() {
  std::vector<Leaver> leavers;
  std::vector<CapacityPoolId> noticed_pools;
  for (const auto& [id, notice] : notices_) {
    if (!can_remedy(id)) continue;
    if (!batch_.is_open()) begin(Reason::kRemedy, notice);
    const bool stays =
        group_.fleet[id].state == State::kProtected || group_.fleet[id].busy ||
        group_.assume.is(OwnAssumption::kRemedyRemovesOld, RemedyRemoval::kAtReclaim);
    leavers.push_back({id, stays ? Batch::Timing::kAtReclaim : Batch::Timing::kWhenReady});
    const CapacityPoolId pool = group_.fleet.cohort_of(id).pool;
    if (std::ranges::find(noticed_pools, pool) == noticed_pools.end())
      noticed_pools.push_back(pool);
  }
  replace(leavers, {.markets = LaunchOrder::Markets::kSpotFirst, .avoid = noticed_pools});
  advance();
}

// ---- The way back to spot

int Replacements::surplus_on_demand() const {
  const SpotMix mix(group_, group_.launch_configuration());
  if (!mix.splits()) return 0;
  const fleet::Tally& tally = group_.fleet.tally();
  const int surplus = tally.created(Market::kOnDemand) - mix.on_demand_of(tally.created());
  const bool any_fits =
      std::ranges::any_of(group_.fleet.cohorts(), [&](const fleet::Cohort& cohort) {
        return cohort.candidates > 0 && !cohort.attached && cohort.labels.weight <= surplus &&
               cohort.labels.market == Market::kOnDemand;
      });
  return any_fits ? surplus : 0;
}

/// Where an on-demand instance may be swapped. BalancedOnly swaps within a zone, so it needs spot
/// to be had there.
ZoneSet Replacements::zones_open_to_spot() const {
  if (!group_.settings().is_strictly_balanced()) return kAllZones;
  const CloudSpec& cloud = group_.world.scenario.cloud;
  const Configuration& configuration = group_.launch_configuration();
  ZoneSet open = 0;
  for (const SubnetId subnet : group_.settings().subnets) {
    const ZoneId zone = cloud.subnets[subnet].zone;
    for (const TypeChoice& choice : configuration.types) {
      const CapacityPoolId pool = cloud.pool_of(zone, choice.type, Market::kSpot);
      const double bid = configuration.bid_for(choice).value_or(kNoLimit);
      if (!group_.cloud.obstacle_to_launch(pool, subnet, bid).blocks()) open |= zone_bit(zone);
    }
  }
  return open;
}

std::optional<MemberId> Replacements::next_for_spot(int surplus) const {
  return fleet::RemovalOrder(group_, removal_)
      .next({.final_size = group_.capacity(),
             .weight_max = surplus,
             .zones = zones_open_to_spot(),
             .market = Market::kOnDemand});
}

Due Replacements::spot_return_due() const {
  const bool has_work = own_settings(group_.settings()).spot_auto_replace && !is_short() &&
                        wave_blocker() == Blocker::kNone && surplus_on_demand() > 0 &&
                        ceiling_.admits_replacement();
  return has_work ? Due::at_once() : Due::idle();
}

void Replacements::return_to_spot() {
  // The service waits until spot is available, so a shortage is no failed activity.
  const bool is_available = group_.settings().is_strictly_balanced()
                                ? next_for_spot(surplus_on_demand()).has_value()
                                : lifecycle_.launcher.can_launch_spot();
  if (!is_available) return;
  begin(Reason::kSpotReturn, kNoEvent);
  start_spot_return_wave();
  advance();
}

void Replacements::start_spot_return_wave() {
  int surplus = surplus_on_demand();
  for (int room = wave_room(); room > 0 && moves_left_ > 0; --moves_left_) {
    const std::optional<MemberId> old = next_for_spot(surplus);
    if (!old || !ceiling_.admits_replacement()) break;
    surplus -= group_.fleet.weight_of(*old);
    room -= group_.fleet.weight_of(*old);
    batch_.add(*old, Batch::Timing::kWhenReady);
    if (!group_.settings().is_strictly_balanced()) continue;
    launch({.markets = LaunchOrder::Markets::kSpotOnly,
            .zone = group_.fleet.cohort_of(*old).labels.zone});
    batch_.give_up_missing();
  }
  launch({.markets = LaunchOrder::Markets::kSpotOnly});
}

// ---- Maximum lifetime

Due Replacements::expiry_due() const {
  if (group_.settings().max_lifetime == kNever || !group_.processes.may_replace())
    return Due::idle();
  const std::optional<MemberId> oldest = fleet::oldest_candidate(group_.fleet);
  if (!oldest || !admits(group_, Overlap::kExclusive)) return Due::idle();
  const Time due = std::max(group_.fleet[*oldest].joined + group_.settings().max_lifetime,
                            group_.activities.retry_time());
  return due > group_.now() || ceiling_.admits_replacement() ? Due{due} : Due::idle();
}

std::optional<MemberId> Replacements::oldest_expired() const {
  const std::optional<MemberId> old = fleet::oldest_candidate(group_.fleet);
  const bool expired =
      old && group_.fleet[*old].joined + group_.settings().max_lifetime <= group_.now();
  return expired ? old : std::nullopt;
}

void Replacements::replace_expired() {
  begin(Reason::kLifetime, kNoEvent);
  fleet::Fleet& fleet = group_.fleet;
  const int size = fleet.tally().created();
  const Batch::Timing timing =
      group_.assume.is(OwnAssumption::kLifetimeOrder, LifetimeOrder::kRemoveFirst)
          ? Batch::Timing::kAtOnce
          : Batch::Timing::kWhenReady;
  std::vector<Leaver> leavers;
  for (int left = group_.assume.integer(OwnAssumption::kLifetimeBatch); left > 0; --left) {
    const std::optional<MemberId> old = oldest_expired();
    if (!old) break;
    leavers.push_back({*old, timing});
    fleet.set_role(*old, fleet::Role::kOutgoing);  // So that the next oldest comes up.
  }
  for (const Leaver& leaver : leavers) fleet.set_role(leaver.id, fleet::Role::kRegular);
  replace(leavers, {});

  // A heavier replacement stands in for several, or the group would grow with each swap.
  while (const std::optional<MemberId> old = oldest_expired()) {
    if (fleet.tally().created() - fleet.weight_of(*old) < size) break;
    batch_.add(*old, Batch::Timing::kWhenReady);
  }
  advance();
}

}  // namespace fleetsim::alibaba
