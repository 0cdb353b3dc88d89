#pragma once

#include "tools/cli/session.h"

namespace fleetsim {

/// A JSON object that amounts to the trial's scenario from where `--out` will be: it extends the
/// inputs, and repeats each `--set`. Throws InputError if no file can say that.
std::string regression_base(Session& session, const Trial& trial);

}  // namespace fleetsim
