#include "tools/cli/commands.h"

#include "sim/api/providers.h"
#include "sim/input/schema/schema.h"

namespace fleetsim {

ExitStatus status_of(bool passed, bool is_partial) {
  if (is_partial) return ExitStatus::kInterrupted;
  return passed ? ExitStatus::kFine : ExitStatus::kFailed;
}

ExitStatus execute(Session& session) {
  const std::string& command = session.options.command;
  if (command == "run") return run_scenario(session);
  if (command == "test" || command == "check") return test_scenarios(session);
  if (command == "compare") return compare_variants(session);
  if (command == "optimize") return optimize_settings(session);
  if (command == "hunt") return hunt_faults(session);
  if (command == "explain") return explain_run(session);
  if (command == "import") return import_files(session);
  if (command == "drill") return drill_input(session);
  if (command == "merge") return merge_shards(session);
  const Provider& provider = *providers().front();
  session.print(session.options.format == "markdown" ? field_reference(provider)
                                                     : json_schema(provider));
  return ExitStatus::kFine;
}

}  // namespace fleetsim
