#pragma once

#include "sim/fleet/controller.h"
#include "sim/observe/story/rejected_requests.h"
#include "sim/run/explain/explanation.h"

namespace fleetsim::run {

/// A matter that an explanation mentions, and that some of a group's settings decide.
enum class SettingsTopic : std::uint8_t {
  kSizes,
  kZonePolicy,
  kStrictBalance,
  kSuspendedProcesses,
  kLaunchHooks,
  kRemovalHooks,
  kRemovalTime,
  kHealthCheck,
  kHealthCheckTiming,
  /// Whether a refresh takes instances out before their replacements serve.
  kRefreshDip,
  /// When a refresh takes a replacement to be ready.
  kRefreshReadiness,
  kRefreshTimeLimits,
  kWarmPool,
  /// How long an instance takes from the warm pool into service.
  kWarmStart,
};

/// Names the settings behind what `explain` says, as the provider's scenarios spell them, and with
/// the values that they have at that moment. Each controller is one that the provider has made.
class CitationRules {
 public:
  virtual ~CitationRules() = default;

  virtual Citations of_topic(const fleet::GroupController& controller,
                             SettingsTopic topic) const = 0;
  virtual Citations of_wait(const fleet::GroupController& controller, fleet::Awaited awaited,
                            const fleet::Wait& wait) const = 0;
  /// For an event of the controller's group.
  virtual Citations of_event(const fleet::GroupController& controller,
                             const EventBody& event) const = 0;
  virtual Citations of_rejection(const fleet::GroupController& controller,
                                 const observe::RejectedRequest& request) const = 0;
  /// When and why the group's latest refresh failed, even if a rollback has followed. A service
  /// whose refreshes fail only by running out of time need not say.
  virtual std::optional<Step> of_failed_refresh(const fleet::GroupController&) const {
    return std::nullopt;
  }
  /// Whether a rollback of the group's latest refresh would deploy that refresh's own target.
  virtual bool rollback_redeploys(const fleet::GroupController&) const { return false; }

  /// What decides how long a dead instance is sent requests, and how requests are shared out. Each
  /// is empty where that is the scenario's own `load.balancer`.
  virtual Citations of_ejection(const fleet::GroupController&) const { return {}; }
  virtual Citations of_balancing(const fleet::GroupController&) const { return {}; }
  /// Why target tracking cannot ask for more than a short group wants already, if that is so.
  virtual std::optional<Step> of_capped_tracking(const fleet::GroupController&) const {
    return std::nullopt;
  }
};

}  // namespace fleetsim::run
