#pragma once

#include "tools/cli/session.h"

namespace fleetsim {

/// Carries out the session's command. Throws InputError.
ExitStatus execute(Session& session);

}  // namespace fleetsim
