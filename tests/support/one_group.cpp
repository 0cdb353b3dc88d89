#include "tests/support/one_group.h"

#include <fmt/core.h>

#include <array>

#include "sim/input/document/literals.h"

namespace fleetsim::one_group {
namespace {

constexpr const char* kWebBase = R"({
  "cloud": {
    "zones": ["a", "b", "c"], "boot_time": "90s", "remove_time": "60s",
    "instance_types": {"t1": {"vcpu": 2, "price": 0.36, "spot_price": 0.10},
                       "t2": {"vcpu": 2, "price": 0.48, "spot_price": 0.12},
                       "t3": {"vcpu": 2, "price": 0.60, "spot_price": 0.15}}},
  "groups": {"web": {"min_size": 0, "max_size": 100}}})";

double serving_with(const Play& play, const std::string& time, const std::string& label) {
  return play.at(time, "in_service{" + label + "}");
}

std::string name_in_web(const Play& play, InstanceName name) {
  return play.scenario().groups[GroupId{}].instance_name(name);
}

}  // namespace

std::vector<std::string> Web::layers() const {
  Lines all{kWebBase};
  if (!configuration.empty()) {
    all.push_back(R"({"groups": {"web": {"configurations": {"v1": {)" + configuration + "}}}}}");
  }
  all.push_back(fmt::format(R"({{"duration": "{}", "cloud": {{{}}}, "groups": {{"web": {{{}}}}},
                                "timeline": [{}], "assumptions": {{{}}}}})",
                            duration, both(cloud, R"("pools": [)" + pools + "]"), group, timeline,
                            assumptions));
  if (!top.empty()) all.push_back("{" + top + "}");
  return all;
}

Play Web::play(std::vector<std::string> settings) const {
  return Play(layers(), std::move(settings));
}

std::string Web::errors() const { return errors_of(layers()); }

std::string both(const std::string& first, const std::string& second) {
  return first + (first.empty() || second.empty() ? "" : ", ") + second;
}

std::string rules(const std::vector<int>& amounts) {
  std::string all;
  for (const int amount : amounts) {
    all = both(all, fmt::format(R"("{0:+}": {{"adjustment_type": "QuantityChangeInCapacity",
                                              "adjustment_value": {0}}})",
                                amount));
  }
  return R"("rules": {)" + all + "}";
}

std::string alarm_at_one_minute(const std::string& rule) {
  return R"("metrics": {"pulse": [["0s", 1], ["1m", 0]]},
            "alarms": {"once": {"metric_name": "pulse", "metric_type": "custom", "period": 60,
                                "evaluation_count": 1, "threshold": 1, "alarm_actions": [")" +
         rule + R"("]}})";
}

std::string fleet(int in_a, int in_b, int in_c) {
  return fmt::format(R"("instances": [{{"zone": "a", "count": {}}}, {{"zone": "b", "count": {}}},
                                      {{"zone": "c", "count": {}}}])",
                     in_a, in_b, in_c);
}

std::string spread(const Play& play, const std::string& time) {
  // From the log, since a selector may not name a zone that the group never uses.
  const Time until = present(input::parse_duration(time));
  std::array<int, 3> counts{};
  for (const auto& [at, change] : play.all<InstanceChanged>()) {
    if (at > until) break;
    int& count = counts.at(index_of(play.profiles()[change.profile].zone));
    if (is_serving(change.from)) --count;
    if (is_serving(change.to)) ++count;
  }
  return fmt::format("{}/{}/{}", counts[0], counts[1], counts[2]);
}

std::string by_type(const Play& play, const std::string& time) {
  std::string counts;
  for (const auto& type : play.scenario().cloud.types) {
    counts += fmt::format("{}{:g}", counts.empty() ? "" : "/",
                          serving_with(play, time, "instance_type=" + type.name));
  }
  return counts;
}

std::string by_market(const Play& play, const std::string& time) {
  const double on_demand = serving_with(play, time, "market=on_demand");
  return fmt::format("{:g}+{:g}", on_demand, play.at(time, "in_service") - on_demand);
}

Lines activities(const Play& play, std::size_t at_most) {
  Lines lines;
  for (const auto& [time, activity] : play.all<ActivityChanged>()) {
    if (activity.status == ActivityStatus::kInProgress || lines.size() == at_most) continue;
    lines.push_back(fmt::format("{} {} {}", duration_literal(time), name_of(activity.kind),
                                name_of(activity.status)));
    if (activity.failure != Failure::kNone) {
      lines.back() += fmt::format(" {}", name_of(activity.failure));
    }
  }
  return lines;
}

std::string entered(const Play& play, State state) {
  std::string all;
  for (const auto& [time, change] : play.all<InstanceChanged>()) {
    if (change.to == state) all += (all.empty() ? "" : " ") + name_in_web(play, change.name);
  }
  return all;
}

std::string life_of(const Play& play, const std::string& instance) {
  std::string life;
  for (const auto& [time, change] : play.all<InstanceChanged>()) {
    if (name_in_web(play, change.name) != instance) continue;
    life +=
        fmt::format("{}{}={}", life.empty() ? "" : " ", duration_literal(time), name_of(change.to));
  }
  return life;
}

Lines refusals(const Play& play) {
  Lines codes;
  for (const auto& [time, refused] : play.all<ActionRefused>()) {
    codes.emplace_back(refused.refusal.code);
  }
  return codes;
}

}  // namespace fleetsim::one_group
