#pragma once

#include "sim/model/refusal.h"

namespace fleetsim::alibaba {

/// The service's error codes, each with the reason in our own words.
namespace refusal {

inline constexpr Refusal kInactive{"IncorrectScalingGroupStatus", "the group is not enabled"};
inline constexpr Refusal kBusy{"ScalingActivityInProgress", "another activity is running",
                               Refusal::Kind::kBusy};
inline constexpr Refusal kSuspended{"ProcessSuspended", "a process that it needs is suspended",
                                    Refusal::Kind::kSuspended};
inline constexpr Refusal kCooldown{"Cooldown", "the group is cooling down",
                                   Refusal::Kind::kCooldown};
inline constexpr Refusal kNoChange{"IncorrectCapacity.NoChange", "the size would not change",
                                   Refusal::Kind::kNoChange};
inline constexpr Refusal kAboveMax{"IncorrectCapacity.MaxSize", "the group would exceed max_size"};
inline constexpr Refusal kBelowMin{"IncorrectCapacity.MinSize",
                                   "the group would fall below min_size"};
inline constexpr Refusal kBadSizes{"InvalidParameter.Conflict",
                                   "min_size <= desired_capacity <= max_size would not hold",
                                   Refusal::Kind::kBadSizes};
inline constexpr Refusal kNoDesired{"InvalidParameter.Conflict",
                                    "the group has no desired capacity"};
inline constexpr Refusal kNeedsDesired{"InvalidParameter.Conflict",
                                       "new bounds must come with a desired capacity"};
inline constexpr Refusal kNoSource{"MissingActiveScalingConfiguration",
                                   "the group has no configuration or launch template"};
inline constexpr Refusal kNoSuchVersion{"InvalidParameter",
                                        "the launch template has no such version"};
inline constexpr Refusal kNotBalanced{"OperationDenied", "only a balanced group can be rebalanced"};
inline constexpr Refusal kEven{"OperationDenied", "the zones are even enough already"};
inline constexpr Refusal kNoSuchInstances{"InvalidInstanceId.NotFound",
                                          "too few instances are in a state that allows it"};
inline constexpr Refusal kAlreadyMember{"InvalidInstanceId.InUse",
                                        "an instance of that name is in the group"};
inline constexpr Refusal kUnreachable{"IncorrectInstanceStatus",
                                      "the zone is down or not one of the group's"};
inline constexpr Refusal kRefreshRunning{"InstanceRefreshInProgress",
                                         "another refresh has not ended"};
inline constexpr Refusal kRefreshUnsupported{
    "OperationDenied", "the service refreshes only unweighted PRIORITY groups that release"};
inline constexpr Refusal kImageOnTemplate{
    "InvalidParameter", "an image cannot be the target when the group launches from a template"};
inline constexpr Refusal kNothingToRefresh{"InvalidInstance.NoInstanceNeedBeRefreshed",
                                           "no instance needs replacing"};
inline constexpr Refusal kRefreshStatus{"IncorrectInstanceRefreshStatus",
                                        "no refresh is in a status that allows it"};
inline constexpr Refusal kNoWayBack{
    "OperationDenied", "a rollback needs a desired configuration with a fixed version"};

}  // namespace refusal

}  // namespace fleetsim::alibaba
