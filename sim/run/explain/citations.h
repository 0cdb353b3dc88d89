#pragma once

#include "sim/run/explain/query.h"

namespace fleetsim {

/// Collects the settings of one group, as they are now, that bear on one matter.
class Cite {
 public:
  Cite(const GroupState& group, const RecentEvents& recent)
      : group_(group), settings_(group.settings), recent_(recent) {}

  Citations done() { return std::move(cited_); }

  Cite& add(std::string_view name, std::string_view value);
  Cite& number(std::string_view name, double value);
  Cite& flag(std::string_view name, bool value) { return add(name, value ? "true" : "false"); }
  Cite& assumed(Assumption assumption);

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
  /// What lets the service start such an activity.
  Cite& activity(Reason kind);
  Cite& refusal(Answer answer);
  Cite& failure(const Profile& labels, Failure why);
  Cite& bid(const Profile& labels);
  Cite& policy(const PolicyFired& fired);
  Cite& rejected(const RejectedRequest& request);
  Cite& change(const InstanceChanged& changed, const Profile& labels);

 private:
  Cite& time(std::string_view name, const RandomTime& value);
  const RefreshRequest* request() const;
  const Image& image_of(ImageId id) const { return group_.world.scenario.cloud.images[id]; }

  const GroupState& group_;
  const GroupSettings& settings_;
  const RecentEvents& recent_;
  Citations cited_;
};

/// Call as the event happens.
Citations settings_behind(const Event& event, const Simulation& simulation,
                          const RecentEventsRecorder& witness);

}  // namespace fleetsim
