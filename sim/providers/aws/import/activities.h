#pragma once

// Boot times and launch failures from the output of `describe-scaling-activities`.

#include "sim/import/translation/translation.h"

namespace fleetsim::aws {

/// Whether the files hold a launch of this group that has succeeded.
bool has_timed_launches(const import::Translation& translation, const import::GroupDraft& group);

/// The groups must have been translated already.
void translate_activities(import::Translation& translation);

}  // namespace fleetsim::aws
