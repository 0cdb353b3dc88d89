#pragma once

#include <string>
#include <vector>

#include "tests/support/play.h"

/// Scenarios with one group, `web`, and short accounts of what happened in them.
namespace fleetsim::one_group {

inline constexpr const char* kSpot =
    R"("instance_types": ["t1"], "spot_strategy": "SpotAsPriceGo")";
inline constexpr const char* kSpotOfThreeTypes =
    R"("instance_types": ["t1", "t2", "t3"], "spot_strategy": "SpotAsPriceGo")";

/// Each part is the inside of a JSON object or list, laid over this base: zones a, b and c; sizes
/// 0 to 100; 90 s to boot, 60 s to remove and a check every 30 s; types t1, t2 and t3 of 2 vCPUs,
/// at 0.36, 0.48 and 0.60 an hour, or 0.10, 0.12 and 0.15 as spot.
struct Web {
  std::string group;
  std::string configuration = R"("instance_types": ["t1"])";  // Of `v1`; empty for none.
  std::string cloud;
  std::string pools;
  std::string timeline;
  std::string assumptions;
  std::string top;
  std::string duration = "1h";

  std::vector<std::string> layers() const;
  Play play(std::vector<std::string> settings = {}) const;
  std::string errors() const;
};

using Lines = std::vector<std::string>;

/// The non-empty parts, with commas between.
std::string both(const std::string& first, const std::string& second);

/// Group fields: simple rules named for what they add, such as `+3` and `-1`.
std::string rules(const std::vector<int>& amounts);
/// Group fields: an alarm that runs the rule once, at 1m.
std::string alarm_at_one_minute(const std::string& rule);
/// Group fields: a fleet at time 0, by zone.
std::string fleet(int in_a, int in_b, int in_c);

/// In service by zone: "3/3/0".
std::string spread(const Play& play, const std::string& time);
/// In service by type: "3/2/0".
std::string by_type(const Play& play, const std::string& time);
/// In service, on-demand then spot: "9+3".
std::string by_market(const Play& play, const std::string& time);

/// How each activity ended, with the first cause of failure: "1m30s scale_out Warning stock".
Lines activities(const Play& play, std::size_t at_most = 100);
/// The instances that came into a state, in order: "i-2 i-1".
std::string entered(const Play& play, State state);
/// One instance's states: "0s=Pending 1m30s=InService".
std::string life_of(const Play& play, const std::string& instance);
/// The service's error code for each timeline action that it refused.
Lines refusals(const Play& play);

}  // namespace fleetsim::one_group
