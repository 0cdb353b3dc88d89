#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <vector>

#include "sim/run/explain/citations/citations.h"

namespace fleetsim::run {

/// Collects the settings of one group, as they are now, that bear on one matter. A provider derives
/// `Self` from it, and adds the matters of its own service. Calls are meant to be chained.
template <class Self>
class CitationList {
 public:
  explicit CitationList(const fleet::Group& group) : group_(group) {}

  Citations done() { return std::move(cited_); }

  Self& append(const Citations& more) {
    cited_.insert(cited_.end(), more.begin(), more.end());
    return static_cast<Self&>(*this);
  }
  Self& add(std::string_view name, std::string_view value) {
    return append({fmt::format("{}={}", name, value)});
  }
  Self& list(std::string_view name, const auto& values) {
    return add(name, fmt::format("{}", fmt::join(values, ",")));
  }
  Self& number(std::string_view name, double value) { return add(name, fmt::format("{}", value)); }
  Self& flag(std::string_view name, bool value) { return add(name, value ? "true" : "false"); }
  Self& time(std::string_view name, const RandomTime& value) {
    return append({cite_time(name, value)});
  }
  Self& assumed(AssumptionId id) { return append({cite_assumption(group_, id)}); }

  Self& boot(ImageId image) { return append(cite_boot_time(group_, image)); }
  Self& remove_time() {
    const std::optional<RandomTime>& given = group_.world.scenario.cloud.remove_time;
    return given ? time("cloud.remove_time", *given) : assumed(Assumption::kRemoveTime);
  }
  Self& broken_image(ImageId id) {
    const Image& image = group_.world.scenario.cloud.images[id];
    return number(fmt::format("cloud.images.{}.broken_rate", image.name), image.broken_rate);
  }
  Self& suspension() { return append(cite_suspended_processes(group_)); }

  /// The kinds of event that mean the same in every service. `Self` names the settings for each.
  Self& common_event(const EventBody& event) {
    Self& self = static_cast<Self&>(*this);
    const Profiles& profiles = group_.world.journal.profiles();
    std::visit(
        Overloaded{
            [&](const ActionRefused& refused) { self.refusal(refused.refusal); },
            [&](const InstanceChanged& change) { self.change(change, profiles[change.profile]); },
            [&](const LaunchFailed& failed) {
              self.failure(profiles[failed.profile], failed.failure);
            },
            [&](const ActivityChanged& activity) {
              if (activity.status == ActivityStatus::kInProgress) self.activity(activity.kind);
              self.refusal(activity.refusal);
            },
            [&](const RefreshChanged& change) {
              if (change.status == RefreshStatus::kCheckpointPause) self.checkpoints();
            },
            [&](const PolicyFired& fired) { self.policy(fired); },
            [&](const GaveUp&) { self.assumed(Assumption::kSystemSuspendAfter); },
            [](const auto&) {},
        },
        event);
    return self;
  }

 protected:
  const fleet::Group& group_;

 private:
  Citations cited_;
};

}  // namespace fleetsim::run
