#include "sim/run/timeline_player.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text/text.h"

namespace fleetsim::run {

TimelinePlayer::TimelinePlayer(cloud::World& world, cloud::Cloud& cloud,
                               fleet::GroupControllers& groups, observe::Metrics& metrics,
                               std::optional<ZoneId> each_zone)
    : world_(world),
      cloud_(cloud),
      groups_(groups),
      each_zone_(each_zone),
      played_(world.scenario.timeline.size()) {
  const ScenarioSpec& scenario = world.scenario;
  for (const EntryId id : scenario.timeline.ids()) {
    const TimelineEntry& entry = scenario.timeline[id];
    check(!entry.worst_until, "the worst time for an entry has not been found");
    if (entry.when) {
      triggers_.push_back(
          {id, std::make_unique<observe::Watch>(*entry.when, metrics, Time{}, kNever)});
    } else if (entry.at) {
      schedule(id, *entry.at);
    } else {
      repeat(id);
    }
  }
}

void TimelinePlayer::add(EntryId id) {
  const TimelineEntry& entry = world_.scenario.timeline[id];
  check(played_.add({}) == id && entry.at == world_.now(), "an action is not the next, or not now");
  schedule(id, world_.now());
}

void TimelinePlayer::schedule(EntryId id, Time time) {
  if (time > world_.scenario.timeline[id].until) return;
  world_.scheduler.at<&TimelinePlayer::play>(time, {Phase::kTimeline, index_of(id)}, this, id);
}

void TimelinePlayer::repeat(EntryId id) {
  const Duration wait =
      present(world_.scenario.timeline[id].every).draw(random_key_of(id).of("every"));
  schedule(id, world_.now() + std::max(wait, Duration{1}));
}

RandomKey TimelinePlayer::random_key_of(EntryId id) const {
  return world_.random_key.of("timeline")
      .of(world_.scenario.timeline[id].random_stream)
      .of(played_[id].times);
}

bool TimelinePlayer::poll_triggers() {
  return 0 < std::erase_if(triggers_, [&](const Trigger& trigger) {
           trigger.watch->catch_up(world_.now());
           if (!trigger.watch->evaluator().is_true()) return false;
           const RandomTime& after = world_.scenario.timeline[trigger.entry].after;
           schedule(trigger.entry,
                    world_.now() + after.draw(random_key_of(trigger.entry).of("after")));
           return true;
         });
}

Time TimelinePlayer::first_crossing(Time limit) const {
  for (const Trigger& trigger : triggers_) limit = trigger.watch->evaluator().next_crossing(limit);
  return limit;
}

std::optional<ZoneId> TimelinePlayer::zone_of(const TimelineEntry& entry,
                                              RandomKey random_key) const {
  switch (entry.zone_choice) {
    case TimelineEntry::ZoneChoice::kRandom:
      return static_cast<ZoneId>(random_key.of("zone").below(world_.scenario.cloud.zones.size()));
    case TimelineEntry::ZoneChoice::kEach:
      return present(each_zone_);
    case TimelineEntry::ZoneChoice::kGiven:
      break;
  }
  return entry.where.zone;
}

void TimelinePlayer::play(EntryId id) {
  const TimelineEntry& entry = world_.scenario.timeline[id];
  const RandomKey random_key = random_key_of(id);
  const ActionTaken action{id, zone_of(entry, random_key),
                           entry.length ? entry.length->draw(random_key.of("for")) : Duration{}};
  const EventId cause = world_.journal.record(action, kNoEvent);
  ++played_[id].times;
  if (entry.every) repeat(id);

  if (is_fault(entry.verb)) {
    inflict(action, random_key, cause);
    return;
  }
  const std::optional<Refusal> refusal = request(action, random_key, cause);
  played_[id].refusal = refusal;
  if (!refusal) return;
  world_.journal.record(ActionRefused{id, *refusal}, cause);
  note_refusal(entry, *refusal);
}

void TimelinePlayer::note_refusal(const TimelineEntry& entry, const Refusal& refusal) {
  if (!refused_paths_.insert(entry.path).second) return;
  // A repeated or conditional action is expected to meet a busy group now and then.
  const bool fails_run = entry.at && !entry.every && !entry.may_fail;
  refusals_.push_back({world_.now(), entry.path, std::string(name_of(entry.verb)),
                       std::string(refusal.code), std::string(refusal.reason), fails_run});
  if (fails_run || entry.may_fail) return;
  const std::string is_spent =
      entry.when
          ? fmt::format(" This was at {}, and a `when` acts only once, so it will not act again.",
                        format_duration(world_.now()))
          : "";
  world_.journal.warn({WarningCode::kActionRefused, entry.path,
                       fmt::format("The service refused `{}`: {}.{} If that is expected, add "
                                   "\"may_fail\": true.",
                                   name_of(entry.verb), refusal.reason, is_spent)});
}

std::optional<Refusal> TimelinePlayer::request(const ActionTaken& action, RandomKey random_key,
                                               EventId cause) {
  const TimelineEntry& entry = world_.scenario.timeline[action.entry];
  const GroupId group = present(entry.group);
  if (world_.scenario.groups[group].node_pool)
    return present(cluster_).request(entry, action, random_key, cause);
  return groups_[group]->request(entry, action.zone, cause);
}

void TimelinePlayer::inflict(const ActionTaken& action, RandomKey random_key, EventId cause) {
  const TimelineEntry& entry = world_.scenario.timeline[action.entry];
  CapacityPoolFilter where = entry.where;
  where.zone = action.zone;
  switch (entry.verb) {
    case Verb::kFailInstances:
      fail_instances(entry, where, random_key, cause);
      break;
    case Verb::kZoneOutage:
      cloud_.begin_outage(present(action.zone), cause);
      break;
    case Verb::kStockOut:
      if (entry.length) cloud_.begin_stock_out(where, cause);
      break;
    case Verb::kSpotReclaim: {
      if (entry.length) cloud_.begin_stock_out(where, cause);
      const cloud::SpotMarket::Wave wave =
          cloud_.spot_market().reclaim_some(where, entry.group, entry.selection, random_key, cause);
      warn_if_short(entry, wave.asked, wave.noticed, wave.shielded);
      break;
    }
    default:
      report_bug("this fault has no case in TimelinePlayer::inflict");
  }
  if (!entry.length) return;
  const FaultId fault = faults_.add();
  faults_[fault] = {cause, {action.entry, action.zone}};
  world_.scheduler.at<&TimelinePlayer::end_fault>(world_.now() + action.length, {Phase::kSeries},
                                                  this, fault);
}

void TimelinePlayer::end_fault(FaultId id) {
  cloud_.end_fault(faults_[id].began);
  world_.journal.record(faults_[id].ending, faults_[id].began);
  if (cluster_ != nullptr) cluster_->follow_recovery();
  faults_.erase(id);
}

void TimelinePlayer::fail_instances(const TimelineEntry& entry, const CapacityPoolFilter& where,
                                    RandomKey random_key, EventId cause) {
  struct Victim {
    std::uint64_t draw;  // The victims are those with the lowest draws.
    GroupId group;
    fleet::MemberId member;
    auto operator<=>(const Victim&) const = default;
  };
  const InstanceSelection& selection = entry.selection;
  // A heap of the lowest draws so far. A share can be turned into a count only at the end.
  const auto most = index_of(selection.percent ? kUnlimited : selection.count_among(0));
  std::vector<Victim> victims;
  for (const GroupId group : groups_.ids()) {
    if (entry.group.value_or(group) != group) continue;
    const fleet::Fleet& fleet = groups_[group]->group().fleet;
    fleet.for_each([&](fleet::MemberId id, const fleet::Member& member) {
      const Victim victim{member.random_key.of(random_key.bits()).bits(), group, id};
      if (victims.size() == most && (most == 0 || victims.front() < victim)) return;
      const bool chosen = selection.names.empty()
                              ? is_serving(member.true_state())
                              : std::ranges::count(selection.names, member.name) > 0;
      if (!chosen || !where.matches(world_.scenario.cloud.pools[fleet.cohort_of(id).pool])) return;
      victims.push_back(victim);
      std::ranges::push_heap(victims);
      if (victims.size() <= most) return;
      std::ranges::pop_heap(victims);
      victims.pop_back();
    });
  }
  std::ranges::sort_heap(victims);
  const int asked = selection.count_among(victims.size());
  victims.resize(std::min(victims.size(), index_of(asked)));
  for (const Victim& victim : victims)
    groups_[victim.group]->lifecycle().losses.kill(victim.member, cause);
  warn_if_short(entry, asked, static_cast<int>(victims.size()), 0);
}

void TimelinePlayer::warn_if_short(const TimelineEntry& entry, int asked, int hit, int shielded) {
  const bool asks_for_none = entry.selection.count_among(1) == 0;
  if (entry.every || asks_for_none || (hit == asked && hit > 0)) return;
  const ProviderWords& words = world_.provider().words;
  const std::string why =
      shielded > 0 ? fmt::format("the {} shields {}; set `{}` to 0, or move the action later",
                                 words.spot_protection, shielded, words.spot_protection_field)
                   : "no more instances match; check its zone, type and time";
  world_.journal.warn(
      {WarningCode::kFaultFellShort, entry.path,
       fmt::format("`{}` hit only {}: {}.", name_of(entry.verb), count_of(hit, "instance"), why)});
}

}  // namespace fleetsim::run
