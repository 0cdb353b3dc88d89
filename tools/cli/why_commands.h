#pragma once

#include "tools/cli/session.h"

namespace fleetsim {

ExitStatus explain_run(Session& session);
ExitStatus hunt_faults(Session& session);

}  // namespace fleetsim
