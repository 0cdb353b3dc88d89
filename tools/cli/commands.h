#pragma once

#include "tools/cli/session.h"

namespace fleetsim::cli {

/// Hands the session's command to the library, and prints and saves what comes back. Throws
/// InputError, OverLimit and Interrupted.
ExitStatus execute(Session& session);

}  // namespace fleetsim::cli
