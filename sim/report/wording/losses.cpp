#include "sim/report/wording/losses.h"

#include <fmt/core.h>

#include "sim/base/text/text.h"

namespace fleetsim::report {

using study::Result;
using study::Stat;

Loss loss_of(const Result& result) {
  if (result.subject.has_errors)
    return {study::kErrorBudgetLabel, Metric::kErrorBudgetUsed, Stat::kFinal};
  if (result.subject.has_load) return {"Requests dropped", Metric::kUnserved, Stat::kFinal};
  if (result.subject.has_jobs) return {"Most jobs waiting", Metric::kJobsWaiting, Stat::kMax};
  if (result.has_pods()) return {"Most pods pending", Metric::kPodsPending, Stat::kMax};
  return {"Worst shortfall", Metric::kShortfall, Stat::kMax};
}

bool leads_with_lost_instances(const Result& result) {
  return result.is_resized() && !result.subject.has_load && !result.subject.has_jobs &&
         !result.has_pods();
}

std::string describe_lost_instances(const Result& result, const run::Story& story) {
  const double reclaimed = result.of(Metric::kReclaimed, Stat::kFinal).mean;
  if (story.failed == 0 && reclaimed == 0) return "no instance failed or was reclaimed";
  return fmt::format("{} failed, {} reclaimed", count_of(story.failed, "instance"),
                     format_number(reclaimed));
}

std::string describe_failed_launches(const Result& result, const run::Story* story) {
  const double attempts = result.of(Metric::kFailedLaunches, Stat::kFinal).mean;
  const double instances = story != nullptr ? static_cast<double>(story->failed_to_launch) : 0;
  if (instances == 0) {
    return fmt::format("{} failed launch attempt{}", format_number(attempts),
                       attempts == 1 ? "" : "s with retries");
  }
  if (instances >= attempts) return format_number(attempts) + " failed to launch";
  return fmt::format("{} failed to launch ({} attempts with retries)", format_number(instances),
                     format_number(attempts));
}

}  // namespace fleetsim::report
