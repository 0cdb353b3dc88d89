#pragma once

// The settings that are worth trying against each fault. None is shown until a rerun has tried it.

#include "sim/study/drill/group_drill.h"

namespace fleetsim {

/// Settings that are tried together, each PATH=VALUE as `--set` takes it.
using FixCandidate = std::vector<std::string>;

/// The smaller changes come first. A candidate need not be valid for this scenario: loading it
/// shows that. `lacks_headroom` adds those that only make the group larger. `before` is the group
/// before a plan, or null.
std::vector<FixCandidate> fix_candidates(const GroupDrill& drill, const GroupDrill* before,
                                         DrillFault fault, bool lacks_headroom);

/// What else follows in the real service when a group changes like this; may be empty.
std::string caveat_of_fix(const GroupSpec& without, const GroupSpec& with);

}  // namespace fleetsim
