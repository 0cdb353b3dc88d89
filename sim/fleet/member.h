#pragma once

#include <functional>
#include <vector>

#include "sim/cloud/machine.h"

namespace fleetsim::fleet {

enum class MemberId : std::uint64_t {};
enum class CohortId : std::uint32_t {};
enum class LaunchSourceId : std::uint32_t {};
enum class ActivityId : std::uint64_t {};

/// What is true of an instance, whatever the service believes.
enum class Health : std::uint8_t { kHealthy, kBroken, kDead, kReclaimed };
/// A broken instance runs but fails its requests. A dead or reclaimed one does not run.
constexpr bool is_dead(Health health) {
  return is_any_of(health, Health::kDead, Health::kReclaimed);
}

/// A member's part in a replacement. A pair counts as one instance, so neither half is regular.
enum class Role : std::uint8_t { kRegular, kIncoming, kOutgoing };

/// Where a removal ends.
enum class Exit : std::uint8_t { kRelease, kStop, kDetach, kWarmPool };

/// Which of a batch's replacements have changed, by their places in it.
struct BatchChanges {
  void add(std::uint32_t place) {
    places.push_back(place);
    if (listener) listener();
  }

  std::vector<std::uint32_t> places;
  /// It is called in the middle of a change, so it may only take note.
  std::function<void()> listener;
};

/// An instance as its group sees it.
struct Member {
  InstanceName name{};
  /// From 1, in the order of launching.
  int ordinal = 0;
  CohortId cohort{};
  State state = State::kTerminated;
  Health health = Health::kHealthy;
  Role role = Role::kRegular;
  Reason reason = Reason::kInitial;  // Why it is coming or going.
  Exit exit = Exit::kRelease;
  bool warming = false;
  /// It gets no work although its machine is sound, like a node that is not Ready.
  bool offline = false;
  /// It is in service, but its application has yet to start.
  bool initializing = false;
  bool under_notice = false;
  /// It runs a job, and has asked not to be picked for removal until that ends.
  bool busy = false;
  /// What its scale-in hooks will decide.
  bool is_sent_back = false;
  /// Which of the fleet's sums hold it. Only `Fleet` reads this.
  std::uint16_t counted_in = 0;
  /// How often hooks have held it, so that each wait draws new random times.
  int hook_rounds = 0;
  cloud::MachineId machine{};
  ActivityId activity{};  // The one that waits for it to settle.
  EventId last_event = kNoEvent;
  Time joined{};
  Duration warmup{};
  RandomKey random_key;
  /// For a replacement, where `Fleet` reports its changes.
  BatchChanges* batch_changes = nullptr;
  std::uint32_t place_in_batch = 0;

  // Neighbours among the cohort's InService members, in order of joining.
  MemberId older{};
  MemberId newer{};

  /// The state that metrics and the log show.
  State true_state() const {
    if ((health != Health::kHealthy || offline) && is_stable(state)) return State::kUnhealthy;
    return initializing && is_serving(state) ? State::kInitializing : state;
  }
  /// Whether the service may pick it for a scale-in or a replacement.
  bool is_candidate() const {
    return state == State::kInService && role == Role::kRegular && !busy;
  }
};

/// Members that no policy tells apart except by age. Policies choose among these few, so that no
/// decision has to walk the fleet.
struct Cohort {
  Profile labels;
  LaunchSourceId source{};
  bool attached = false;

  ProfileId profile{};
  CapacityPoolId pool{};
  double vcpus = 0;
  int committed = 0;
  /// In service, protected or not, and no part of a replacement.
  int settled = 0;
  int candidates = 0;
  MemberId oldest{};
  MemberId newest{};
};

}  // namespace fleetsim::fleet
