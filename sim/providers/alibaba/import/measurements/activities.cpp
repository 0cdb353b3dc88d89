#include <algorithm>

#include "sim/import/translation/calibration.h"
#include "sim/input/document/literals.h"
#include "sim/providers/alibaba/import/measurements/measurements.h"

namespace fleetsim::alibaba {

using import::Resource;
using import::text_at;

namespace {

/// The times are whole minutes, so a boot of 0s took some part of one.
constexpr Duration kShortestBoot = 30 * kSecond;

/// No field holds the direction or the number asked for, so they are read from a description such
/// as `Add "3" ECS instance`.
std::optional<double> count_in_description(const std::string& description) {
  const std::size_t digits = description.find_first_of("0123456789");
  if (!input::fold(description).starts_with("add") || digits == std::string::npos)
    return std::nullopt;
  return input::parse_number(
      description.substr(digits, description.find_first_not_of("0123456789", digits) - digits));
}

std::optional<import::ScaleOut> as_scale_out(const Resource& activity) {
  const input::Node& values = activity.values;
  const std::string status = input::fold(text_at(values, "status_code"));
  const std::optional<Duration> start = import::time_at(values, "start_time");
  const std::optional<double> asked = count_in_description(text_at(values, "description"));
  std::optional<double> created = import::number_at(values, "created_capacity");
  if (!created && status != "warning") created = status == "successful" ? asked : 0.0;
  // An activity that restarts stopped instances launches none.
  if (!start || !created || import::number_at(values, "started_capacity") > 0 ||
      !import::is_among(status, {"Successful", "Warning", "Failed"}) || (!asked && *created == 0)) {
    return std::nullopt;
  }
  if (status == "successful" && *created == 0) return std::nullopt;
  const double least = *created + (status == "successful" ? 0 : 1);
  import::ScaleOut scale_out{
      .group_id = text_at(values, "scaling_group_id"),
      .start = *start,
      .asked = std::max(least, status == "successful" ? 0 : asked.value_or(0)),
      .created = *created,
      .failure_cause = text_at(values, "error_code")};
  if (const auto end = import::time_at(values, "end_time"))
    scale_out.length = std::max(kShortestBoot, *end - *start);
  return scale_out;
}

}  // namespace

void translate_activities(import::Translation& translation) {
  const std::vector<const Resource*> activities = translation.all(import::kActivityKind);
  if (activities.empty()) return;
  std::vector<import::ScaleOut> scale_outs;
  for (const Resource* activity : activities) {
    if (auto scale_out = as_scale_out(*activity)) {
      scale_outs.push_back(std::move(*scale_out));
    } else {
      translation.draft.pass_over("activities that are no finished scale-out");
    }
  }
  const Resource history{.file = activities[0]->file, .address = activities[0]->type};
  import::calibrate(translation, std::move(scale_outs), history,
                    "each timed to the minute and by its slowest instance, hook waits included",
                    import::Retries::kInARow);
}

}  // namespace fleetsim::alibaba
