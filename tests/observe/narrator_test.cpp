#include "sim/observe/story/narrator.h"

#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

TEST(Narrator, SaysHowLongAFaultLasts) {
  const Play play = Web{.timeline = R"({"at": "1m", "do": "zone_outage", "zone": "b", "for": "90s"},
                                       {"at": "2m", "do": "stock_out"})"}
                        .play();
  Lines told;
  for (const Event& event : play.events()) {
    if (std::holds_alternative<ActionTaken>(event.body))
      told.push_back(observe::Narrator(play.scenario(), play.profiles()).tell(event).text);
  }
  EXPECT_EQ(told, (Lines{"zone b goes down for 1m30s", "stock runs out for good"}));
}

}  // namespace
}  // namespace fleetsim::one_group
