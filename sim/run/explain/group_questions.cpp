// What did not happen leaves no event, so these answers come from the group's state. They test
// what the controller tests, in the same order.
#include "sim/run/explain/group_questions.h"

#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/fleet/replacement/batch_plan.h"
#include "sim/providers/alibaba/controller/ceiling.h"
#include "sim/providers/alibaba/controller/replacement/rebalance_plan.h"
#include "sim/run/explain/citations.h"

namespace fleetsim {
namespace {

/// "1 instance is", "2 instances are".
std::string instances_are(std::ptrdiff_t count) {
  return count_of(count, "instance") + (count == 1 ? " is" : " are");
}

class Examination {
 public:
  explicit Examination(const GroupSnapshot& exhibit)
      : group_(exhibit.group),
        settings_(group_.settings),
        recent_(exhibit.recent),
        demand_(exhibit.demand),
        scenario_(group_.world.scenario),
        members_(group_.fleet.oldest_first()),
        serving_(scenario_.cloud.zones.size()) {
    for (const MemberId member : members_) {
      if (!is_serving(group_.fleet[member].true_state())) continue;
      serving_[group_.fleet.cohort_of(member).labels.zone] += group_.fleet.weight_of(member);
      capacity_ += group_.fleet.weight_of(member);
    }
  }

  Query standing() {
    ask(fmt::format("How does {} stand", group_.spec.name));
    say(fmt::format("it has a capacity of {} in service, and wants {}{}", capacity_,
                    settings_.desired ? "" : "at least ", target()),
        cite().sizes());
    say(fmt::format("by zone, that is {}", zone_counts()), cite().zone_policy());
    if (group_.spec.load) {
      say(fmt::format("demand is {} requests a second, and it can serve {}", format_number(demand_),
                      format_number(throughput())),
          cite());
    }
    if (const RefreshChanged* change = refresh(); change != nullptr && !is_open(change->status)) {
      say(fmt::format("its refresh ended at {} as {}", format_duration(recent_.refresh->at),
                      name_of(change->status)),
          cite());
    }
    trace(recent_.change);
    return std::move(queries_.back());
  }

  std::vector<Query> holdups(Topics topics) {
    if (capacity_ < target()) why_short();
    if (topics.load && group_.spec.load && order_of(demand_, throughput()) > 0) why_overloaded();
    if (topics.refresh && recent_.refresh_request != nullptr) why_refresh_waits(present(refresh()));
    if (topics.zones && skew() >= 2) why_uneven();
    return std::move(queries_);
  }

 private:
  // ---- Writing

  Cite cite() const { return {group_, recent_}; }
  void ask(const std::string& question) {
    queries_.push_back(Query::about(question, group_.now()));
  }
  void say(std::string text, Cite settings) {
    queries_.back().say(std::move(text), settings.done());
  }
  void trace(EventId effect) { queries_.back().effects.push_back(effect); }
  bool is_answered() const { return !queries_.back().account.reasons.empty(); }

  // ---- Reading

  int target() const { return settings_.desired.value_or(settings_.min_size); }
  double throughput() const {
    const Tally& tally = group_.fleet.tally();
    const LoadSpec& load = present(group_.spec.load);
    return settings_.takes_traffic()
               ? tally.serving_vcpus * load.per_vcpu + tally.serving_instances * load.per_instance
               : 0;
  }
  const RefreshChanged* refresh() const {
    return recent_.refresh ? &std::get<RefreshChanged>(recent_.refresh->body) : nullptr;
  }
  int skew() const {
    int emptiest = kUnlimited;
    for (const ZoneId zone : group_.zones) emptiest = std::min(emptiest, serving_[zone]);
    return std::ranges::max(serving_) - emptiest;
  }
  std::string zone_counts() const {
    std::string text;
    for (const ZoneId zone : serving_.ids()) {
      if (serving_[zone] == 0 && (group_.zone_set & zone_bit(zone)) == 0) continue;
      text += fmt::format("{}{} in {}", text.empty() ? "" : ", ", serving_[zone],
                          scenario_.cloud.zones[zone]);
    }
    return text;
  }
  std::string next_tick(Assumption period) const {
    return format_duration(round_up(group_.now() + Duration{1}, group_.assume.peek(period)));
  }

  using Filter = std::function<bool(const Member&)>;
  /// If any members fit, says "N instances are `what`" and traces the newest.
  bool count(const Filter& fits, std::string_view what, const Cite& settings) {
    std::ptrdiff_t found = 0;
    EventId latest = kNoEvent;
    for (const MemberId id : members_) {
      if (!fits(group_.fleet[id])) continue;
      ++found;
      latest = std::max(latest, group_.fleet[id].last_event);
    }
    if (found == 0) return false;
    say(fmt::format("{} {}", instances_are(found), what), settings);
    trace(latest);
    return true;
  }

  // ---- Reasons that several questions share

  void count_starting(std::optional<Reason> purpose) {
    const auto in = [purpose](State state) -> Filter {
      return [=](const Member& member) {
        return member.state == state && purpose.value_or(member.reason) == member.reason;
      };
    };
    const auto newest = std::find_if(members_.rbegin(), members_.rend(), [&](MemberId id) {
      return in(State::kPending)(group_.fleet[id]);
    });
    if (newest != members_.rend()) {
      count(in(State::kPending), "still starting",
            cite().boot(group_.fleet.cohort_of(*newest).labels.image));
    }
    count(in(State::kPendingWait), "held by a scale-out hook", cite().hooks(Transition::kScaleOut));
  }

  /// Says which launches keep failing; false if none do.
  bool name_failures(Reason purpose) {
    const Duration retry =
        group_.assume.peek(purpose == Reason::kRebalance ? Assumption::kAutoRebalanceInterval
                                                         : Assumption::kCheckInterval) +
        group_.assume.peek(Assumption::kRetryBackoff);
    const bool is_retrying = std::ranges::any_of(members_, [&](MemberId id) {
      return is_starting(group_.fleet[id].state) && group_.fleet[id].reason == purpose;
    });
    bool any = false;
    for (const auto& [key, event] : recent_.failed_launches) {
      const auto& failed = std::get<LaunchFailed>(event.body);
      // These show only after a boot, so the last one may be a whole boot ago.
      const bool shows_late = failed.failure == Failure::kImage || failed.failure == Failure::kHook;
      if (key.second != purpose || failed.failure == Failure::kLost ||
          (group_.now() - event.at >= retry && !(shows_late && is_retrying))) {
        continue;
      }
      say(fmt::format(
              "{}launches fail in zone {}, last at {}: {}",
              purpose == Reason::kScaleOut ? "" : fmt::format("the {}'s ", name_of(purpose)),
              scenario_.cloud.zones[key.first], format_duration(event.at), explain(failed.failure)),
          cite().failure(group_.world.journal.profiles()[failed.profile], failed.failure));
      if (!std::exchange(any, true)) trace(event.id);
    }
    return any;
  }

  /// Says why the service does nothing by itself, if that is so.
  bool is_halted(std::initializer_list<Process> needed) {
    const auto* const suspended =
        std::ranges::find_if(needed, [&](Process each) { return group_.is_suspended(each); });
    if (!group_.enabled) {
      say(group_.active_source ? "the group is disabled" : "the group has nothing to launch from",
          cite());
    } else if (suspended != needed.end()) {
      say(fmt::format("the {} process is suspended", name_of(*suspended)), cite().suspension());
    } else {
      return false;
    }
    trace(recent_.suspension);
    return true;
  }

  void name_ceiling() {
    say(fmt::format("the open refresh lets at most {} exist, so other launches wait for room",
                    Ceiling(group_).limit()),
        cite().refresh_bounds().assumed(Assumption::kCeilingCapsGroup));
  }

  bool has_given_up() {
    if (!group_.gave_up) return false;
    say("the service has stopped trying, after failing for too long",
        cite().assumed(Assumption::kSystemSuspendAfter));
    trace(recent_.gave_up);
    return true;
  }

  // ---- The questions

  void why_short() {
    ask(fmt::format("Why is {} short by {}", group_.spec.name, target() - capacity_));
    count_unhealthy();
    count([](const Member& member) { return member.offline && is_stable(member.state); },
          "not Ready, although the machine runs", cite());
    count([](const Member& member) { return member.state == State::kStandby; },
          "on standby, and still counted as capacity", cite());
    if (const int missing = target() - group_.fleet.committed_size(); missing > 0)
      why_not_launched(missing);
    count_starting(std::nullopt);
    if (const RefreshChanged* change = refresh(); change != nullptr && is_open(change->status)) {
      if (group_.fleet.tally().in_service < target() && group_.fleet.reserved() > 0) {
        say("the refresh may take instances out before their replacements serve",
            cite().refresh_bounds().assumed(Assumption::kBatchMode));
        name_failures(Reason::kRefresh);
      }
    }
    if (is_answered()) return;
    say("an instance has left, and its replacement has not been launched", cite());
    trace(recent_.loss);
  }

  void count_unhealthy() {
    const UnhealthyMembers ailing(group_);
    const auto unhealthy = [&](State state, bool is_seen) -> Filter {
      return [&ailing, state, is_seen](const Member& member) {
        return member.state == state && member.health != Health::kHealthy &&
               (ailing.visible_from(member) != kNever) == is_seen;
      };
    };
    count(unhealthy(State::kInService, false),
          "serving nothing, which the health check cannot see, so no replacement comes",
          cite().health_check());
    count(
        [](const Member& member) {
          return member.state == State::kProtected && member.health != Health::kHealthy;
        },
        "serving nothing but protected, so no replacement comes", cite());
    const bool is_off = !group_.enabled || group_.gave_up ||
                        group_.is_suspended(Process::kHealthCheck) ||
                        (group_.is_suspended(Process::kScaleIn) &&
                         group_.assume.flag(Assumption::kScaleInBlocksHealth));
    const Filter seen = unhealthy(State::kInService, true);
    if (is_off) {
      if (count(seen, "serving nothing, and the health check is not running", cite().suspension()))
        trace(recent_.suspension);
    } else if (!group_.admits(Overlap::kParallel)) {
      count(seen, "serving nothing, and the health check must wait for another activity", cite());
    } else {
      count(seen, "serving nothing, and not yet removed by the health check",
            cite()
                .health_check()
                .assumed(Assumption::kCheckInterval)
                .assumed(Assumption::kHealthGrace));
    }
  }

  void why_not_launched(int missing) {
    say(fmt::format("a capacity of {} has yet to be launched", missing), cite().sizes());
    if (is_halted({Process::kScaleOut}) || has_given_up()) return;
    if (name_failures(Reason::kScaleOut)) {
      if (settings_.is_balanced_only() && group_.zones.size() > 1)
        say("the group keeps its zones even, so it launches nowhere else instead",
            cite().add("balance_mode", name_of(settings_.balance_mode)));
      return;
    }
    if (!group_.admits(Overlap::kParallel)) {
      say("another activity is running, and a scale-out must wait for its end", cite());
    } else if (Ceiling(group_).limit_scale_out(missing) <= 0) {
      name_ceiling();
    } else {
      say("the next check is at " + next_tick(Assumption::kCheckInterval),
          cite().assumed(Assumption::kCheckInterval).assumed(Assumption::kRetryBackoff));
    }
    trace(group_.gap_cause);
  }

  void why_overloaded() {
    ask(fmt::format("Why does {} drop requests", group_.spec.name));
    say(fmt::format("demand is {} requests a second, and what is in service can take {}",
                    format_number(demand_), format_number(throughput())),
        cite());
    if (!settings_.takes_traffic()) say("every load balancer gives the group weight 0", cite());
    if (capacity_ < target()) say(fmt::format("it is short by {}", target() - capacity_), cite());
    const GroupSpec& spec = group_.spec;
    const bool tracks = std::ranges::any_of(
        spec.rules, [](const Rule& rule) { return rule.type >= RuleType::kTargetTracking; });
    if (group_.capacity() >= settings_.max_size) {
      say("it may grow no further", cite().number("max_size", settings_.max_size));
    } else if (spec.alarms.empty() && !tracks && !spec.custom_policy) {
      say("no alarm or tracking rule makes it follow the load", cite().sizes());
    } else if (!is_halted({Process::kAlarmNotification, Process::kScaleOut})) {
      why_policy_waits();
    }
  }

  bool was_just_turned_away() const {
    constexpr Duration kJust = 5 * kMinute;
    const std::optional<Event>& last = recent_.rejection;
    return last && last->id > recent_.resize && last->at + kJust >= group_.now() &&
           std::get<ActivityChanged>(last->body).kind == Reason::kScaleOut;
  }

  void why_policy_waits() {
    if (group_.fleet.tally().starting > 0) {
      count_starting(std::nullopt);
    } else if (group_.activities.is_cooling_down()) {
      say("it is cooling down after its last activity", cite().refusal(&refusal::kCooldown));
      if (recent_.rejection) trace(recent_.rejection->id);
    } else if (group_.fleet.tally().warming > 0) {
      say("new instances are warming up, and a rule counts them as help on its way", cite());
      trace(recent_.resize);
    } else if (was_just_turned_away()) {
      say("a policy has asked for more, and was rejected", cite());
      trace(present(recent_.rejection).id);
    } else {
      Cite settings = cite();
      for (const Alarm& alarm : group_.spec.alarms)
        settings.number(fmt::format("alarms.{}.evaluation_count", alarm.name),
                        alarm.evaluation_count);
      for (const Rule& rule : group_.spec.rules) {
        if (rule.type == RuleType::kTargetTracking)
          settings.number(fmt::format("rules.{}.scale_out_evaluation_count", rule.name),
                          rule.scale_out_count);
      }
      say("no policy has asked for more yet", settings.assumed(Assumption::kMetricDelay));
    }
  }

  void why_refresh_waits(const RefreshChanged& change) {
    const Event& event = present(recent_.refresh);
    if (change.status == RefreshStatus::kFailed ||
        change.status == RefreshStatus::kRollbackFailed) {
      ask(fmt::format("Why has the refresh of {} failed", group_.spec.name));
      say(fmt::format("it ran out of time at {}", format_duration(event.at)),
          cite().assumed(Assumption::kStallTimeout).assumed(Assumption::kMaxDuration));
      for (const auto& [key, failure] : recent_.failed_launches) {
        if (key.second == Reason::kRefresh && queries_.back().effects.empty()) trace(failure.id);
      }
      trace(event.id);
    }
    if (!is_open(change.status)) return;
    ask(fmt::format("Why is the refresh of {} waiting", group_.spec.name));
    const auto& request = std::get<RefreshRequest>(present(recent_.refresh_request).detail);
    if (change.status == RefreshStatus::kCheckpointPause) {
      say(fmt::format("it pauses at its {}% checkpoint until {}", change.checkpoint,
                      format_duration(event.at + request.pause)),
          cite().checkpoints());
    } else if (change.status == RefreshStatus::kPaused) {
      say("it is suspended until a `resume_refresh`", cite());
    } else {
      why_batch_waits(request, event.at);
    }
    trace(event.id);
  }

  void why_batch_waits(const RefreshRequest& request, Time last_report) {
    name_failures(Reason::kRefresh);
    count_starting(Reason::kRefresh);
    const auto leaving = [](State state) -> Filter {
      return [state](const Member& member) {
        return member.state == state && member.reason == Reason::kRefresh;
      };
    };
    count(leaving(State::kRemovingWait), "held by a scale-in hook",
          cite().hooks(Transition::kScaleIn));
    count(leaving(State::kRemoving), "still being removed", cite().removal());
    count(
        [](const Member& member) {
          return member.role == Role::kIncoming && member.true_state() == State::kUnhealthy;
        },
        "new but serving nothing", cite().health_check().assumed(Assumption::kRefreshReady));
    if (is_halted({Process::kScaleOut, Process::kScaleIn})) return;
    const HealthyBounds bounds =
        healthy_bounds(group_.capacity(), request.min_healthy_percent, request.max_healthy_percent);
    if (is_answered()) {
      say("the next batch waits for this one", cite().assumed(Assumption::kStallTimeout));
    } else if (group_.now() < last_report + group_.assume.peek(Assumption::kBatchGap)) {
      say("it rests between two batches", cite().assumed(Assumption::kBatchGap));
    } else {
      say(fmt::format("it has no room for a batch: {} must serve and {} do; {} may exist and {} "
                      "do, or are yet to be launched",
                      bounds.floor, capacity_, Ceiling(group_).limit(),
                      Ceiling(group_).count_when_filled()),
          cite().refresh_bounds());
      count_starting(std::nullopt);
    }
  }

  void why_uneven() {
    ask(fmt::format("Why is {} not rebalanced", group_.spec.name));
    say("in service are " + zone_counts(), cite());
    const Tally& tally = group_.fleet.tally();
    const bool is_under_way = std::ranges::any_of(members_, [&](MemberId id) {
      const Member& member = group_.fleet[id];
      return member.reason == Reason::kRebalance && !is_stable(member.state);
    });
    if (!settings_.is_balanced()) {
      say("its policy does not aim at even zones", cite().zone_policy());
    } else if (is_under_way) {
      say("a rebalance is under way", cite());
      count_starting(Reason::kRebalance);
    } else if (!settings_.auto_rebalance) {
      say("only new launches and removals are balanced; running instances move on a `rebalance`",
          cite().flag("auto_rebalance", false));
    } else if (!settings_.is_balanced_only()) {
      say("`auto_rebalance` works only with BalancedOnly", cite().zone_policy());
    } else if (is_halted({Process::kScaleOut, Process::kScaleIn}) || has_given_up()) {
      return;
    } else if (tally.created() + tally.attached < target()) {
      say("the group is short, and a rebalance waits until it is whole", cite().sizes());
    } else if (!group_.admits(Overlap::kExclusive)) {
      say("another activity is running, and a rebalance runs alone", cite());
    } else if (!plan_move(group_, tally.by_zone)) {
      say("by the service's count, which includes what is starting or unhealthy, no zone with an "
          "instance that may be moved is far enough ahead",
          cite().rebalancing());
    } else if (!Ceiling(group_).admits_replacement()) {
      name_ceiling();
    } else if (tally.total >= highest_total(settings_.max_size)) {
      say("there is no room for the extra instances",
          cite().number("max_size", settings_.max_size));
    } else if (!name_failures(Reason::kRebalance)) {
      say("the service next looks at " + next_tick(Assumption::kAutoRebalanceInterval),
          cite().assumed(Assumption::kAutoRebalanceInterval));
    }
    if (queries_.back().effects.empty() && capacity_ >= target()) trace(recent_.change);
  }

  const GroupState& group_;
  const GroupSettings& settings_;
  const RecentEvents& recent_;
  double demand_;
  const ScenarioSpec& scenario_;
  std::vector<MemberId> members_;
  Table<ZoneId, int> serving_;
  int capacity_ = 0;
  std::vector<Query> queries_;
};

}  // namespace

Query standing_of(const GroupSnapshot& exhibit) { return Examination(exhibit).standing(); }

std::vector<Query> holdups_of(const GroupSnapshot& exhibit, Topics topics) {
  return Examination(exhibit).holdups(topics);
}

}  // namespace fleetsim
