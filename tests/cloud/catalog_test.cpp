#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

constexpr const char* kRegions = R"({"north": {"instanceTypePrices": {
  "g7.large": {"vcpu": 2, "memory": 8, "onDemandPricePerHour": 0.5, "zones": ["a", "b", "c"],
               "spotPricePerHour": {"b": 0.10000000149011612, "c": 0.3}},
  "g6.large": {"vcpu": 2, "memory": 8, "onDemandPricePerHour": 0.4, "zones": ["b"]},
  "g5.large": {"vcpu": 2, "memory": 8, "onDemandPricePerHour": 0.3, "zones": ["d"]},
  "c7.large": {"vcpu": 2, "memory": 4, "onDemandPricePerHour": 0.2, "zones": ["a"]},
  "unpriced": {"vcpu": 2, "memory": 8, "onDemandPricePerHour": 0, "zones": ["a"]}}}})";

class CatalogFile : public testing::Test {
 protected:
  void SetUp() override { std::ofstream(path_) << kRegions; }
  void TearDown() override { std::filesystem::remove(path_); }

  Web one_of(const std::string& configuration) const {
    return {.group = R"("desired_capacity": 1)",
            .configuration = configuration,
            .cloud = R"("instance_types": null, "catalog": {"file": ")" + path_ + R"("})"};
  }

 private:
  std::string path_ = testing::TempDir() + "catalog-" + std::to_string(getpid()) + ".json";
};

TEST_F(CatalogFile, SellsATypeOnlyInItsZones) {
  const Play play = one_of(R"("instance_type": "g6.large")").play();
  EXPECT_EQ(spread(play, "0s"), "0/1/0");
  EXPECT_DOUBLE_EQ(play.at_end("cost"), 0.4);
  EXPECT_TRUE(play.warns(WarningCode::kNotSold));
}

TEST_F(CatalogFile, SellsSpotWhereItHasAPriceAndDropsFloatNoise) {
  const Play play = one_of(R"("instance_type": "g7.large", "spot_strategy": "SpotWithPriceLimit",
                              "spot_price_limit": 0.1)")
                        .play();
  EXPECT_EQ(spread(play, "1h"), "0/1/0");
  EXPECT_DOUBLE_EQ(play.at_end("cost"), 0.1);
}

TEST_F(CatalogFile, GivesAZoneThatItDoesNotKnowTheMeanSpotPrice) {
  const Play play = one_of(R"("instance_type": "g7.large", "spot_strategy": "SpotAsPriceGo")")
                        .play({R"(cloud.zones=["elsewhere"])"});
  EXPECT_DOUBLE_EQ(play.at_end("cost"), 0.2);
  EXPECT_TRUE(play.warns(WarningCode::kZoneNotInCatalog));
}

TEST_F(CatalogFile, APriceOfZeroIsUnknownUntilTheScenarioGivesOne) {
  const Web web = one_of(R"("instance_type": "unpriced")");
  EXPECT_TRUE(std::isnan(web.play().at_end("cost")));
  EXPECT_DOUBLE_EQ(web.play({R"(cloud.instance_types={"unpriced":{"price":7}})"}).at_end("cost"),
                   7);
}

TEST_F(CatalogFile, APatternTakesTheCheapestMatchesThatAreSoldInTheScenariosZones) {
  const Play play = one_of(R"("instance_pattern_info": [{"cores": 2, "memory": 8}])").play();
  Lines types;
  for (const auto& type : play.scenario().cloud.types) types.push_back(type.name);
  EXPECT_EQ(types, (Lines{"g6.large", "g7.large"}));
}

TEST_F(CatalogFile, APatternNeverMatchesAnotherGroupsContainerSize) {
  Web web = one_of(R"("cpu": 2, "memory": 4)");
  web.group += R"(, "group_type": "ECI")";
  web.top = R"("groups": {"worker": {"min_size": 1, "max_size": 1,
               "configurations": {"v1": {"instance_pattern_info": [{"cores": 2}]}}}})";
  EXPECT_DOUBLE_EQ(web.play().at_end("cost{group=worker}"), 0.2);
}

}  // namespace
}  // namespace fleetsim::one_group
