#pragma once

/// fleetsim's public C++ interface: load a scenario, run or step it, and try a scaling policy of
/// your own. Everything under sim/ is private and may change; this header will keep compiling and
/// meaning the same.

#include "fleetsim/policy.h"
#include "fleetsim/simulation.h"

namespace fleetsim {

/// The whole `fleetsim` program, with these policies added. Returns the exit status.
int run_command_line(int argc, const char* const* argv, const Policies& policies = {});

}  // namespace fleetsim
