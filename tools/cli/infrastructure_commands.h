#pragma once

// The commands that start from Terraform, Pulumi or API files.

#include "sim/study/drill.h"
#include "tools/cli/session.h"

namespace fleetsim {

ExitStatus import_files(Session& session);

/// Loads the input, both sides of it if it is a plan, and runs the drills.
Drill perform_drill(Session& session);
ExitStatus drill_input(Session& session);

}  // namespace fleetsim
