#pragma once

// Translates what the API has measured or priced. The groups must have been translated already.

#include "sim/import/translation/translation.h"

namespace fleetsim::alibaba {

/// CloudMonitor's series become a group's load, or one of its metrics.
void translate_samples(import::Translation& translation);
/// Prices and the sizes of instance types go under `cloud`.
void translate_market(import::Translation& translation);
/// A history of scaling activities gives boot times and failure rates.
void translate_activities(import::Translation& translation);

}  // namespace fleetsim::alibaba
