#include "sim/api/commands/drill.h"

#include <fmt/core.h>

#include "sim/study/assembly/drill_setup.h"

namespace fleetsim::api {

study::Drill drill_input(study::StudyContext& context, const DrillRequest& request) {
  const study::DrillSetup loaded = study::load_drill(context, request.inputs, request.options);
  context.announce_ready();
  study::Drill drill = study::run_drill(loaded, study::Runner(context.runner_options()));

  // The warnings come only now, because the drill drops some of the scenario's and adds its own.
  std::vector<input::Diagnostic> warnings;
  for (const Warning& warning : drill.subject.warnings) {
    if (!drill.subject.allows(warning.code)) warnings.push_back(study::diagnostic_for(warning, ""));
  }
  context.warn(std::move(warnings));
  for (const std::string& id : drill.needlessly_accepted)
    context.note(fmt::format("--accept {} matches no finding", id));
  return drill;
}

}  // namespace fleetsim::api
