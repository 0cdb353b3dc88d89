#include "sim/study/drill/drill_advisor.h"

#include <algorithm>
#include <utility>

#include "sim/providers/aws/assumptions.h"
#include "sim/providers/aws/drill/fixes.h"
#include "sim/providers/aws/parts.h"
#include "sim/providers/aws/refresh_options.h"

namespace fleetsim::aws {
namespace {

constexpr study::DrillWords kDrillWords{
    .disabled = "suspended",
    .launch_advice =
        "resume its Launch process, and check that its types are sold in its zones "
        "and that its launch hooks are completed",
    .refresh_image_field = "image_id",
    .worst_moment = ", just after a health check",
    .partial_success = "succeeds with old instances left"};

class AutoScalingDrills final : public study::DrillAdvisor {
 public:
  const study::DrillWords& words() const override { return kDrillWords; }
  const study::FixAdvisor& fixes() const override { return fix_advisor(); }
  const study::PoolDrillAdvisor* pools() const override { return nullptr; }

  /// AWS-HLT-2: the checks are minutes apart, so the worst moment is just after one.
  Time worst_moment_near(const ScenarioSpec& scenario, Time peak) const override {
    const Duration interval =
        from_seconds(scenario.assumptions[OwnAssumption::kHealthCheckInterval]);
    const Time first =
        from_seconds(scenario.assumptions[OwnAssumption::kHealthCheckOffset]) % interval + kSecond;
    const Time earliest = std::max(study::kDrillStart, peak - interval / 2);
    return earliest <= first ? first : first + round_up(earliest - first, interval);
  }

  RefreshRequest image_refresh(const GroupSpec& group, ImageId image,
                               const RefreshRequest* own) const override {
    RefreshRequest request{.skip_matching = false, .own = RefreshOptions()};
    if (own != nullptr) request = *own;
    request.target = RefreshRequest::Target::kImage;
    request.image = image;
    std::any_cast<RefreshOptions&>(request.own).desired = {};
    complete_request(request, group.settings);
    return request;
  }

  bool takes_image_refresh(const GroupSpec&) const override { return true; }

  /// AWS-TF-4: Terraform moves the group to the new version before the refresh starts, so neither a
  /// failure nor a rollback brings the old one back. The version goes into a copy of the template,
  /// or a group that follows $Latest would launch it from time 0.
  std::optional<GroupChange> release_by_update(ScenarioSpec& scenario, GroupId group, ImageId image,
                                               const RefreshRequest& own) const override {
    if (!options_of(own).is_from_block) return std::nullopt;
    const GroupSettings& settings = scenario.groups[group].settings;
    Configuration next = present(study::launch_source_of(scenario, group));
    const std::string name = scenario.cloud.images[image].name;
    next.id = scenario.configuration_names.add(name);
    next.image = image;
    const int number = std::max(1, settings.template_version.number);
    const TemplateId copy = scenario.launch_templates.add(
        {.name = name, .versions = {{number, std::move(next)}}, .default_version = number});
    GroupChange change;
    change.settings.set(&GroupSettings::launch_template, copy);
    return change;
  }

  void adopt_rest_of_target(GroupSettings& settings, const RefreshRequest& request) const override {
    options_of(request).desired.apply_to(settings);
  }

  /// AWS-REF-12: a refresh may take two weeks. One more day is a margin.
  Duration refresh_time_max() const override { return 15 * kDay; }

  /// Small batches that each wait for hooks and a warm-up can take hours, and then it may bake.
  Duration time_for_bad_refresh(const RefreshRequest* own) const override {
    return kDay + (own != nullptr ? options_of(*own).bake_time : Duration{});
  }

  /// The simulated service gives its own refusals, so no drill is a what-if.
  bool refuses_refresh(const GroupSpec&) const override { return false; }
  bool is_about_refused_refresh(WarningCode) const override { return false; }

  bool differ_in_spot_share(const GroupSettings& one, bool one_is_spot, const GroupSettings& other,
                            bool other_is_spot) const override {
    const auto share_of = [](const GroupSettings& settings, bool is_spot) {
      if (!settings.mixes_in_spot) return std::pair(0, is_spot ? 0 : 100);
      const Distribution& mix = present(own_settings(settings).mix);
      return std::pair(mix.base, mix.percentage);
    };
    return share_of(one, one_is_spot) != share_of(other, other_is_spot);
  }

  std::string_view way_to_change_in_place(std::string_view arguments) const override {
    return arguments.find("initial_lifecycle_hook") != std::string_view::npos
               ? "manage the hook as an `aws_autoscaling_lifecycle_hook`"
               : "";
  }
};

}  // namespace

const study::DrillAdvisor& drill_advisor() {
  static const AutoScalingDrills advisor;
  return advisor;
}

}  // namespace fleetsim::aws
