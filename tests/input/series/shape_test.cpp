#include "tests/input/series/reading.h"

namespace fleetsim {
namespace {

TEST(ShapedSeries, RampsAndSpikesKeepTheAreaUnderThem) {
  EXPECT_EQ(changes_in(*load_demand(
                R"({"shape": "ramp", "from": 0, "to": 100, "at": "1h", "over": "2m"})", "")),
            "0s=0 1h=25 1h1m=75 1h2m=100");
  EXPECT_EQ(changes_in(*load_demand(
                R"({"shape": "spike", "base": 10, "peak": 50, "at": "1h", "for": "5m"})", "")),
            "0s=10 1h=50 1h5m=10");
}

}  // namespace
}  // namespace fleetsim
