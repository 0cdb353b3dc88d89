#pragma once

#include "sim/study/drill/fixes/fix_target.h"

namespace fleetsim::aws {

/// One candidate for each of the service's own settings that a plan changes, which puts it back.
study::FixCandidates undo_own_settings(const study::FixTarget& target,
                                       const study::GroupDrill& before);

}  // namespace fleetsim::aws
