#pragma once

// The commands that start from Terraform, Pulumi or API files.

#include "tools/cli/session.h"

namespace fleetsim {

ExitStatus import_files(Session& session);

ExitStatus drill_input(Session& session);

}  // namespace fleetsim
