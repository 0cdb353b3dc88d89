#include "sim/study/drill/drill_advisor.h"

#include <tuple>

#include "sim/providers/alibaba/ack/pool_settings.h"
#include "sim/providers/alibaba/drill/fixes.h"
#include "sim/providers/alibaba/parts.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {
namespace {

constexpr study::DrillWords kDrillWords{
    .disabled = "Inactive",
    .launch_advice = "give it an active, enabled configuration that can launch in its vSwitches",
    .refresh_condition = "it refreshes only PRIORITY groups",
    .refresh_image_field = "desired_configuration_image_id"};

class NodePoolDrills final : public study::PoolDrillAdvisor {
 public:
  /// A new image reaches a node only if its disk is replaced.
  GroupChange image_rollout(const GroupSpec& pool, ImageId image) const override {
    GroupChange change{.is_pool_update = true};
    set_own(change.node_pool, &OwnPoolSettings::upgrade, UpgradePolicy{true, image});
    Patch<Configuration> patch;
    patch.set(&Configuration::image, image);
    change.configurations.emplace_back(pool.configurations[0].id, std::move(patch));
    return change;
  }

  bool rollout_pauses(const GroupSpec& pool) const override {
    return own_settings(present(pool.node_pool)).rolling.pause != PausePolicy::kNotPause;
  }

  study::FixCandidates slow_rollout(const study::FixTarget& target,
                                    bool is_image_broken) const override {
    return {is_image_broken ? target.set("rolling_policy.pause_policy", "FirstBatch")
                            : study::FixCandidate{},
            target.set("rolling_policy.max_parallelism", 1)};
  }
};

class ScalingGroupDrills final : public study::DrillAdvisor {
 public:
  const study::DrillWords& words() const override { return kDrillWords; }
  const study::FixAdvisor& fixes() const override { return fix_advisor(); }
  const study::PoolDrillAdvisor* pools() const override {
    static const NodePoolDrills advisor;
    return &advisor;
  }

  RefreshRequest image_refresh(const GroupSpec&, ImageId image,
                               const RefreshRequest* own) const override {
    RefreshRequest request{.min_healthy_percent = 80, .max_healthy_percent = 120};
    if (own != nullptr) request = *own;
    // Like kImage, this is whatever is active with another image, but launch templates allow it
    // too.
    request.target = RefreshRequest::Target::kContainers;
    request.image = image;
    return request;
  }

  bool takes_image_refresh(const GroupSpec& group) const override {
    return !group.settings.launch_template;
  }

  /// The service fails a refresh after a week. One more day is a margin.
  Duration refresh_time_max() const override { return 8 * kDay; }

  bool refuses_refresh(const GroupSpec& group) const override {
    return !group.node_pool && own_settings(group.settings).policy != ZonePolicy::kPriority;
  }

  bool is_about_refused_refresh(WarningCode code) const override {
    return code == WarningCode::kRefreshNeedsPriority;
  }

  bool differ_in_spot_share(const GroupSettings& one, bool one_is_spot, const GroupSettings& other,
                            bool other_is_spot) const override {
    const auto share_of = [](const GroupSettings& settings, bool is_spot) {
      const OwnSettings& own = own_settings(settings);
      return std::tuple(own.splits_markets(), is_spot, own.on_demand_base, own.on_demand_percentage,
                        own.option_on_demand_base, own.option_on_demand_percentage);
    };
    return (own_settings(one).splits_markets() || own_settings(other).splits_markets()) &&
           share_of(one, one_is_spot) != share_of(other, other_is_spot);
  }

  std::string_view way_to_change_in_place(std::string_view arguments) const override {
    // Terraform spells it `multi_az_policy`, and Pulumi `multiAzPolicy`.
    const bool is_policy = arguments.find("_policy") != std::string_view::npos ||
                           arguments.find("Policy") != std::string_view::npos;
    return is_policy ? "change the policy in place through the API first" : "";
  }
};

}  // namespace

const study::DrillAdvisor& drill_advisor() {
  static const ScalingGroupDrills advisor;
  return advisor;
}

}  // namespace fleetsim::alibaba
