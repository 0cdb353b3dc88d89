#include "tests/support/aws_group.h"

#include <fmt/core.h>

namespace fleetsim::aws_group {

std::vector<std::string> Asg::layers() const {
  std::vector<std::string> all{R"({
    "provider": "aws",
    "cloud": {
      "zones": ["a", "b", "c"], "boot_time": "120s", "remove_time": "30s",
      "instance_types": {"t1": {"vcpu": 2, "price": 0.36, "spot_price": 0.12},
                         "t2": {"vcpu": 2, "price": 0.48, "spot_price": 0.16},
                         "t3": {"vcpu": 2, "price": 0.60, "spot_price": 0.20},
                         "t4": {"vcpu": 2, "price": 0.72, "spot_price": 0.24}}},
    "launch_templates": {"web": {"instance_type": "t1", "monitoring": {"enabled": true},
                                 "versions": {"1": {"image_id": "old"}, "2": {"image_id": "new"}}}},
    "groups": {"web": {"min_size": 0, "max_size": 200}}})"};
  all.push_back(fmt::format(R"({{"duration": "{}", "cloud": {{{}}}, "groups": {{"web": {{{}}}}},
                                "timeline": [{}], "assumptions": {{{}}}}})",
                            duration, cloud, one_group::both(source, group), timeline,
                            assumptions));
  if (!top.empty()) all.push_back("{" + top + "}");
  return all;
}

std::string mixed(const std::string& distribution, const std::string& overrides) {
  return fmt::format(
      R"("mixed_instances_policy": {{"instances_distribution": {{{}}}, "launch_template": {{
      "launch_template_specification": {{"launch_template_id": "web", "version": "1"}}, "override": [{}]}}}})",
      distribution, overrides);
}

std::string refresh(const std::string& preferences) {
  return R"({"at": 0, "do": "start_refresh",
             "desired_configuration": {"launch_template": {"id": "web", "version": "2"}},
             "preferences": {)" +
         preferences + "}}";
}

std::string ending(const Play& play) {
  for (const auto& [time, change] : play.all<RefreshChanged>()) {
    if (!is_open(change.status))
      return fmt::format("{} {:g}", name_of(change.status), to_seconds(time));
  }
  return "open";
}

std::string batches(const Play& play) {
  std::string all;
  for (const auto& [time, activity] : play.all<ActivityChanged>()) {
    if (activity.kind == Reason::kRefresh && activity.status != ActivityStatus::kInProgress)
      all += fmt::format("{}{}", all.empty() ? "" : " ", activity.done);
  }
  return all;
}

}  // namespace fleetsim::aws_group
