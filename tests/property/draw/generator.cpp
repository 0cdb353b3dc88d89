#include "tests/property/draw/generator.h"

#include <cstdlib>

#include "tests/property/draw/sketch.h"

namespace fleetsim {

Draft Sketch::time_up_to(int most) {
  const int longest = dice.chance(50) ? 30 * dice.between(1, most / 30) : dice.between(1, most);
  if (dice.chance(70)) return Draft::raw(std::to_string(longest));
  return Draft::object().set("distribution", "uniform").set("min", 1).set("max", longest);
}

Draft Sketch::stormy_series(int least, int most, double unit, double calm) {
  Draft steps = Draft::list();
  for (int at = 0; at < kStormEnds; at += 60 * dice.between(1, 50)) {
    steps.add(Draft::list().add(at).add(unit * dice.between(least, most)));
  }
  return steps.add(Draft::list().add(kStormEnds).add(calm));
}

int scenario_count() {
  const char* asked = std::getenv("FLEETSIM_SCENARIOS");
  return asked != nullptr ? std::stoi(asked) : kUsualScenarios;
}

RandomScenario generate_scenario(std::uint64_t seed) {
  Sketch sketch{.dice = Dice(RandomKey(seed, 0))};
  sketch.chronic = sketch.dice.chance(30);
  Draft scenario = Draft::object();
  scenario.set("seed", seed)
      .set("duration", sketch.chronic ? kCalmBegins + 3600 : kRunEnds)
      .set("cloud", draw_cloud(sketch, "vswitches"))
      .set("assumptions", draw_assumptions(sketch))
      .set("launch_templates", Draft::object().set("lt", draw_launch_template(sketch)));
  Draft groups = Draft::object();
  sketch.groups.push_back({"web"});
  if (sketch.dice.chance(25)) sketch.groups.push_back({"jobs"});
  for (GroupSketch& group : sketch.groups) {
    const auto draw = !sketch.has_subnets && sketch.dice.chance(15) ? draw_busy_group : draw_group;
    groups.set(group.name, draw(sketch, group));
  }
  scenario.set("groups", groups).set("timeline", draw_timeline(sketch));
  return {scenario.text(), sketch.chronic};
}

}  // namespace fleetsim
