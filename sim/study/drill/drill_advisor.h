#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/check.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::study {

class FixAdvisor;
struct FixCandidate;
struct FixTarget;

/// The phrases of a drill's report that depend on the service.
struct DrillWords {
  /// The status of a group that is switched off. It follows "it is".
  std::string_view disabled;
  /// What to do about a group that cannot launch anything.
  std::string_view launch_advice;
  /// Which groups the service refreshes. It follows "the service would refuse:".
  std::string_view refresh_condition;
  /// The field of `start_refresh` that names a new image for the active configuration.
  std::string_view refresh_image_field;
  /// What sets `worst_moment_near` apart, if anything does. It follows a time.
  std::string_view worst_moment;
  /// The note on a refresh that succeeds although it leaves old instances in service, if it gets
  /// one.
  std::string_view partial_success;
};

/// What the drills need to know of a provider's node pools.
class PoolDrillAdvisor {
 public:
  virtual ~PoolDrillAdvisor() = default;

  /// The update that brings another image to every node of a pool.
  virtual GroupChange image_rollout(const GroupSpec& pool, ImageId image) const = 0;
  /// Whether a rollout of the pool waits for an operator between its batches.
  virtual bool rollout_pauses(const GroupSpec& pool) const = 0;
  /// The fixes that make a rollout take fewer nodes at once or, against a broken image, stop early.
  virtual std::vector<FixCandidate> slow_rollout(const FixTarget& target,
                                                 bool is_image_broken) const = 0;
};

/// What the drills need to know of a provider's service.
class DrillAdvisor {
 public:
  virtual ~DrillAdvisor() = default;

  virtual const DrillWords& words() const = 0;
  virtual const FixAdvisor& fixes() const = 0;
  /// Null if it has no node pools.
  virtual const PoolDrillAdvisor* pools() const = 0;

  /// The moment near `peak` at which a lost instance goes unnoticed for longest.
  virtual Time worst_moment_near(const ScenarioSpec&, Time peak) const { return peak; }

  /// A refresh of whatever the group runs to another image. It has the pace of `own`, the
  /// scenario's own refresh, or the service's defaults if that is null.
  virtual RefreshRequest image_refresh(const GroupSpec& group, ImageId image,
                                       const RefreshRequest* own) const = 0;
  /// Whether a scenario's `start_refresh` of this group may name a new image.
  virtual bool takes_image_refresh(const GroupSpec& group) const = 0;
  /// Where `own` is a refresh that an update of the group sets off, the update that releases the
  /// image. What that update launches from is added to the scenario.
  virtual std::optional<GroupChange> release_by_update(ScenarioSpec&, GroupId, ImageId,
                                                       const RefreshRequest& /*own*/) const {
    return std::nullopt;
  }
  /// Gives the settings whatever else a refresh's target holds, beyond its template and types.
  virtual void adopt_rest_of_target(GroupSettings&, const RefreshRequest&) const {}

  /// A time by which the service has ended any refresh, by failing it if need be.
  virtual Duration refresh_time_max() const = 0;
  /// How long a refresh to a bad image is followed beyond the drill's run, on top of its pauses.
  /// `own` is as for `image_refresh`.
  virtual Duration time_for_bad_refresh(const RefreshRequest* /*own*/) const { return {}; }
  /// Whether the real service would refuse to refresh the group, which makes the drill a what-if.
  virtual bool refuses_refresh(const GroupSpec& group) const = 0;
  /// Whether the warning says no more than that, so that the what-if mark can take its place.
  virtual bool is_about_refused_refresh(WarningCode code) const = 0;

  /// Whether a group that has a share of spot on either side of a plan buys another share on the
  /// other. The flags say whether each side launches from a spot configuration.
  virtual bool differ_in_spot_share(const GroupSettings& one, bool one_is_spot,
                                    const GroupSettings& other, bool other_is_spot) const = 0;
  /// How to change these arguments without replacing the group, as a phrase that "or add the new
  /// group" can follow. Empty if there is no such way.
  virtual std::string_view way_to_change_in_place(std::string_view arguments) const = 0;
};

inline const DrillAdvisor& drill_advisor_of(const ScenarioSpec& scenario) {
  return present(scenario.provider).drill_advisor;
}

}  // namespace fleetsim::study
