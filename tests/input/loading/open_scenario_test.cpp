// An action that is added to an open scenario must come out as it would from a file.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/input/loading.h"
#include "tests/support/play.h"

namespace fleetsim {
namespace {

constexpr const char* kOpenBase = R"({
  "duration": "3h",
  "cloud": {"zones": ["a", "b"],
            "instance_types": {"t": {"vcpu": 2, "memory_gib": 8, "price": 0.5, "spot_price": 0.1},
                               "listed": {"vcpu": 4, "memory_gib": 8}, "no-memory": {"vcpu": 2}},
            "images": {"bad": {"failure_rate": 1}},
            "pools": [{"instance_type": "listed", "price": 3}, {"zone": "b", "stock": 40}]},
  "groups": {
    "web": {"min_size": 1, "max_size": 10, "desired_capacity": 4,
            "configurations": {"v1": {"instance_types": ["t"], "spot_strategy": "SpotAsPriceGo"}}},
    "boxes": {"group_type": "ECI", "min_size": 1, "max_size": 2,
              "configurations": {"c": {"instance_types": ["no-memory"], "containers": [
                {"name": "app", "image": "app-1"}, {"name": "side", "image": "side-1"}]}}}},
  "node_pools": {"main": {"instance_types": ["t"], "desired_size": 1}},
  "workloads": {"api": {"replicas": 1, "cpu": "500m"}},
  "timeline": [{"name": "first", "at": "1m", "do": "stock_out", "for": "1m"},
               {"at": "5m", "do": "stock_out", "for": "1m"}]})";

constexpr const char* kNewType =
    R"({"do": "set", "group": "web", "configurations": {"v1": {"instance_types": ["ecs.g7.large"]}}})";

/// All that an action can change, with names in the place of ids.
std::vector<std::string> facts_of(const ScenarioSpec& spec) {
  const CloudSpec& cloud = spec.cloud;
  std::vector<std::string> facts;
  for (const CapacityPoolSpec& pool : cloud.pools) {
    const auto first = [](const SharedSeries& series) {
      return series ? series->steps[0].value : -1;
    };
    EXPECT_EQ(&pool, &cloud.pools[cloud.pool_of(pool.zone, pool.type, pool.market)]);
    facts.push_back(fmt::format("{} {} {}: {} {}", cloud.types[pool.type].name,
                                cloud.zones[pool.zone], name_of(pool.market), first(pool.price),
                                first(pool.stock)));
  }
  std::ranges::sort(facts);
  facts.push_back(cloud.currency);
  for (const Image& image : cloud.images) facts.push_back(image.name);
  for (const GroupSpec& group : spec.groups)
    facts.push_back(fmt::format("{}: {}", group.name, fmt::join(group.instance_names, " ")));
  for (const TimelineEntry& entry : spec.timeline) {
    const auto* refresh = std::get_if<RefreshRequest>(&entry.detail);
    facts.push_back(fmt::format(
        "{} [{}] {} {} {} {}", entry.path, entry.random_stream, entry.arguments,
        present(entry.at).count(), entry.changes.size(),
        refresh != nullptr && refresh->image ? cloud.images[*refresh->image].name : ""));
  }
  for (const Warning& warning : spec.warnings)
    facts.push_back(fmt::format("{}: {}", warning.path, warning.message));
  return facts;
}

class Open : public testing::Test {
 protected:
  Open() {
    loader.provide("base.json", kOpenBase);
    open = loader.open({.files = {"base.json"}});
  }

  void add(const std::string& action) {
    const auto minutes = 10 * (std::ssize(entries) + 1);
    EXPECT_EQ(index_of(open->add_action(action, minutes * kMinute)), 2 + entries.size());
    entries.push_back(fmt::format(R"({{"at": "{}m", {})", minutes, action.substr(1)));
  }
  void expect_same_as_file() {
    const auto from_file =
        load_text({kOpenBase, fmt::format(R"({{"timeline": [{}]}})", fmt::join(entries, ","))});
    EXPECT_EQ(open->warnings().size(), from_file->warnings.size());
    EXPECT_EQ(facts_of(open->spec()), facts_of(*from_file));
  }
  std::vector<input::Diagnostic> errors_in(const std::string& action, Time at = kHour) {
    return errors_from([&] { open->add_action(action, at); });
  }
  bool warns(WarningCode code) {
    return std::ranges::count(open->warnings(), code, &input::Diagnostic::warning_code) > 0;
  }

  input::Loader loader{api::providers()};
  std::unique_ptr<input::OpenScenario> open;
  std::vector<std::string> entries;
};

TEST_F(Open, EachActionComesOutAsItDoesFromAFile) {
  for (
      const char* action :
      {R"({"do": "stock_out", "zone": "a"})",
       R"({"Do": "SET", "name": "grow", "group": "web", "MaxSize": "3000", "desired_capacity": null})",
       R"({"do": "attach", "group": "web", "instances": ["i-1", "i-2"]})",
       R"({"do": "detach", "group": "web", "instances": "i-2", "after": "1m"})",
       R"({"do": "start_refresh", "group": "web", "desired_configuration_image_id": "new", "strategy": "x"})",
       R"({"do": "start_refresh", "group": "boxes", "desired_configuration_containers": [{"name": "side", "image": "bad"}]})",
       R"({"do": "start_refresh", "group": "boxes", "desired_configuration_containers": [{"name": "app", "image": "app-2"}]})",
       kNewType, R"({"do": "update_node_pool", "group": "main", "instance_types": ["listed"]})"}) {
    SCOPED_TRACE(action);
    add(action);
    expect_same_as_file();
  }
  EXPECT_EQ(open->spec().timeline[EntryId{2}].random_stream, "stock_out 1");
  // The faulty sidecar of the earlier refresh still stands for the instance.
  EXPECT_FALSE(std::get<RefreshRequest>(open->spec().timeline[EntryId{8}].detail).image);
}

TEST_F(Open, AnActionCanAnswerAWarning) {
  EXPECT_TRUE(warns(WarningCode::kSpotNeverReclaimed));
  add(R"({"do": "spot_reclaim", "count": 1})");
  EXPECT_FALSE(warns(WarningCode::kSpotNeverReclaimed));
}

TEST_F(Open, OnlyANewTypeMovesWhatASimulationRefersTo) {
  const ScenarioSpec& spec = open->spec();
  const auto addresses = [&] {
    return std::tuple(&spec.groups[GroupId{}], &spec.cloud.pools[CapacityPoolId{}],
                      &spec.cloud.types[TypeId{}]);
  };
  const auto before = addresses();
  add(R"({"do": "set", "group": "web", "configurations": {"v1": {"instance_types": ["listed"], "image_id": "new"}}})");
  EXPECT_FALSE(
      errors_in(R"({"do": "stock_out", "instance_type": "ecs.c7.large", "zone": "z"})").empty());
  EXPECT_EQ(addresses(), before);
  EXPECT_EQ(open->revision(), 0);

  add(kNewType);
  EXPECT_EQ(open->revision(), 1);
  EXPECT_EQ(&open->spec(), &spec);
  // A file would number the new type before the one that only `pools` names. Here no id changes.
  EXPECT_EQ(spec.cloud.types[TypeId{2}].name, "listed");
  EXPECT_EQ(spec.cloud.types[TypeId{3}].name, "ecs.g7.large");
}

TEST_F(Open, ABadActionLeavesNoTrace) {
  add(R"({"do": "attach", "group": "web", "instances": ["i-1"]})");
  for (
      const auto& [action, message] : std::vector<std::pair<std::string, std::string>>{
          {"{", "not valid JSON"},
          {"[]", "must be a JSON object"},
          {"{}", "`timeline[3]` has no `do`"},
          {R"({"do": "stock_out", "At": "1h"})", "cannot have `at`"},
          {R"({"do": "stock_out", "every": "1h"})", "cannot have `every`"},
          {R"({"do": "stock_out", "when": "total > 1"})", "cannot have `when`"},
          {R"({"do": "stock_out", "name": "first"})", "an earlier entry is named `first`"},
          {R"({"do": "stock_out", "zome": "a"})", "did you mean `zone`?"},
          {R"({"do": "stock_out", "instance_type": "ecs.c7.large", "zone": "z"})", "unknown zone"},
          {R"({"do": "attach", "group": "web", "instances": ["i-9", "web-1"]})",
           "given to launched"},
          {R"({"do": "start_refresh", "group": "web", "desired_configuration_image_id": "x", "checkpoints": [50]})",
           "must be 100"},
          {R"({"do": "update_node_pool", "group": "main", "instance_types": ["no-memory"]})",
           "has no `memory_gib`"}}) {
    EXPECT_TRUE(is_one_error(errors_in(action), message)) << action;
  }
  EXPECT_TRUE(is_one_error(errors_in(R"({"do": "stock_out"})", 4 * kHour), "past the end"));
  EXPECT_TRUE(is_one_error(errors_in(R"({"do": "remove", "group": "web", "instances": "i-9"})"),
                           "unknown instance"));
  expect_same_as_file();
  add(R"({"do": "stock_out"})");
  add(R"({"do": "remove", "group": "web", "instances": "i-1"})");
  expect_same_as_file();
}

TEST_F(Open, AnExpressionCanNameWhatAnActionBrought) {
  const auto errors = [&](const char* text) {
    return errors_from([&] { open->read_expression(text); });
  };
  EXPECT_TRUE(open->read_expression("in_service > 2").terms[TermId{2}].is_condition());
  EXPECT_TRUE(is_one_error(errors("in_servise"), "did you mean `in_service`?"));
  EXPECT_TRUE(is_one_error(errors("in_service{image=new}"), "matches nothing"));
  add(R"({"do": "start_refresh", "group": "web", "desired_configuration_image_id": "new"})");
  EXPECT_TRUE(errors("in_service{group=web,image=new}").empty());
  EXPECT_TRUE(is_one_error(errors("in_service{group=main,image=new}"), "can match nothing"));
}

}  // namespace
}  // namespace fleetsim
