// A second provider, as small as one can be, shows that the shared readers need nothing of the
// first.

#include "sim/input/scenario/fields/fields.h"
#include "sim/input/scenario/policies.h"
#include "sim/input/scenario/readers.h"
#include "sim/input/schema/schema.h"
#include "tests/input/loading.h"

namespace fleetsim {

using input::Context;
using input::Node;

namespace {

input::ProviderTables tiny_tables() {
  using namespace input::shapes;
  constexpr int kReserved = 5;
  static const AssumptionTable assumptions{
      assumption_rows::time(Assumption::kBootTime, "start_up", "TINY-1", kMinute, "To boot.")};
  static const input::Record subnet{"Network", input::subnet_fields(kReserved)};
  static const input::Record group{
      "Group", {{"size", input::group_size_shape()}, {"types", list(text())}, input::load_field()}};
  return {.provider = "tiny",
          .assumptions = assumptions,
          .words = {.subnets = "networks", .subnets_field = "networks", .rules_field = "policies"},
          .fleet_fields = {{"groups", map(object(group))}},
          .subnets = {"networks", map(object(subnet))},
          .reserved_addresses = kReserved,
          .requests = {{Verb::kProtect, {.fields = input::selection_fields()}}}};
}

class TinyFormat final : public input::ScenarioFormat {
 public:
  TinyFormat() : input::ScenarioFormat(tiny_tables()) {}

  std::optional<input::CatalogType> estimate_type(std::string_view name) const override {
    return name == "small" ? std::optional(input::CatalogType{.vcpus = 1}) : std::nullopt;
  }
  std::vector<const Node*> metrics_watched_by(const Node&) const override { return {}; }
  void read_definitions(Context&) const override {}
  GroupSpec read_group(Context& context, const Node& node) const override {
    GroupSpec group{
        .name = node.key,
        .settings = {.max_size = node.value<int>("size"), .subnets = {SubnetId{}, SubnetId{1}}},
        .configurations = {{.id = context.configuration_name(node.key),
                            .types = input::read_type_list(context, present(node.get("types")))}}};
    const input::GroupMetrics metrics(context, node, group);
    return group;
  }
  GroupSpec read_node_pool(Context&, const Node&) const override { return {}; }
  void read_cluster(Context&) const override {}
  void read_request(Context&, const Node&, TimelineEntry&) const override {}
  void add_default_prices(Context&) const override {}
  void advise_on_group(const Context&, GroupId, const input::Reach&) const override {}
  void advise_on_policies(const Context&) const override {}
  void advise_on_cluster(const Context&, const Table<GroupId, input::Reach>&) const override {}
};

constexpr const char* kTinyScenario = R"({
  "Provider": "tiny", "assumptions": {"start_up": "2m"},
  "cloud": {"networks": {"n": {"zone": "a", "cidr_block": "10.0.0.0/28"}}},
  "groups": {"web": {"Size": 3, "types": "small", "load": {"demand": 10, "per_instance": 5}}},
  "timeline": [{"at": "1h", "do": "protect", "count": 1}]})";

class TwoProviders : public testing::Test {
 protected:
  TwoProviders() {
    loader.provide("plain.json", kPlainScenario);
    loader.provide("tiny.json", kTinyScenario);
  }

  std::vector<input::Diagnostic> errors_in(const std::string& file, const std::string& setting) {
    return errors_from([&] { loader.load({.files = {file}, .settings = {setting}}); });
  }

  const Provider& first = *api::providers().front();
  static const input::ScenarioFormat& format() {
    static const TinyFormat tiny_format;
    return tiny_format;
  }
  const Provider tiny{.name = "tiny",
                      .assumptions = format().tables().assumptions,
                      .market = first.market,
                      .words = first.words,
                      .controllers = first.controllers,
                      .citations = first.citations,
                      .kubernetes = first.kubernetes,
                      .pool_managers = first.pool_managers,
                      .format = format,
                      .translator = first.translator,
                      .drill_advisor = first.drill_advisor};
  input::Loader loader{std::array{&first, &tiny}};
};

TEST_F(TwoProviders, AScenarioThatNamesNoneGetsTheFirst) {
  EXPECT_EQ(loader.load({.files = {"plain.json"}}).scenario->provider, &first);
}

TEST_F(TwoProviders, TheNamedProviderBringsItsOwnFields) {
  const input::Loaded loaded = loader.load({.files = {"tiny.json"}});
  const ScenarioSpec& scenario = *loaded.scenario;
  EXPECT_EQ(scenario.provider, &tiny);
  EXPECT_EQ(first_settings(scenario).max_size, 3);
  EXPECT_EQ(scenario.cloud.subnets[SubnetId{1}].addresses, 16 - 5);
  EXPECT_EQ(scenario.assumptions[Assumption::kBootTime], 120);
  EXPECT_EQ(scenario.timeline[EntryId{}].verb, Verb::kProtect);
  EXPECT_TRUE(scenario.has_load());
  for (const input::Diagnostic& warning : loaded.warnings) ADD_FAILURE() << render(warning);
}

TEST_F(TwoProviders, ItHasNoneOfTheOthersFieldsOrRequests) {
  EXPECT_TRUE(
      is_one_error(errors_in("tiny.json", "cloud.vswitches={}"), "unknown key `vswitches`"));
  EXPECT_TRUE(
      is_one_error(errors_in("tiny.json", "timeline[0].do=rebalance"), R"(cannot be "rebalance")"));
  for (const std::string& page : {input::json_schema(tiny), input::field_reference(tiny)}) {
    EXPECT_NE(page.find("networks"), std::string::npos);
    EXPECT_EQ(page.find("witch"), std::string::npos);
    EXPECT_EQ(page.find("start_refresh"), std::string::npos);
  }
}

TEST_F(TwoProviders, ABaseOrASettingCanNameIt) {
  loader.provide("child.json", R"({"extends": "tiny.json", "groups": {"web": {"SIZE": 7}}})");
  EXPECT_EQ(first_settings(*loader.load({.files = {"child.json"}}).scenario).max_size, 7);
  loader.provide("none.json", R"({"extends": "tiny.json", "provider": null})");
  EXPECT_FALSE(errors_in("none.json", "seed=1").empty());
  EXPECT_TRUE(errors_in("none.json", "provider=tiny").empty());
}

TEST_F(TwoProviders, AnUnknownNameGetsASuggestion) {
  EXPECT_TRUE(is_one_error(errors_in("plain.json", "provider=tiyn"),
                           "unknown provider `tiyn`; did you mean `tiny`?"));
  EXPECT_TRUE(
      is_one_error(errors_in("plain.json", "provider=7"), "unknown provider `7`; choose from"));
}

TEST_F(TwoProviders, AFragmentThatNamesNoneMayFitAny) {
  const auto errors_in_fragment = [&](const char* text) {
    loader.provide("fragment.json", text);
    return errors_from([&] { loader.check_fragment("fragment.json"); });
  };
  EXPECT_TRUE(errors_in_fragment(R"({"groups": {"web": {"size": 1}}})").empty());
  EXPECT_TRUE(is_one_error(errors_in_fragment(R"({"groups": {"web": {"min_sise": 1}}})"),
                           "did you mean `min_size`?"));
  EXPECT_TRUE(is_one_error(
      errors_in_fragment(R"({"provider": "tiny", "groups": {"web": {"min_size": 1}}})"),
      "unknown key `min_size`"));
}

}  // namespace
}  // namespace fleetsim
