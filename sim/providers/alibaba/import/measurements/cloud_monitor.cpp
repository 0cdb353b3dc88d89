#include <fmt/core.h>

#include "sim/import/translation/samples.h"
#include "sim/providers/alibaba/import/measurements/measurements.h"

namespace fleetsim::alibaba {

void translate_samples(import::Translation& translation) {
  const std::vector<const import::Resource*> points = translation.all(import::kSampleKind);
  if (points.empty()) return;
  const std::string statistic =
      translation.options.statistic.empty() ? "Average" : translation.options.statistic;
  std::vector<import::MetricSample> samples;
  for (const import::Resource* point : points) {
    const std::optional<double> time = import::number_at(point->values, "timestamp");
    const std::optional<double> value = import::number_at(point->values, statistic);
    if (!time || !value) {
      translation.draft.pass_over(fmt::format("samples without a timestamp or {}", statistic));
      continue;
    }
    samples.push_back({.resource = point,
                       .time = *time,
                       .value = *value,
                       .group_id = import::text_at(point->values, "scaling_group"),
                       .instance_id = import::text_at(point->values, "instance_id")});
  }
  if (samples.empty()) {
    input::Names keys;
    for (const input::Node& field : points[0]->values.children) keys.push_back(field.key);
    import::reject_file(points[0]->file,
                        fmt::format("no sample has a timestamp and `{}`", statistic),
                        "give `fleetsim import --statistic` one of " + input::list_names(keys));
  }
  import::add_samples(translation, samples);
}

}  // namespace fleetsim::alibaba
