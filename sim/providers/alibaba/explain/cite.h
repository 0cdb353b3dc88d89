#pragma once

#include "sim/providers/alibaba/controller/controller.h"
#include "sim/run/explain/citations/citation_list.h"
#include "sim/run/explain/citations/citation_rules.h"

namespace fleetsim::alibaba {

/// The settings of a scaling group that bear on each matter.
class Cite : public run::CitationList<Cite> {
 public:
  explicit Cite(const ScalingGroupController& controller)
      : CitationList(controller.group()),
        settings_(group_.settings()),
        own_(own_settings(settings_)),
        request_(controller.refresh().request()) {}

  Cite& sizes();
  Cite& zone_policy();
  Cite& market();
  Cite& removal();
  Cite& hooks(Transition transition);
  Cite& health_check();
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
  const GroupSettings& settings_;
  const OwnSettings& own_;
  const std::optional<RefreshRequest>& request_;
};

}  // namespace fleetsim::alibaba
