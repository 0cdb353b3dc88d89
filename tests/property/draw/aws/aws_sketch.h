#pragma once

#include "tests/property/draw/sketch.h"

namespace fleetsim {

/// In seconds. No application takes longer to start.
inline constexpr int kLongestReadyTime = 90;

struct AwsGroupSketch : GroupSketch {
  enum class Source : std::uint8_t { kTemplate, kConfiguration, kMixed, kWeighted, kRequirements };

  bool is_mixed() const { return source != Source::kTemplate && source != Source::kConfiguration; }
  /// A capacity of up to `max_size`.
  int size(Dice& dice) const { return unit * dice.between(0, max_size); }

  Source source = Source::kTemplate;
  /// What `max_size` and the like are multiplied by, since a group may count in MiB.
  int unit = 1;
  /// Otherwise it may have a warm pool.
  bool has_spot_or_weights = false;
  bool has_alarms = false;
};

Draft draw_aws_templates(Sketch& sketch);
Draft draw_aws_launch_configurations(Sketch& sketch);
/// Sets the argument that says what the group launches, for the group, a `set` or a refresh.
void draw_aws_source(Sketch& sketch, const AwsGroupSketch& group, const std::string& version,
                     Draft& arguments);
Draft draw_aws_distribution(Sketch& sketch, const AwsGroupSketch& group);

Draft draw_aws_group(Sketch& sketch, AwsGroupSketch& group);
/// Returns the zones.
std::vector<std::string> draw_aws_zones(Sketch& sketch, Draft& arguments);
Draft draw_aws_warm_pool(Dice& dice);
/// A minimum and a maximum, for a maintenance policy or a refresh.
Draft draw_aws_percentages(Dice& dice);
void draw_aws_policies(Sketch& sketch, AwsGroupSketch& group, Draft& arguments);

Draft draw_aws_preferences(Sketch& sketch, const AwsGroupSketch& group, bool may_roll_back);
Draft draw_aws_timeline(Sketch& sketch, const std::vector<AwsGroupSketch>& groups);

}  // namespace fleetsim
