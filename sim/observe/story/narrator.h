#pragma once

#include <string>

#include "sim/model/spec/scenario_spec.h"
#include "sim/observe/story/load_history.h"
#include "sim/observe/story/moments.h"
#include "sim/observe/story/rejected_requests.h"

namespace fleetsim::observe {

/// One line of a story.
struct Sentence {
  Time at{};
  std::string text;
  /// Whether it tells of a request that the service rejected, which a verdict repeats.
  bool is_rejection = false;
};

/// Why a launch failed, or a removal found nothing to remove.
std::string explain(Failure failure, const ProviderWords& terms);

/// "a scale-out", "a refresh batch".
std::string_view activity_name(Reason kind);
/// Why an activity ran and, if it fell short, why it did.
std::string explain(const ActivityChanged& activity, const ProviderWords& terms);

/// Puts events into plain words.
class Narrator {
 public:
  Narrator(const ScenarioSpec& scenario, const Profiles& profiles)
      : scenario_(scenario), profiles_(profiles) {}

  Sentence tell(const Event& event) const;
  Sentence tell(const Moment& moment) const;
  Sentence tell(const RejectedRequest& request) const;
  /// Without an owner, these speak of all loads together.
  Sentence tell(const Spike& spike, std::optional<LoadOwner> owner) const;
  Sentence tell(const Overload& overload, std::optional<LoadOwner> owner) const;

  /// The name of the alarm, rule, task or policy.
  const std::string& name_of_policy(const PolicyFired& fired) const;

 private:
  std::string words(const ActionTaken& action) const;
  std::string words(const ActionRefused& refused) const;
  std::string words(const FaultEnded& ended) const;
  std::string words(const InstanceChanged& change) const;
  std::string words(const SpotNoticed& notice) const;
  std::string words(const SpotReclaimed& reclaim) const;
  std::string words(const InstanceCrashed& crash) const;
  std::string words(const JobsInterrupted& jobs) const;
  std::string words(const LaunchFailed& failed) const;
  std::string words(const ActivityChanged& activity) const;
  std::string words(const RefreshChanged& change) const;
  std::string words(const SizeSet& sizes) const;
  std::string words(const PolicyFired& fired) const;
  std::string words(const GaveUp& gave_up) const;
  std::string words(const ClusterEvent& event) const;

  std::string policy(const PolicyFired& fired) const;
  std::string decision(const PolicyFired& fired, const Moment& moment) const;
  std::string in_group(std::optional<GroupId> group, const std::string& text) const;
  std::string of_load(std::optional<LoadOwner> owner, const std::string& text) const;
  std::string instance(ProfileId profile, InstanceName name) const;

  const ScenarioSpec& scenario_;
  const Profiles& profiles_;
};

}  // namespace fleetsim::observe
