#pragma once

#include "sim/run/explain/explanation.h"
#include "sim/run/explain/recent_events.h"
#include "sim/run/simulation.h"

namespace fleetsim::run {

// The settings that every provider's scenarios spell alike. `CitationRules` has the rest.

std::string cite_time(std::string_view name, const RandomTime& value);
std::string cite_assumption(const cloud::World& world, AssumptionId id);
inline std::string cite_assumption(const fleet::Group& group, AssumptionId id) {
  return cite_assumption(group.world, id);
}
/// What decides how long an instance with that image takes to get into service.
Citations cite_boot_time(const fleet::Group& group, ImageId image);
/// How long the application on that image takes to start; empty if it takes no time.
Citations cite_ready_time(const fleet::Group& group, ImageId image);

Citations cite_suspended_processes(const fleet::Group& group);

/// The image, quota or subnet that makes a launch fail. `subnet_table` is where subnets are
/// declared.
Citations cite_launch_limit(const fleet::Group& group, const Profile& labels, Failure why,
                            std::string_view subnet_table);

/// The names of the types that the group launches now.
std::vector<std::string> launch_type_names(const fleet::Group& group);

/// What decides whether jobs are interrupted, and how much work that costs.
Citations cite_job_recovery(const JobsSpec& jobs);

/// Call as the event happens.
Citations settings_behind(const Event& event, const Simulation& simulation,
                          const RecentEventsRecorder& recent);

}  // namespace fleetsim::run
