// A random group's requests or jobs, and what images do to them.

#include "tests/property/draw/sketch.h"

namespace fleetsim {
namespace {

Draft draw_service_time(Dice& dice) {
  const int milliseconds = dice.pick({2, 25, 40, 400});
  if (dice.chance(50)) return Draft::raw(fmt::format(R"("{}ms")", milliseconds));
  return Draft::object()
      .set("distribution", "lognormal")
      .set("median", fmt::format("{}ms", milliseconds))
      .set("p95", fmt::format("{}ms", milliseconds * dice.pick({1, 3, 10})));
}

Draft draw_balancer(Dice& dice) {
  Draft balancer = Draft::object();
  balancer.set("algorithm", dice.pick({"round_robin", "least_connections"}));
  if (dice.chance(35)) balancer.set("cross_zone", false);
  if (dice.chance(70)) balancer.set("eject_after", dice.pick({"0s", "20s", "5m", "never"}));
  return balancer;
}

}  // namespace

Draft draw_images(Sketch& sketch) {
  Dice& dice = sketch.dice;
  const auto with_traits = [&](Draft image) {
    if (dice.chance(25)) image.set("error_rate", dice.pick({0.001, 0.2, 1.0}));
    if (dice.chance(25)) image.set("slowdown", dice.pick({0.5, 1.4, 10.0}));
    if (dice.chance(25)) {
      Draft warm_up = Draft::object().set("for", 30 * dice.between(0, 20));
      image.set("warm_up", warm_up.set("slowdown", dice.pick({1.5, 4.0})));
    }
    if (sketch.chronic && dice.chance(20)) image.set("crash_after", sketch.time_up_to(7200));
    return image;
  };
  Draft images = Draft::object();
  images.set("other", with_traits(Draft::object()));
  images.set("slow", with_traits(Draft::object().set("boot_time", "4m")));
  images.set("flaky", with_traits(Draft::object().set("failure_rate", 0.3)));
  return images.set("broken", with_traits(Draft::object().set("broken_rate", 0.3)));
}

std::vector<Gauge> draw_load(Sketch& sketch, const GroupSketch& group, Draft& arguments) {
  Dice& dice = sketch.dice;
  Draft load = Draft::object().set("demand", sketch.stormy_series(0, group.max_size, 100, 100));
  load.set(dice.pick({"per_instance", "per_vcpu"}), 100);
  std::vector<Gauge> gauges{{"error_rate", 0.05}};
  // A group with queues takes ten times as long to play, so they are kept rare.
  if (dice.chance(15)) {
    load.set("service_time", draw_service_time(dice));
    if (dice.chance(70)) load.set("timeout", dice.pick({"50ms", "2s", "10s"}));
    gauges.insert(gauges.end(),
                  {{"latency", 0.5}, {"latency{quantile=0.5}", 0.1}, {"backlog", 50}});
  }
  if (dice.chance(60)) load.set("balancer", draw_balancer(dice));
  if (dice.chance(35)) load.set("retries", dice.pick({1, 2, 10}));
  if (dice.chance(30)) load.set("slo", dice.pick({0.0, 0.9, 0.9999}));
  arguments.set("load", load);
  return gauges;
}

std::vector<Gauge> draw_jobs(Sketch& sketch, Draft& arguments) {
  Dice& dice = sketch.dice;
  // One instance can do all of this work in the calm, so that the group can come to rest.
  Draft jobs = Draft::object().set("duration", sketch.time_up_to(300));
  const bool has_arrivals = dice.chance(70);
  if (has_arrivals) jobs.set("arrivals", sketch.stormy_series(0, 5, 0.002, 0));
  if (!has_arrivals || dice.chance(60)) {
    Draft batches = Draft::list();
    for (int left = dice.between(1, 3); left > 0; --left) {
      Draft batch = Draft::object().set("at", dice.chance(20) ? 0 : sketch.moment());
      batches.add(batch.set("count", dice.between(1, sketch.chronic ? 100 : 15)));
    }
    jobs.set("batches", batches);
  }
  if (dice.chance(30)) {
    jobs.set("slots", dice.between(2, 4));
  } else if (dice.chance(30)) {
    jobs.set("slots_per_vcpu", dice.pick({0.25, 0.75}));
  }
  if (dice.chance(40)) jobs.set("checkpoint_every", dice.pick({7, 30, 60}));
  if (dice.chance(50)) jobs.set("retry_after", dice.pick({1, 30, 600}));
  arguments.set("jobs", jobs.set("on_scale_in", dice.pick({"kill", "drain", "protect"})));
  return {{"jobs_waiting", 5},
          {"jobs_running", 2},
          {"oldest_job_age", 120},
          {"jobs_per_instance", 1},
          {"jobs_waiting_per_instance", 1}};
}

}  // namespace fleetsim
