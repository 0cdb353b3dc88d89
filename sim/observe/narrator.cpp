#include "sim/observe/narrator.h"

#include <fmt/core.h>

#include "sim/engine/check.h"
#include "sim/model/text.h"
#include "sim/observe/cluster_words.h"

namespace fleetsim {
namespace {

std::string_view activity_name(Reason kind) {
  constexpr auto kNames =
      words("the first fleet", "a scale-out", "a scale-in", "a removal of unhealthy instances",
            "a refresh batch", "a rebalance", "a removal of reclaimed instances",
            "a replacement of spot under notice", "a swap back to spot",
            "a replacement of expired instances", "a removal of failed starts", "an attachment",
            "a detachment", "a manual change", "a rollout", "a repair");
  static_assert(kNames.size() == kCountOf<Reason>);
  return kNames[index_of(kind)];
}

/// Completes "3 instances ...".
std::string_view achievement(Reason kind) {
  constexpr auto kDeeds =
      words("placed", "launched", "removed by scaling in", "removed as unhealthy",
            "launched or retired by the refresh", "launched or retired to rebalance",
            "removed after reclaim", "launched or retired ahead of a reclaim",
            "launched or retired to return to spot", "launched or retired for age",
            "removed after a failed start", "attached", "detached", "changed by hand", "rolled",
            "repaired");
  static_assert(kDeeds.size() == kCountOf<Reason>);
  return kDeeds[index_of(kind)];
}

std::string_view explain(ReclaimCause cause) {
  constexpr auto kCauses = words("the price passed the bid", "stock fell",
                                 "the drawn lifetime ran out", "a reclaim on the timeline");
  return kCauses[index_of(cause)];
}

std::string selection_of(const Selection& selection, std::string_view noun) {
  if (selection.percent) return fmt::format("{}% of {}s", format_number(*selection.percent), noun);
  return count_of(selection.count_among(0), noun);
}

std::string lasting(Duration length) {
  return length == kNever ? " for good" : " for " + format_duration(length);
}

std::string refresh_terms(const RefreshRequest& request) {
  std::string text = fmt::format("keeping {}% to {}% healthy", request.min_healthy_percent,
                                 request.max_healthy_percent);
  if (request.checkpoints.size() > 1)
    text += fmt::format(", pausing {} at each checkpoint", format_duration(request.pause));
  return text;
}

}  // namespace

std::string_view explain(Failure failure) {
  constexpr auto kCauses =
      words("no failure", "out of stock", "no stock, as the zone is down",
            "no stock, as the type is not sold there", "the vSwitch has no free addresses",
            "the spot price is above the bid", "the vCPU quota is used up",
            "the image failed to start", "a lifecycle hook abandoned it",
            "the instance was lost while starting", "no instance may be removed");
  static_assert(kCauses.size() == kCountOf<Failure>);
  return kCauses[index_of(failure)];
}

std::string explain(const ActivityChanged& activity) {
  const std::string_view name = activity_name(activity.kind);
  if (activity.refusal != kAccepted)
    return fmt::format("{} is rejected: {}", name, activity.refusal->reason);
  if (activity.status == ActivityStatus::kInProgress) return fmt::format("{} begins", name);
  if (activity.failed == 0) return fmt::format("{} ends", name);
  return fmt::format("{} ends {} short: {}", name, activity.failed, explain(activity.failure));
}

Sentence Narrator::tell(const Event& event) const {
  return {event.at, std::visit([&](const auto& body) { return words(body); }, event.body)};
}

Sentence Narrator::tell(const Moment& moment) const {
  const std::string instances = count_of(moment.instances, "instance");
  const auto about = [&](ProfileId profile, const std::string& text) {
    return in_group(profiles_[profile].group, text);
  };
  std::string text = std::visit(
      Overloaded{
          [&](const InstanceChanged& change) {
            return about(change.profile,
                         instances + (is_serving(change.from) ? " stopped serving"
                                                              : " never began to serve"));
          },
          [&](const SpotNoticed& notice) {
            return about(notice.profile, fmt::format("{} given notice: {}",
                                                     count_of(moment.instances, "spot instance"),
                                                     explain(notice.why)));
          },
          [&](const SpotReclaimed& reclaim) {
            return about(reclaim.profile, instances + " reclaimed");
          },
          [&](const ActivityChanged& activity) {
            if (activity.done == 0) return words(activity);
            if (activity.kind == Reason::kRefresh)
              return in_group(activity.group, "the refresh works through a batch");
            return in_group(activity.group,
                            fmt::format("{} {}", instances, achievement(activity.kind)));
          },
          [&](const ClusterEvent& event) {
            return cluster_words(scenario_, event, moment.instances);
          },
          [&](const auto& body) { return words(body); },
      },
      moment.event.body);
  if (moment.times > 1)
    text += fmt::format(" ({}, until {})", count_of(moment.times, "time"),
                        format_duration(moment.until));
  return {moment.event.at, text};
}

std::string Narrator::in_group(GroupId group, const std::string& text) const {
  return scenario_.groups.size() == 1 ? text : scenario_.groups[group].name + ": " + text;
}

std::string Narrator::instance(ProfileId profile, InstanceName name) const {
  const Profile& labels = profiles_[profile];
  return fmt::format("{} in zone {}", scenario_.groups[labels.group].instance_name(name),
                     scenario_.cloud.zones[labels.zone]);
}

std::string Narrator::place(const TimelineEntry& entry, std::optional<ZoneId> zone) const {
  std::string text;
  if (entry.where.type) text += " of " + scenario_.cloud.types[*entry.where.type].name;
  if (zone) text += " in zone " + scenario_.cloud.zones[*zone];
  return text;
}

std::string Narrator::words(const ActionTaken& action) const {
  const TimelineEntry& entry = scenario_.timeline[action.entry];
  const std::string length = entry.length ? lasting(action.length) : "";
  const std::string where = place(entry, action.zone);
  std::string text;
  switch (entry.verb) {
    case Verb::kZoneOutage:
      return fmt::format("zone {} goes down{}", scenario_.cloud.zones[present(action.zone)],
                         length);
    case Verb::kStockOut:
      return fmt::format("{}stock{} runs out{}",
                         entry.where.market ? std::string(name_of(*entry.where.market)) + " " : "",
                         where, length);
    case Verb::kSpotReclaim:
      text = fmt::format("a reclaim hits {}{}{}", selection_of(entry.selection, "spot instance"),
                         where, length.empty() ? "" : ", with no stock" + length);
      break;
    case Verb::kFailInstances:
      text = fmt::format("a fault hits {}{}", selection_of(entry.selection, "instance"), where);
      break;
    case Verb::kNodeNotReady:
      text = fmt::format("a fault turns {}{} NotReady{}", selection_of(entry.selection, "node"),
                         where, length);
      break;
    case Verb::kOfferUpdate:
      text = std::get<ManagedUpdate>(entry.detail) == ManagedUpdate::kUpgrade
                 ? "an upgrade is offered"
                 : "a vulnerability fix is offered";
      break;
    case Verb::kStartRefresh:
      text = "a refresh is requested, " + refresh_terms(std::get<RefreshRequest>(entry.detail));
      break;
    default:
      text = fmt::format("the operator calls {} {}", name_of(entry.verb),
                         entry.arguments == "{}" ? "" : entry.arguments);
      if (text.ends_with(' ')) text.pop_back();
  }
  if (entry.when) text += fmt::format(", having seen {}", entry.when->text());
  return entry.group ? in_group(*entry.group, text) : text;
}

std::string Narrator::words(const ActionRefused& refused) const {
  return fmt::format("the service refuses {}: {}", name_of(scenario_.timeline[refused.entry].verb),
                     refused.refusal->reason);
}

std::string Narrator::words(const FaultEnded& ended) const {
  const TimelineEntry& entry = scenario_.timeline[ended.entry];
  if (entry.verb == Verb::kZoneOutage)
    return fmt::format("the outage of zone {} ends", scenario_.cloud.zones[present(ended.zone)]);
  return fmt::format("the shortage{} ends", place(entry, ended.zone));
}

std::string Narrator::words(const InstanceChanged& change) const {
  constexpr auto kBecomes =
      fleetsim::words("is launched", "waits for a scale-out hook", "enters service", "is protected",
                      "goes on standby", "serves nothing", "waits for a scale-in hook",
                      "is taken out", "is stopped", "is released");
  static_assert(kBecomes.size() == kCountOf<State>);
  const Profile& labels = profiles_[change.profile];
  std::string text =
      fmt::format("{} {}", instance(change.profile, change.name), kBecomes[index_of(change.to)]);
  const Image& image = scenario_.cloud.images[labels.image];
  if (change.to == State::kUnhealthy && is_starting(change.from) && image.broken_rate > 0)
    text += fmt::format(" (image {})", image.name);
  return text;
}

std::string Narrator::words(const SpotNoticed& notice) const {
  return fmt::format("{} is given notice: {}", instance(notice.profile, notice.name),
                     explain(notice.why));
}

std::string Narrator::words(const SpotReclaimed& reclaim) const {
  return instance(reclaim.profile, reclaim.name) + " is reclaimed";
}

std::string Narrator::words(const LaunchFailed& failed) const {
  const Profile& labels = profiles_[failed.profile];
  const std::string purpose = failed.reason == Reason::kScaleOut
                                  ? ""
                                  : fmt::format(" for {}", activity_name(failed.reason));
  return in_group(labels.group,
                  fmt::format("launches{} fail in zone {}: {}", purpose,
                              scenario_.cloud.zones[labels.zone], explain(failed.failure)));
}

std::string Narrator::words(const ActivityChanged& activity) const {
  return in_group(activity.group, explain(activity));
}

std::string Narrator::words(const RefreshChanged& change) const {
  const char* task = scenario_.groups[change.group].node_pool ? "rollout" : "refresh";
  if (change.status == RefreshStatus::kCheckpointPause) {
    return in_group(change.group,
                    fmt::format("the refresh pauses at its {}% checkpoint", change.checkpoint));
  }
  const std::string_view status =
      change.status == RefreshStatus::kInProgress ? "under way" : name_of(change.status);
  return in_group(change.group,
                  fmt::format("the {} is {}, at {}%", task, status, format_number(change.percent)));
}

std::string Narrator::words(const SizeSet& sizes) const {
  const std::string desired =
      sizes.desired ? fmt::format("desired capacity is {}, and ", *sizes.desired) : "";
  return in_group(sizes.group, fmt::format("{}the bounds are {} to {}", desired, sizes.min_size,
                                           sizes.max_size));
}

const std::string& Narrator::name_of_policy(const PolicyFired& fired) const {
  const GroupSpec& group = scenario_.groups[fired.group];
  switch (fired.kind) {
    case PolicyFired::Kind::kAlarm:
      return group.alarms[fired.index].name;
    case PolicyFired::Kind::kRule:
      return group.rules[static_cast<RuleId>(fired.index)].name;
    case PolicyFired::Kind::kCustom:
      return present(group.custom_policy).name;
    default:
      return group.scheduled_tasks[fired.index].name;
  }
}

std::string Narrator::words(const PolicyFired& fired) const {
  constexpr auto kPatterns = fleetsim::words(
      "alarm {0} fires at a reading of {1}", "rule {0} acts on a value of {1}",
      "scheduled task {0} runs", "scheduled task {0} is dropped, as its retry window has closed",
      "policy {0} asks for {1}");
  return in_group(fired.group, fmt::format(fmt::runtime(kPatterns[index_of(fired.kind)]),
                                           name_of_policy(fired), format_number(fired.value)));
}

std::string Narrator::words(const ClusterEvent& event) const {
  return cluster_words(scenario_, event);
}

std::string Narrator::words(const GaveUp& gave_up) const {
  return in_group(gave_up.group, "the service stops trying, after failing for too long");
}

}  // namespace fleetsim
