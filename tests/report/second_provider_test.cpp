// Shards and reports take the assumptions from each trial's own provider.

#include <gtest/gtest.h>

#include "sim/api/providers.h"
#include "sim/report/json/shard_json.h"
#include "sim/report/wording/phrases.h"

namespace fleetsim {

using study::Trial;

namespace {

class SecondProvider : public testing::Test {
 protected:
  /// One run that used the provider's `check_interval`, whatever that provider calls it.
  static Trial trial_of(const Provider& provider) {
    Trial trial;
    trial.subject.provider = &provider;
    trial.subject.figures = study::standard_figures();
    trial.subject.assumptions = AssumptionValues(provider.assumptions);
    run::Outcome outcome{.figures = std::vector<observe::Stats>(kCountOf<Metric>)};
    outcome.assumptions_used.set(index_of(Assumption::kCheckInterval));
    trial.outcomes.emplace_back(std::move(outcome));
    return trial;
  }

  std::string shard_of(const Trial& trial) const {
    return report::write_shard({study::ShardedCommand::kRun, {trial}}, {}, both_);
  }

  const Provider& first_ = *api::providers().front();
  AssumptionTable table_{assumption_rows::period(Assumption::kCheckInterval, "poll_period", "X-1",
                                                 7 * kSecond, "How often it polls.")};
  Provider second_{.name = "second",
                   .assumptions = table_,
                   .market = first_.market,
                   .words = first_.words,
                   .controllers = first_.controllers,
                   .citations = first_.citations,
                   .kubernetes = first_.kubernetes,
                   .pool_managers = first_.pool_managers,
                   .format = first_.format,
                   .translator = first_.translator,
                   .drill_advisor = first_.drill_advisor};
  std::array<const Provider*, 2> both_{&first_, &second_};
};

TEST_F(SecondProvider, AShardKeepsItsProviderAndItsAssumptions) {
  Trial trial = trial_of(second_);
  trial.subject.assumptions[Assumption::kCheckInterval] = 11;
  const study::StoredShard stored = report::read_shard("1.out", shard_of(trial), both_);
  const study::Subject& read = stored.trials.at(0).subject;
  EXPECT_EQ(read.provider, &second_);
  EXPECT_EQ(read.assumptions.info(Assumption::kCheckInterval).name, "poll_period");
  EXPECT_EQ(read.assumptions[Assumption::kCheckInterval], 11);
  EXPECT_EQ(stored.trials[0].jobs.at(0).second.assumptions_used,
            present(trial.outcomes[0]).assumptions_used);
}

TEST_F(SecondProvider, AShardThatNamesNoProviderIsOfTheFirst) {
  const std::string text = shard_of(trial_of(first_));
  EXPECT_EQ(text.find(R"("provider":)"), std::string::npos);
  EXPECT_EQ(report::read_shard("1.out", text, both_).trials.at(0).subject.provider, &first_);
}

TEST_F(SecondProvider, AReleaseWithoutItAsksForAnUpgrade) {
  try {
    report::read_shard("1.out", shard_of(trial_of(second_)), std::span(both_).first(1));
    FAIL() << "the shard was read";
  } catch (const input::InputError& error) {
    EXPECT_EQ(error.errors()[0].message, "1.out names `second`, which is from a later release");
  }
}

TEST_F(SecondProvider, AReportOfBothListsTheAssumptionsOfEach) {
  const std::array results{study::summarise(trial_of(first_)), study::summarise(trial_of(second_))};
  const std::vector<report::UsedAssumption> used = report::assumptions_used_in(results);
  ASSERT_EQ(used.size(), 2);
  EXPECT_EQ(used[0].assumption->name, "check_interval");
  EXPECT_EQ(used[1].assumption->name, "poll_period");
  EXPECT_EQ(used[1].values, std::vector<std::string>{"7s"});
}

}  // namespace
}  // namespace fleetsim
