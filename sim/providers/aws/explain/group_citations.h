#pragma once

#include "sim/providers/aws/controller/controller.h"
#include "sim/run/explain/citations/citation_list.h"
#include "sim/run/explain/citations/citation_rules.h"

namespace fleetsim::aws {

/// The settings of an Auto Scaling group that bear on each matter. A nested argument goes by its
/// last name, or by that and the name of the policy, alarm, schedule or hook that it belongs to.
class GroupCitations : public run::CitationList<GroupCitations> {
 public:
  explicit GroupCitations(const fleet::GroupController& controller)
      : CitationList(controller.group()),
        settings_(group_.settings()),
        own_(own_settings(settings_)),
        refresh_(dynamic_cast<const AutoScalingGroup&>(controller).refresh()) {}

  const Refresh& refresh() const { return refresh_; }

  // The group.
  GroupCitations& desired();
  GroupCitations& bounds();
  GroupCitations& zone_distribution();
  GroupCitations& zonal_shift();
  GroupCitations& markets();
  GroupCitations& bid();
  GroupCitations& termination_policies();
  GroupCitations& draining();
  GroupCitations& hooks(const std::vector<Hook>& all);
  GroupCitations& health_check_type();
  GroupCitations& grace_period();
  GroupCitations& maintenance_policy();
  GroupCitations& warm_pool();

  // Its latest refresh. Each cites nothing if there has been none.
  GroupCitations& healthy_percentages();
  GroupCitations& instance_warmup();
  GroupCitations& checkpoints();
  GroupCitations& bake_time();
  GroupCitations& held_instances();
  GroupCitations& watched_alarms();
  GroupCitations& auto_rollback();

  // What scales it.
  GroupCitations& alarm(const Alarm& watcher);
  GroupCitations& policy(const PolicyFired& fired);
  /// What decides how soon its policies ask for more.
  GroupCitations& reaction_times();
  GroupCitations& cooldowns();
  GroupCitations& warmups();

  // Events.
  GroupCitations& activity(Reason kind);
  GroupCitations& refusal(const std::optional<Refusal>& answer);
  GroupCitations& failure(const Profile& labels, Failure why);
  GroupCitations& change(const InstanceChanged& changed, const Profile& labels);

 private:
  GroupCitations& seconds(std::string_view name, Duration value) {
    return number(name, to_seconds(value));
  }
  GroupCitations& arrival(const InstanceChanged& changed, const Profile& labels);
  GroupCitations& departure(const InstanceChanged& changed);
  const RefreshOptions* options() const;

  const GroupSettings& settings_;
  const OwnSettings& own_;
  const Refresh& refresh_;
};

}  // namespace fleetsim::aws
