#pragma once

// The settings that are worth trying against each fault. None is shown until a rerun has tried it.

#include "sim/study/drill/fixes/fix_target.h"

namespace fleetsim::study {

/// The smaller changes come first, and the provider's own are among them. `lacks_headroom` adds
/// those that only make the group larger. `before` is the group before a plan, or null.
FixCandidates fix_candidates(const GroupDrill& drill, const GroupDrill* before, DrillFault fault,
                             bool is_regression, bool lacks_headroom);

/// A node pool's own settings against a fault that harms the pods on it. `lacks_room` adds those
/// that give it more nodes. `before` is the pool before a plan that makes the harm worse, or null.
FixCandidates fix_candidates_for_pods(const GroupDrill& pool, const GroupDrill* before,
                                      DrillFault fault, bool lacks_room);

/// Those of `fix_candidates` that set something that a plan changes back to its old value.
FixCandidates plan_undos(const GroupDrill& drill, const GroupDrill& before);

}  // namespace fleetsim::study
