// What a random AWS group launches from.

#include "tests/property/draw/aws/aws_sketch.h"

namespace fleetsim {
namespace {

Draft draw_aws_template(Sketch& sketch) {
  Dice& dice = sketch.dice;
  Draft launch_template = Draft::object().set("instance_type", dice.pick(sketch.types));
  launch_template.set("monitoring", Draft::object().set("enabled", dice.chance(60)));
  if (dice.chance(30)) launch_template.set("default_version", 2);
  Draft versions = Draft::object();
  versions.set("1", Draft::object().set("image_id", dice.chance(70) ? "good" : sketch.image()));
  Draft second = Draft::object().set("image_id", sketch.image());
  if (dice.chance(30)) second.set("instance_type", dice.pick(sketch.types));
  return launch_template.set("versions", versions.set("2", second));
}

Draft draw_aws_overrides(Sketch& sketch, AwsGroupSketch::Source source) {
  Dice& dice = sketch.dice;
  Draft overrides = Draft::list();
  if (source == AwsGroupSketch::Source::kRequirements) {
    Draft requirements = Draft::object().set("memory_mib", Draft::object().set("min", 1024));
    requirements.set("vcpu_count", Draft::object().set("min", dice.pick({1, 1, 4})));
    return overrides.add(Draft::object().set("instance_requirements", requirements));
  }
  for (const std::string& type : dice.some_of(sketch.types)) {
    Draft entry = Draft::object().set("instance_type", type);
    if (source == AwsGroupSketch::Source::kWeighted)
      entry.set("weighted_capacity", dice.between(1, 4));
    overrides.add(entry);
  }
  return overrides;
}

}  // namespace

Draft draw_aws_templates(Sketch& sketch) {
  Draft market = Draft::object().set("market_type", "spot");
  if (sketch.dice.chance(40)) market.set("spot_options", Draft::object().set("max_price", 0.06));
  Draft templates = Draft::object().set("plain", draw_aws_template(sketch));
  return templates.set("spot", draw_aws_template(sketch).set("instance_market_options", market));
}

Draft draw_aws_launch_configurations(Sketch& sketch) {
  Draft all = Draft::object();
  for (const std::string name : {"plain-1", "plain-2", "spot-1", "spot-2"}) {
    Draft configuration =
        Draft::object().set("instance_type", "small").set("image_id", sketch.image());
    if (name.starts_with("spot")) configuration.set("spot_price", 0.06);
    all.set(name, configuration);
  }
  return all;
}

Draft draw_aws_distribution(Sketch& sketch, const AwsGroupSketch& group) {
  Dice& dice = sketch.dice;
  Draft distribution = Draft::object();
  if (dice.chance(50)) distribution.set("on_demand_base_capacity", group.unit * dice.between(0, 4));
  distribution.set("on_demand_percentage_above_base_capacity",
                   group.has_spot_or_weights ? dice.pick({0, 0, 30, 50, 100}) : 100);
  if (dice.chance(40))
    distribution.set("on_demand_allocation_strategy", dice.pick({"prioritized", "lowest-price"}));
  const std::string strategy =
      dice.pick({"lowest-price", "capacity-optimized", "capacity-optimized-prioritized",
                 "price-capacity-optimized"});
  distribution.set("spot_allocation_strategy", strategy);
  if (strategy == "lowest-price") distribution.set("spot_instance_pools", dice.between(1, 3));
  if (dice.chance(30)) distribution.set("spot_max_price", 0.06);
  return distribution;
}

void draw_aws_source(Sketch& sketch, const AwsGroupSketch& group, const std::string& version,
                     Draft& arguments) {
  const std::string name = group.has_spot_or_weights && !group.is_mixed() ? "spot" : "plain";
  const Draft reference = Draft::object().set("id", name).set("version", version);
  if (group.source == AwsGroupSketch::Source::kConfiguration) {
    arguments.set("launch_configuration", name + (version == "1" ? "-1" : "-2"));
  } else if (group.source == AwsGroupSketch::Source::kTemplate) {
    arguments.set("launch_template", reference);
  } else {
    Draft launch_template = Draft::object().set("launch_template_specification", reference);
    launch_template.set("override", draw_aws_overrides(sketch, group.source));
    Draft policy = Draft::object().set("launch_template", launch_template);
    arguments.set("mixed_instances_policy",
                  policy.set("instances_distribution", draw_aws_distribution(sketch, group)));
  }
}

}  // namespace fleetsim
