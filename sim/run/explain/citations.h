#pragma once

#include "sim/run/explain/explanation.h"
#include "sim/run/explain/recent_events.h"
#include "sim/run/simulation.h"

namespace fleetsim::run {

// The settings that every provider's scenarios spell alike. `CitationRules` has the rest.

std::string cite_time(std::string_view name, const RandomTime& value);
std::string cite_assumption(const fleet::Group& group, AssumptionId id);
/// What decides how long an instance with that image takes to get into service.
Citations cite_boot_time(const fleet::Group& group, ImageId image);
/// What decides whether jobs are interrupted, and how much work that costs.
Citations cite_job_recovery(const JobsSpec& jobs);

/// Call as the event happens.
Citations settings_behind(const Event& event, const Simulation& simulation,
                          const RecentEventsRecorder& recent);

}  // namespace fleetsim::run
