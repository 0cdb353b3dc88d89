#pragma once

// Translates what the API has measured or priced. The groups must have been translated already.

#include "sim/import/translation/translation.h"

namespace fleetsim {

/// CloudMonitor's series become a group's load, or one of its metrics.
void translate_samples(Translation& translation);
/// Prices and the sizes of instance types go under `cloud`.
void translate_market(Translation& translation);
/// A history of scaling activities gives boot times and failure rates.
void translate_activities(Translation& translation);

}  // namespace fleetsim
