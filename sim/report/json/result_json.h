#pragma once

// The parts that the JSON of several commands shares. Field names are a promise: add to them, but
// never rename or remove one. A time is in seconds and ends in `_s`. A value that is unknown or was
// not given is null; only a section that does not apply, such as `spread` of one run, is absent.

#include <span>

#include "sim/report/json/json.h"
#include "sim/run/explain/explanation.h"
#include "sim/study/runner/result.h"

namespace fleetsim::report {

/// What a command prints: `version`, then the fields.
std::string json_document(const Json& fields);

Json mean_and_interval_json(const study::Estimate& estimate);
Json warnings_json(std::span<const Warning> warnings);
Json assumptions_json(const AssumptionSet& used, const study::Subject& subject);
Json accounts_json(std::span<const run::Account> accounts);

Json result_json(const study::Result& result);
/// A result with what tells it from the others of its study.
Json variant_json(const study::Result& result);

}  // namespace fleetsim::report
