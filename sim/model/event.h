#pragma once

#include <optional>
#include <variant>

#include "sim/base/time.h"
#include "sim/model/kube/cluster_event.h"
#include "sim/model/refusal.h"
#include "sim/model/states.h"

namespace fleetsim::inline model {

/// Events count from 1; 0 stands for the outside world.
enum class EventId : std::uint64_t {};
inline constexpr EventId kNoEvent{};

/// The labels that alike instances share. Events carry one small id in their place.
struct Profile {
  GroupId group{};
  ZoneId zone{};
  TypeId type{};
  Market market{};
  ConfigurationId configuration{};
  ImageId image{};
  bool refreshed = false;
  int weight = 1;
  bool operator==(const Profile&) const = default;
};
enum class ProfileId : std::uint32_t {};
using Profiles = Table<ProfileId, Profile>;

/// A timeline entry has been played, with the zone and the length that were drawn for it.
struct ActionTaken {
  EntryId entry;
  std::optional<ZoneId> zone;
  Duration length;
};

struct ActionRefused {
  EntryId entry;
  Refusal refusal;
};

struct FaultEnded {
  EntryId entry;
  std::optional<ZoneId> zone;
};

/// A new instance comes from `State::kTerminated`.
struct InstanceChanged {
  ProfileId profile;
  InstanceName name;
  State from;
  State to;
  Reason reason;
};

enum class ReclaimCause : std::uint8_t { kPrice, kStock, kLifetime, kAction };
constexpr auto names(ReclaimCause) { return words("price", "stock", "lifetime", "action"); }

struct SpotNoticed {
  ProfileId profile;
  InstanceName name;
  ReclaimCause why;
};

struct SpotReclaimed {
  ProfileId profile;
  InstanceName name;
};

/// Its image's `crash_after` has run out.
struct InstanceCrashed {
  ProfileId profile;
  InstanceName name;
};

/// An instance has gone while it ran these jobs.
struct JobsInterrupted {
  GroupId group;
  ProfileId profile;
  InstanceName name;
  int count;
  Duration lost_work;
};

struct LaunchFailed {
  ProfileId profile;
  int count;
  Reason reason;
  Failure failure;
};

struct ActivityChanged {
  GroupId group;
  Reason kind;
  ActivityStatus status;
  Failure failure = Failure::kNone;
  int done = 0;
  int failed = 0;
  std::optional<Refusal> refusal;
};

struct RefreshChanged {
  GroupId group;
  RefreshStatus status;
  int checkpoint;  // The percentage that it pauses at, or 0.
  double percent;
};

struct SizeSet {
  GroupId group;
  int min_size;
  int max_size;
  std::optional<int> desired;
};

/// Something that scales the group by itself has asked to.
struct PolicyFired {
  enum class Kind : std::uint8_t { kAlarm, kRule, kTask, kTaskDropped, kCustom };
  GroupId group;
  Kind kind;
  /// Among the group's alarms, rules or tasks.
  std::uint32_t index;
  /// The metric that it saw; for a forecast or a custom policy, the capacity that it wants.
  double value;
};

/// The service has stopped trying after too long a run of failures.
struct GaveUp {
  GroupId group;
};

/// Most events are steps in an instance's ordinary life, which a story leaves out.
constexpr bool is_routine(const auto&) { return false; }
constexpr bool is_routine(const InstanceChanged& change) {
  return change.to != State::kUnhealthy || change.reason == Reason::kReclaim;
}
constexpr bool is_routine(const ClusterEvent& event) {
  return event.kind == ClusterEvent::Kind::kReplicas;
}
constexpr bool is_routine(const ActivityChanged& activity) {
  return activity.status == ActivityStatus::kInProgress;
}

/// A story tells a random reclaim by its notice, so the reclaim itself is routine too.
constexpr bool is_routine(const auto& body, bool) { return is_routine(body); }
constexpr bool is_routine(const SpotReclaimed&, bool follows_random_reclaim) {
  return follows_random_reclaim;
}

using EventBody =
    std::variant<ActionTaken, ActionRefused, FaultEnded, InstanceChanged, SpotNoticed,
                 SpotReclaimed, LaunchFailed, ActivityChanged, RefreshChanged, SizeSet, PolicyFired,
                 GaveUp, ClusterEvent, InstanceCrashed, JobsInterrupted>;

struct Event {
  EventId id;
  Time at;
  EventId cause;
  /// For a failure, the fault that stood in the way.
  EventId obstacle;
  EventBody body;
  /// It is the notice of a spot instance whose lifetime ran out, or its causes lead back to one.
  bool follows_random_reclaim = false;
};

/// Lets `std::visit` take one lambda for each kind of event.
template <class... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <class... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

}  // namespace fleetsim::inline model
