#include <fmt/core.h>

#include "sim/report/json/shard_json.h"
#include "tools/cli/commands.h"

namespace fleetsim {
namespace {

Study read_shards(std::span<const std::string> paths) {
  ShardMerger merger;
  const std::string* alternative = paths.data();
  try {
    for (const std::string& path : paths) {
      alternative = &path;
      merger.add(path, read_source(path).text);
    }
    return merger.finish();
  } catch (const ShardError& error) {
    throw InputError(error.what(), error.remedy);
  } catch (const Unreadable& error) {
    throw InputError(fmt::format("cannot read {}: {}", *alternative, error.what()), error.remedy);
  }
}

}  // namespace

ExitStatus publish_shard(Session& session, Study study, Runner& runner) {
  const Options& options = session.options;
  if (!options.events_file.empty() || !options.series_file.empty() || !options.junit_file.empty() ||
      !options.html_file.empty()) {
    throw InputError("a shard writes no events, series, JUnit or HTML",
                     "give --junit to `merge`, and replay the worst run for the others");
  }
  runner.run(study.trials);
  if (options.command != "compare") runner.explain_failures(study.trials);
  if (runner.was_interrupted()) throw Interrupted();
  study.command = options.command;
  study.shard = present(options.shard);
  session.print(write_shard(study));
  return ExitStatus::kFine;
}

ExitStatus merge_shards(Session& session) {
  const Study study = read_shards(session.options.paths);
  if (study.command == "test")
    return publish_suite(session, suite_of(session, study, {}),
                         session.open(session.options.junit_file));
  if (!session.options.junit_file.empty())
    throw InputError("--junit goes with the shards of `test`", "remove it");
  if (study.command == "compare") return publish_comparison(session, study.trials);
  return publish_run(session, summarise(study.trials.at(0)), std::nullopt);
}

}  // namespace fleetsim
