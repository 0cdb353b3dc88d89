#include <gtest/gtest.h>

#include "tests/support/play.h"

namespace fleetsim {
namespace {

TEST(Sidecar, ABrokenOneIsNotHiddenByTheAppsBootTime) {
  const Play run({R"({
    "cloud": {"zones": ["a"], "images": {"app": {"boot_time": 9}, "proxy": {"broken_rate": 1}}},
    "groups": {"web": {"group_type": "ECI", "min_size": 2, "max_size": 2, "configurations": {"v1": {
      "cpu": 1, "memory": 2, "containers": [{"name": "a", "image": "app"}, {"name": "p", "image": "proxy"}]}}}}})"});
  EXPECT_EQ(run.at_end("total"), 2);
  EXPECT_EQ(run.at_end("in_service"), 0);
}

}  // namespace
}  // namespace fleetsim
