// The parts of a timeline that are the same for every provider.

#include "tests/property/draw/sketch.h"

namespace fleetsim {

Draft request_to(const GroupSketch& group, const std::string& verb) {
  return Draft::object().set("do", verb).set("group", group.name).set("may_fail", true);
}

void draw_timing(Sketch& sketch, Draft& entry) {
  Dice& dice = sketch.dice;
  if (dice.chance(12)) {
    const int mean = 60 * dice.between(5, 40);
    entry.set("every", dice.chance(50)
                           ? Draft::raw(std::to_string(mean))
                           : Draft::object().set("distribution", "exponential").set("mean", mean));
    entry.set("until", kStormEnds);
  } else if (dice.chance(15)) {
    entry.set("when", dice.pick({"shortfall > 0", "pending >= 2", "refresh_percent >= 30",
                                 "cost > 0.3", "seconds(in_service > 2) > 10m", "terminated > 1"}));
    if (dice.chance(60)) entry.set("after", sketch.time_up_to(600));
    entry.set("until", kStormEnds);
  } else {
    entry.set("at", sketch.moment());
  }
}

Draft draw_fault(Sketch& sketch) {
  Dice& dice = sketch.dice;
  const std::string verb =
      dice.pick({"zone_outage", "stock_out", "spot_reclaim", "fail_instances"});
  Draft fault = Draft::object().set("do", verb);
  if (verb == "zone_outage" || dice.chance(40)) {
    fault.set("zone", dice.chance(20) ? "random" : dice.pick(sketch.zones));
  }
  if (verb == "stock_out" && dice.chance(50)) fault.set("market", dice.pick({"spot", "on_demand"}));
  if (verb == "stock_out" && dice.chance(30)) fault.set("instance_type", dice.pick(sketch.types));
  if (verb == "zone_outage" || verb == "stock_out")
    return fault.set("for", sketch.time_up_to(2400));
  if (verb == "spot_reclaim" && dice.chance(50))
    fault.set("stock_out_for", sketch.time_up_to(2400));
  return dice.chance(50) ? fault.set("count", dice.between(1, 4))
                         : fault.set("percent", dice.between(10, 100));
}

Draft request_at_calm(const GroupSketch& group, const std::string& verb, bool by_condition) {
  Draft request = request_to(group, verb);
  // A condition sets no timer ahead, so that some runs have moments with none waiting.
  return by_condition ? request.set("when", fmt::format("seconds(total >= 0) >= {}", kCalmBegins))
                      : request.set("at", kCalmBegins);
}

}  // namespace fleetsim
