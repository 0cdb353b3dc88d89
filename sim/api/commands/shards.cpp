#include "sim/api/commands/shards.h"

#include <fmt/core.h>

#include "sim/api/commands/test.h"
#include "sim/api/providers.h"
#include "sim/report/json/shard_json.h"
#include "sim/study/assembly/grid.h"
#include "sim/study/assembly/suite_loading.h"
#include "sim/study/assembly/trials.h"
#include "sim/study/shard/shard_merger.h"

namespace fleetsim {
namespace {

std::string run_part(StudyContext& context, ShardedStudy study, Shard shard) {
  const bool compares = study.command == ShardedCommand::kCompare;
  context.announce_ready();
  Runner::Options options = context.runner_options();
  options.shard = shard;
  options.run.with_hindsight = compares;
  Runner runner(options);
  runner.run(study.trials);
  if (!compares) runner.explain_failures(study.trials);
  if (runner.was_interrupted()) throw Interrupted();
  return write_shard(study, shard, providers());
}

ShardedStudy read_shards(std::span<const std::string> paths) {
  ShardMerger merger;
  for (const std::string& path : paths) {
    try {
      merger.add(path, read_shard(path, read_source(path).text, providers()));
    } catch (const Unreadable& error) {
      throw InputError(fmt::format("cannot read {}: {}", path, error.what()), error.remedy);
    }
  }
  return merger.finish();
}

}  // namespace

std::string run_shard(StudyContext& context, const StudyInputs& inputs, Shard shard) {
  Trial trial = load_only_trial(context, inputs);
  if (trial.subject.runs == 1) throw InputError("one run cannot be cut into shards", "add --runs");
  return run_part(context, {ShardedCommand::kRun, {std::move(trial)}}, shard);
}

std::optional<std::string> test_shard(StudyContext& context, const StudyInputs& inputs,
                                      Shard shard) {
  LoadedSuite suite = load_suite(context, inputs, false);
  if (!suite.rejected.empty()) return std::nullopt;
  return run_part(
      context, {ShardedCommand::kTest, std::move(suite.trials), std::move(suite.checked)}, shard);
}

std::string compare_shard(StudyContext& context, const StudyInputs& inputs, Shard shard) {
  return run_part(context, {ShardedCommand::kCompare, load_comparison(context, inputs)}, shard);
}

MergedStudy merge_shards(StudyContext& context, std::span<const std::string> paths) {
  ShardedStudy study = read_shards(paths);
  if (study.command == ShardedCommand::kTest) {
    Suite suite{.checked = std::move(study.checked)};
    add_results_to_suite(context, study.trials, suite);
    return suite;
  }
  std::vector<Result> results = compare(study.trials);
  for (const Result& result : results) context.warn_about(result.subject, result.warnings);
  if (study.command == ShardedCommand::kRun) return std::move(results[0]);
  return results;
}

}  // namespace fleetsim
