#include "sim/input/scenario/catalog.h"

#include "tests/input/loading.h"

namespace fleetsim {
namespace {

constexpr const char* kTwoRegions = R"({
  "north": {"instanceTypePrices": {"big": {"vcpu": 8, "memory": 32, "zones": ["n1", "n2"],
    "onDemandPricePerHour": 2, "spotPricePerHour": {"n1": 0.10000000149011612, "n2": 0}}}},
  "south": {"instanceTypePrices": {"big": {"vcpu": 8, "zones": ["s1"],
    "onDemandPricePerHour": "3.5"}}}})";

std::shared_ptr<const ScenarioSpec> load_with_catalog(const std::string& cloud_fields) {
  return load_files({{"shop.json", R"({"groups": {"web": {"min_size": 1, "max_size": 1,
                        "configurations": {"v1": {"instance_type": "big"}}}}, "cloud": {)" +
                                       cloud_fields + "}}"},
                     {"prices", kTwoRegions}});
}

double first_price(const ScenarioSpec& scenario, Market market) {
  const CloudSpec& cloud = scenario.cloud;
  return present(cloud.pools[cloud.pool_of(ZoneId{}, TypeId{}, market)].price).steps[0].value;
}

TEST(Catalogue, GivesSizesAndPricesByRegionAndZone) {
  const auto north =
      load_with_catalog(R"("zones": ["n1"], "catalog": {"file": "prices", "region": "north"})");
  EXPECT_EQ(north->cloud.types[TypeId{}].vcpus, 8);
  EXPECT_EQ(first_price(*north, Market::kOnDemand), 2);
  // The file holds the nearest 32-bit float.
  EXPECT_EQ(first_price(*north, Market::kSpot), 0.1);
  const auto south =
      load_with_catalog(R"("zones": ["s1"], "catalog": {"file": "prices", "region": "south"})");
  EXPECT_EQ(first_price(*south, Market::kOnDemand), 3.5);
}

TEST(Catalogue, TheScenariosOwnPriceWins) {
  const auto scenario =
      load_with_catalog(R"("zones": ["n1"], "instance_types": {"big": {"price": 1}},
    "catalog": {"file": "prices", "region": "north"})");
  EXPECT_EQ(first_price(*scenario, Market::kOnDemand), 1);
  EXPECT_EQ(first_price(*scenario, Market::kSpot), 0.1);
}

TEST(Catalogue, APriceOfZeroIsUnknownRatherThanFree) {
  const input::Catalog catalog = input::read_catalog({.text = kTwoRegions});
  EXPECT_FALSE(catalog.at("north").types.at("big").spot_prices.contains("n2"));
}

TEST(Catalogue, AMisspeltRegionGetsASuggestion) {
  const auto errors = errors_from([] {
    load_with_catalog(R"("zones": ["n1"], "catalog": {"file": "prices", "region": "nroth"})");
  });
  EXPECT_TRUE(is_one_error(errors, "did you mean `north`?"));
}

TEST(Catalogue, OtherJsonIsRefusedWithTheFormThatIsWanted) {
  for (const auto& [text, words] :
       NamedTexts{{R"({"data": [1, 2]})", "this is not a catalogue"},
                  {R"({"r": {"instanceTypePrices": {"t": {"memory": 8}}}})", "`t` has no `vcpu`"},
                  {R"({"r": {"instanceTypePrices": {"t": {"vcpu": "n/a"}}}})",
                   "`vcpu` must be a number"}}) {
    const input::SourceText source{.text = text};
    EXPECT_TRUE(is_one_error(errors_from([&] { input::read_catalog(source); }), words));
  }
}

}  // namespace
}  // namespace fleetsim
