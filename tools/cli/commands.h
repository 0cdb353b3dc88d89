#pragma once

#include "sim/report/reports.h"
#include "sim/report/json/shard_json.h"
#include "tools/cli/session.h"

namespace fleetsim {

/// Carries out the session's command. It and the commands throw InputError.
ExitStatus execute(Session& session);

ExitStatus run_scenario(Session& session);
/// `test` and `check`.
ExitStatus test_scenarios(Session& session);
ExitStatus compare_variants(Session& session);
ExitStatus optimize_settings(Session& session);
ExitStatus hunt_faults(Session& session);
ExitStatus explain_run(Session& session);
ExitStatus import_files(Session& session);
ExitStatus drill_input(Session& session);
ExitStatus merge_shards(Session& session);

ExitStatus status_of(bool passed, bool is_partial);

/// Runs this shard's part and prints it. The verdict comes with the merge.
ExitStatus publish_shard(Session& session, Study study, Runner& runner);

// How `run`, `test` and `compare` end. `merge` ends in the same way.
ExitStatus publish_run(Session& session, const Result& result, const std::optional<Story>& story);
Suite suite_of(Session& session, const Study& study, std::vector<Rejection> rejected);
ExitStatus publish_suite(Session& session, const Suite& suite, OutputFile* junit);
ExitStatus publish_comparison(Session& session, std::span<const Trial> trials);

}  // namespace fleetsim
