#pragma once

#include <string>
#include <vector>

#include "tests/support/one_group.h"

namespace fleetsim::aws_group {

/// The assumptions under which examples that are worked out from the rules alone hold. Their
/// defaults differ, since real groups were seen to behave otherwise.
inline constexpr const char* kByTheRules =
    R"("batch_waits_for_old": true, "metric_delay": 0, "health_check_interval": 30, "scale_in_step": 1)";

/// Each part is the inside of a JSON object or list, laid over this base: zones a, b and c; sizes
/// 0 to 200; 120 s to boot and 30 s to terminate; types t1 to t4 at 0.36, 0.48, 0.60 and 0.72 an
/// hour, or 0.12, 0.16, 0.20 and 0.24 as spot; and the template `web`, of t1 with detailed
/// monitoring, whose versions 1 and 2 run the images `old` and `new`.
struct Asg {
  std::string group;
  /// What it launches from.
  std::string source = R"("launch_template": {"id": "web", "version": "1"})";
  std::string cloud;
  std::string timeline;
  std::string assumptions;
  std::string top;
  std::string duration = "2h";

  std::vector<std::string> layers() const;
  Play play(std::vector<std::string> settings = {}) const {
    return Play(layers(), std::move(settings));
  }
  std::string errors() const { return errors_of(layers()); }
};

/// A source: version 1 under a mixed instances policy. The arguments are the insides of
/// `instances_distribution` and of `override`.
std::string mixed(const std::string& distribution, const std::string& overrides = "");
/// A timeline entry: a refresh to version 2 at time 0.
std::string refresh(const std::string& preferences);
/// How the first refresh ended, and when, in seconds: "Successful 900".
std::string ending(const Play& play);
/// The capacity that each of a refresh's activities launched: "30 30 10".
std::string batches(const Play& play);

}  // namespace fleetsim::aws_group
