#pragma once

#include "sim/providers/alibaba/controller/controller.h"
#include "sim/run/explain/citation_rules.h"

namespace fleetsim::alibaba {

/// Collects the settings of one group, as they are now, that bear on one matter.
class Cite {
 public:
  explicit Cite(const ScalingGroupController& controller)
      : group_(controller.group()),
        settings_(group_.settings()),
        own_(own_settings(settings_)),
        request_(controller.refresh().request()) {}

  run::Citations done() { return std::move(cited_); }

  Cite& add(std::string_view name, std::string_view value);
  Cite& number(std::string_view name, double value);
  Cite& flag(std::string_view name, bool value) { return add(name, value ? "true" : "false"); }
  Cite& assumed(AssumptionId id);

  Cite& sizes();
  Cite& zone_policy();
  Cite& market();
  Cite& boot(ImageId image);
  Cite& removal();
  Cite& hooks(Transition transition);
  Cite& health_check();
  Cite& suspension();
  Cite& rebalancing();
  Cite& refresh_bounds();
  Cite& checkpoints();
  Cite& refresh_time_limits();
  /// How many periods each alarm and tracking rule waits before it asks for more.
  Cite& evaluation_counts();
  /// What lets the service start such an activity.
  Cite& activity(Reason kind);
  Cite& refusal(const std::optional<Refusal>& answer);
  Cite& failure(const Profile& labels, Failure why);
  Cite& bid(const Profile& labels);
  Cite& policy(const PolicyFired& fired);
  Cite& rejected(const observe::RejectedRequest& request);
  Cite& change(const InstanceChanged& changed, const Profile& labels);

 private:
  Cite& add_list(std::string_view name, const std::vector<std::string>& values);
  Cite& time(std::string_view name, const RandomTime& value);
  const Image& image_of(ImageId id) const { return group_.world.scenario.cloud.images[id]; }

  const fleet::Group& group_;
  const GroupSettings& settings_;
  const OwnSettings& own_;
  const std::optional<RefreshRequest>& request_;
  run::Citations cited_;
};

}  // namespace fleetsim::alibaba
