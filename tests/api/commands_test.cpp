// The commands as a program calls them: with no command line, no terminal and no files.

#include <gtest/gtest.h>

#include "sim/api/commands/compare.h"
#include "sim/api/commands/drill.h"
#include "sim/api/commands/optimize.h"
#include "sim/api/commands/run.h"
#include "sim/api/commands/test.h"
#include "sim/api/make_loader.h"

namespace fleetsim {

using api::compare_variants;
using api::run_scenario;
using input::InputError;

namespace {

/// Six instances at 0.10 an hour, for two hours.
constexpr const char* kSixInstances = R"({
  "duration": "2h",
  "cloud": {"zones": ["a", "b"], "instance_types": {"t": {"vcpu": 2, "price": 0.1}}},
  "groups": {"web": {"min_size": 0, "max_size": 20, "desired_capacity": 6,
                     "configurations": {"v1": {"instance_types": ["t"], "image_id": "app"}}}}
})";
/// Draws a warning: the scenario has spot instances, and nothing that would reclaim them.
constexpr const char* kSpotWithoutReclaims =
    "groups.web.configurations.v1.spot_strategy=SpotAsPriceGo";

class CallRecorder final : public study::StudyListener {
 public:
  void on_note(const std::string& text) override { calls.push_back("note: " + text); }
  void on_warning(const input::Diagnostic& warning) override {
    warnings.push_back(present(warning.warning_code));
  }
  void on_skipped_variant(const std::string& label, const InputError&) override {
    calls.push_back("skipped " + label);
  }
  void on_rejected_file(const InputError&) override { calls.emplace_back("rejected"); }
  void on_ready() override { calls.emplace_back("ready"); }
  void on_progress(std::size_t done, std::size_t) override {
    most_done = std::max(most_done, done);
  }

  std::vector<std::string> calls;
  std::vector<WarningCode> warnings;
  std::size_t most_done = 0;
};

class Commands : public testing::Test {
 protected:
  using Calls = std::vector<std::string>;

  Commands() {
    loader_.provide("<web>", kSixInstances);
    loader_.provide("<five>", R"({"expect": [{"always": "in_service >= 5"}]})");
  }

  input::Loader loader_ = api::make_loader();
  CallRecorder heard_;
  std::atomic<bool> stop_ = false;
  study::StudyContext context_{loader_, heard_, {.stop = &stop_}};
};

TEST_F(Commands, RunGivesItsResultAndItsProgress) {
  const api::RunResponse run = run_scenario(context_, {.inputs = {.paths = {"<web>"}, .runs = 3}});
  EXPECT_EQ(run.result.runs, 3);
  EXPECT_NEAR(run.result.of(Metric::kCost, study::Stat::kFinal).mean, 6 * 2 * 0.1, 1e-9);
  EXPECT_EQ(heard_.calls, Calls{"ready"});
  EXPECT_EQ(heard_.most_done, 3);
}

TEST_F(Commands, RunTakesExactlyOneFile) {
  EXPECT_THROW(run_scenario(context_, {}), InputError);
  EXPECT_THROW(run_scenario(context_, {.inputs = {.paths = {"<web>", "<five>"}}}), InputError);
  EXPECT_EQ(heard_.calls, Calls{});
}

TEST_F(Commands, AStudyThatIsStoppedBeforeAnyRunThrows) {
  stop_ = true;
  EXPECT_THROW(run_scenario(context_, {.inputs = {.paths = {"<web>"}, .runs = 3}}),
               run::Interrupted);
  EXPECT_THROW(compare_variants(context_, {.paths = {"<web>", "<web>"}}), run::Interrupted);
}

TEST_F(Commands, CompareSkipsAnInvalidVariant) {
  const api::CompareResponse comparison = compare_variants(
      context_, {.paths = {"<web>"}, .variations = {"groups.web.desired_capacity=4,9,21"}});
  EXPECT_EQ(heard_.calls, (Calls{"skipped desired_capacity=21", "ready"}));
  ASSERT_EQ(comparison.results.size(), 2);
  const study::Estimates cost = present(comparison.results[1].differences[index_of(Metric::kCost)]);
  EXPECT_NEAR(cost[index_of(study::Stat::kFinal)].mean, (9 - 4) * 2 * 0.1, 1e-9);
}

TEST_F(Commands, VariantsShareOneWarningAndStrictMakesItAnError) {
  const study::StudyInputs inputs{.paths = {"<web>"},
                                  .settings = {kSpotWithoutReclaims},
                                  .variations = {"groups.web.desired_capacity=4,5,6"}};
  compare_variants(context_, inputs);
  EXPECT_EQ(std::ranges::count(heard_.warnings, WarningCode::kSpotNeverReclaimed), 1);

  study::StudyContext strict(loader_, heard_, {.strict = true});
  EXPECT_THROW(compare_variants(strict, inputs), InputError);
}

TEST_F(Commands, TestGoesOnAfterAnInvalidFile) {
  loader_.provide("<broken>", "{");
  const api::TestResponse test = api::test_scenarios(
      context_, {.inputs = {.paths = {"<broken>", "<web>"}, .fragments = {"<five>"}}});
  EXPECT_EQ(heard_.calls, (Calls{"rejected", "ready"}));
  ASSERT_EQ(test.suite.results.size(), 1);
  EXPECT_TRUE(test.suite.results[0].passed);
  EXPECT_FALSE(test.suite.passed());
}

TEST_F(Commands, OptimizeFindsTheSmallestGroupThatPasses) {
  const study::Optimum optimum = api::optimize_settings(
      context_, {.inputs = {.paths = {"<web>"},
                            .fragments = {"<five>"},
                            .variations = {"groups.web.desired_capacity=3..8"}}});
  EXPECT_EQ(present(optimum.best).settings()[0].value, "5");
}

TEST_F(Commands, DrillNotesAnAcceptedFindingThatItDoesNotHave) {
  const study::Drill drill = api::drill_input(
      context_, {.inputs = {.paths = {"<web>"}}, .options = {.accepted = {"batch:zone-loss"}}});
  EXPECT_EQ(drill.groups_tested, 1);
  EXPECT_EQ(heard_.calls, (Calls{"ready", "note: --accept batch:zone-loss matches no finding"}));
}

}  // namespace
}  // namespace fleetsim
