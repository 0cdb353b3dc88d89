#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/base/patch.h"
#include "sim/model/kube/node_pool_spec.h"
#include "sim/model/spec/cloud_spec.h"
#include "sim/model/spec/expression.h"
#include "sim/model/spec/group_settings.h"

namespace fleetsim {

enum class Verb : std::uint8_t {
  kZoneOutage,
  kStockOut,
  kSpotReclaim,
  kFailInstances,
  kSet,
  kExecuteRule,
  kRebalance,
  kStartRefresh,
  kSuspendRefresh,
  kResumeRefresh,
  kCancelRefresh,
  kRollbackRefresh,
  kSuspendProcess,
  kResumeProcess,
  kProtect,
  kUnprotect,
  kEnterStandby,
  kExitStandby,
  kAttach,
  kDetach,
  kRemove,
  kEnable,
  kDisable,
  kUpdateNodePool,
  kOfferUpdate,
  kNodeNotReady,
};
constexpr auto names(Verb) {
  return words("zone_outage", "stock_out", "spot_reclaim", "fail_instances", "set", "execute_rule",
               "rebalance", "start_refresh", "suspend_refresh", "resume_refresh", "cancel_refresh",
               "rollback_refresh", "suspend_process", "resume_process", "protect", "unprotect",
               "enter_standby", "exit_standby", "attach", "detach", "remove", "enable", "disable",
               "update_node_pool", "offer_update", "node_not_ready");
}
/// Faults come from the outside world; the other verbs are requests to one group.
constexpr bool is_fault(Verb verb) { return verb <= Verb::kFailInstances; }

constexpr bool is_for_node_pool(Verb verb) { return verb >= Verb::kUpdateNodePool; }

/// How many instances an action takes, or which.
struct Selection {
  int count = 0;
  std::optional<double> percent;
  std::vector<InstanceName> names;
  /// For the drill's reclaim: spot instances go even within their protected hour.
  bool ignores_protection = false;

  /// A percentage rounds to the nearest instance, but never to none.
  int count_among(std::size_t available) const {
    if (!names.empty()) return static_cast<int>(names.size());
    if (!percent) return count;
    const double exact = static_cast<double>(available) * *percent / 100;
    return exact > 0 ? std::max(1, static_cast<int>(std::lround(exact))) : 0;
  }
};

struct GroupChange {
  Patch<GroupSettings> settings;
  std::vector<std::pair<ConfigurationId, Patch<Configuration>>> configurations;
  Patch<NodePoolSettings> node_pool;
  /// It came through ACK, which may start a rollout, and not straight to the group.
  bool is_pool_update = false;
};

enum class ManagedUpdate : std::uint8_t { kUpgrade, kVulnerabilityFix };
constexpr auto names(ManagedUpdate) { return words("upgrade", "vulnerability_fix"); }

struct NodeFault {
  /// The mildest thing that mends it.
  enum class Cure : std::uint8_t { kRestart, kReboot, kNothing };

  Cure cure = Cure::kRestart;
  bool is_runtime = false;
};
constexpr auto names(NodeFault::Cure) { return words("restart", "reboot", "nothing"); }

struct RuleRequest {
  RuleId rule{};
  double breach = 0;  // The metric less the threshold, for a step rule.
};

struct RefreshRequest {
  enum class Target : std::uint8_t { kActive, kConfiguration, kImage, kTemplate, kContainers };

  Target target = Target::kActive;
  ConfigurationId configuration{};
  std::optional<ImageId> image;
  TemplateId launch_template{};
  TemplateVersion version;
  std::vector<TypeChoice> overrides;

  int min_healthy_percent = 0;
  int max_healthy_percent = 0;
  bool skip_matching = true;
  std::vector<int> checkpoints;
  Duration pause{};
};

struct TimelineEntry {
  enum class ZoneChoice : std::uint8_t { kGiven, kRandom, kEach };

  std::string name;
  std::string path;
  /// The action's own fields as a JSON object, which the event log repeats.
  std::string arguments;
  /// For an action that changes settings, each as its path and its new value in words.
  std::vector<std::pair<std::string, std::string>> changes;
  /// The key of the entry's random stream. It survives adding other entries and varying this one.
  std::string random_stream;

  std::optional<Time> at;
  std::optional<RandomTime> every;
  Time until = kNever;
  std::optional<Expression> when;
  RandomTime after;
  bool may_fail = false;

  Verb verb = Verb::kZoneOutage;
  std::optional<GroupId> group;
  CapacityPoolFilter where;
  ZoneChoice zone_choice = ZoneChoice::kGiven;
  /// How long an outage or a shortage lasts.
  std::optional<RandomTime> length;
  Selection selection;
  bool decrease_desired = true;
  bool run_hooks = false;
  std::variant<std::monostate, GroupChange, RuleRequest, RefreshRequest, Process, ManagedUpdate,
               NodeFault>
      detail;
};

}  // namespace fleetsim
