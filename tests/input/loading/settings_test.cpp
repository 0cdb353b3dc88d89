#include "sim/input/loading/settings.h"

#include "sim/input/document/json_text.h"
#include "sim/input/loading/scenario_reader.h"
#include "tests/input/series/reading.h"

namespace fleetsim {
namespace {

constexpr const char* kBusyDay = R"({
  "extends": "plain.json",
  "groups": {"web": {"load": {"per_instance": 1, "demand": 100},
                     "scheduled_tasks": {"pre": {"launch_time": "1h", "min_value": 5}}}},
  "timeline": [{"name": "outage", "at": "1h", "do": "zone_outage", "zone": "a"},
               {"at": "2h", "do": "set", "min_size": 2}],
  "expect": [{"name": "up", "always": "total >= 0"}]})";

constexpr const char* kSecondGroup = R"(groups.api={"min_size": 0, "max_size": 5})";

/// `kBusyDay` with a layer and some settings, merged but not checked.
class BusyDay {
 public:
  explicit BusyDay(const std::vector<std::string>& settings = {}, const char* layer = "{}") {
    loader_.provide("plain.json", kPlainScenario);
    loader_.provide("day.json", kBusyDay);
    loader_.provide("layer.json", layer);
    request_ = {.files = {"day.json", "layer.json"}, .settings = settings};
    merged_ = loader_.merge(request_);
  }

  /// Or the error.
  std::string full_path(std::string_view path) const {
    try {
      return input::full_path(merged_.document, merged_.provider->format(), path);
    } catch (const input::InputError& failure) {
      return failure.errors()[0].message + "; " + failure.errors()[0].help;
    }
  }
  std::string value_at(std::string_view path) const {
    const auto value = input::value_at(merged_.document, merged_.provider->format(), path);
    return value ? input::to_json(*value) : "none";
  }
  std::shared_ptr<const ScenarioSpec> load() { return loader_.load(request_).scenario; }

 private:
  input::Loader loader_{api::providers()};
  input::LoadRequest request_;
  input::MergedScenario merged_;
};

TEST(BareKeys, FindTheOnePlaceThatHasThem) {
  const BusyDay day;
  for (const auto& [given, full] : std::initializer_list<std::pair<const char*, const char*>>{
           {"max_size", "groups.web.max_size"},
           {"MaxSize", "groups.web.max_size"},
           {"desired_capacity", "groups.web.desired_capacity"},
           {"balance_mode", "groups.web.balance_mode"},
           {"web.min_size", "groups.web.min_size"},
           {"pre.min_value", "groups.web.scheduled_tasks.pre.min_value"},
           {"pre.desired_capacity", "groups.web.scheduled_tasks.pre.desired_capacity"},
           {"scale", "groups.web.load.demand.scale"},
           {"demand.scale.scale", "groups.web.load.demand.scale.scale"},
           {"balancer.algorithm", "groups.web.load.balancer.algorithm"},
           {"outage.for", "timeline.outage.for"},
           {"spare.vcpu", "cloud.instance_types.spare.vcpu"},
           {R"(["ecs.g7.large"].price)", R"(cloud.instance_types["ecs.g7.large"].price)"},
           {"name", "name"},
           {"timeline[0].at", "timeline.outage.at"},
           {"timeline[1].at", "timeline.1.at"},
       }) {
    EXPECT_EQ(day.full_path(given), full);
  }
}

TEST(BareKeys, ListThePlacesIfThereAreSeveral) {
  EXPECT_EQ(BusyDay().full_path("min_size"),
            "`min_size` fits 2 places; name one of `groups.web.min_size`, `timeline.1.min_size`");
  const auto is_ambiguous = [](const char* setting, const char* key) {
    return BusyDay({setting}).full_path(key).find("fits 2 places") != std::string::npos;
  };
  EXPECT_TRUE(is_ambiguous(kSecondGroup, "desired_capacity")) << "only one group states it";
  EXPECT_TRUE(is_ambiguous(kSecondGroup, "balance_mode")) << "neither does";
  EXPECT_TRUE(is_ambiguous("timeline.1.default_cooldown=5", "default_cooldown"))
      << "the timeline states it, but the group may be meant";
  EXPECT_TRUE(is_ambiguous(R"(timeline.b={"do": "zone_outage", "zone": "b", "for": "1h"})", "for"))
      << "only one outage states it";
}

TEST(BareKeys, SuggestWhatWasMeant) {
  const BusyDay day;
  EXPECT_EQ(day.full_path("max_siez"), "unknown key `max_siez`; did you mean `max_size`?");
  EXPECT_EQ(day.full_path("outgae.at"), "unknown key `outgae`; did you mean `outage`?");
  EXPECT_EQ(day.full_path("outage.zoen"), "`outage` has no `zoen`; did you mean `zone`?");
  EXPECT_EQ(day.full_path("max_size.x"), "`max_size` has no `x`; end the path before this step");
  EXPECT_EQ(day.full_path("web.demand"),
            "`web` has no `demand`; the scenario has `groups.web.load.demand`");
  EXPECT_TRUE(
      is_one_error(errors_from([] { BusyDay({"qqqqq=1"}).load(); }), "unknown key `qqqqq`"));
}

TEST(Settings, ReadAValueOrItsDefault) {
  const BusyDay day({"web.min_size+desired_capacity=3"});
  EXPECT_EQ(day.value_at("groups.web.min_size"), "3");
  EXPECT_EQ(day.value_at("desired_capacity"), "3");
  EXPECT_EQ(day.value_at("outage.may_fail"), "false");
  EXPECT_EQ(day.value_at("demand.scale"), "1");
  EXPECT_EQ(day.value_at("demand.scale.scale"), "1");
  EXPECT_EQ(day.value_at("outage.for"), "none");
  EXPECT_EQ(day.value_at("groups.web.load.cpu.scale"), "none");
  EXPECT_EQ(day.value_at("timeline.other.may_fail"), "none");
}

TEST(Settings, AddAnEntryUnderANewName) {
  const BusyDay day({R"(timeline.more={"do": "fail_instances"})", R"(outage={"do": "stock_out"})",
                     "expect=null", R"(expect.some={"always": "total > 0"})"});
  EXPECT_EQ(day.value_at("timeline.2"), R"({"name":"more","do":"fail_instances"})");
  EXPECT_EQ(day.value_at("timeline.0"), R"({"name":"outage","do":"stock_out"})");
  EXPECT_EQ(day.value_at("expect"), R"([{"name":"some","always":"total > 0"}])");
  for (const char* setting : {"timeline.more.at=1h", "timeline.more=1", "timeline.2={}"})
    EXPECT_TRUE(is_one_error(errors_from([&] { BusyDay({setting}).load(); }), "has no entry"));
}

TEST(Settings, ScaleAnySeries) {
  const std::string steps = R"(demand=[[0, 10], ["1h", 20]])";
  const auto changes = [](const std::vector<std::string>& settings, const char* layer = "{}") {
    return changes_in(*BusyDay(settings, layer).load());
  };
  EXPECT_EQ(changes({"demand.scale=2"}), "0s=200");
  EXPECT_EQ(changes({steps, "demand.scale=2"}), "0s=20 1h=40");
  EXPECT_EQ(changes({steps, "demand.scale=2", "demand.steps.1.1=30"}), "0s=20 1h=60");
  EXPECT_EQ(changes({"demand.scale=2", "demand.scale=3"}), "0s=300");
  EXPECT_EQ(changes({"demand.scale=2", "demand.scale.scale=3"}), "0s=600");
  EXPECT_EQ(changes({"demand.scale.scale=3"}), "0s=300");
  EXPECT_EQ(changes({"demand.scale=2", "demand.steps=[[0, 7]]"}), "0s=14");
  const char* event =
      R"({"groups": {"web": {"load": {"demand": {"scale": [[0, 1], ["1h", 4]]}}}}})";
  EXPECT_EQ(changes({}, event), "0s=100 1h=400");
  EXPECT_EQ(changes({"demand.scale.scale=2"}, event), "0s=200 1h=800");
}

TEST(Settings, WarnIfANumberReplacesAnEvent) {
  const std::string event = R"(demand.scale=[[0, 1], ["1h", 4]])";
  const auto warnings = [](const std::vector<std::string>& settings) {
    return std::ranges::count(BusyDay(settings).load()->warnings, WarningCode::kSeriesDoubtful,
                              &Warning::code);
  };
  EXPECT_EQ(warnings({event, "demand.scale=2"}), 1);
  EXPECT_EQ(warnings({event, "demand.scale=null", "demand.scale=2"}), 0);
  EXPECT_EQ(warnings({event, "demand.scale.scale=2"}), 0);
}

}  // namespace
}  // namespace fleetsim
