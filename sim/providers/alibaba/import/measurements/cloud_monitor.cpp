#include <fmt/core.h>

#include "sim/import/translation/samples.h"
#include "sim/providers/alibaba/import/measurements/measurements.h"

namespace fleetsim {

void translate_samples(Translation& translation) {
  const std::vector<const Resource*> points = translation.all(kSampleKind);
  if (points.empty()) return;
  const std::string statistic =
      translation.options.statistic.empty() ? "Average" : translation.options.statistic;
  std::vector<MetricSample> samples;
  for (const Resource* point : points) {
    const std::optional<double> time = number_at(point->values, "timestamp");
    const std::optional<double> value = number_at(point->values, statistic);
    if (!time || !value) {
      translation.draft.pass_over(fmt::format("samples without a timestamp or {}", statistic));
      continue;
    }
    samples.push_back({.resource = point,
                       .time = *time,
                       .value = *value,
                       .group_id = text_at(point->values, "scaling_group"),
                       .instance_id = text_at(point->values, "instance_id")});
  }
  if (samples.empty()) {
    Names keys;
    for (const Node& field : points[0]->values.children) keys.push_back(field.key);
    reject_file(points[0]->file, fmt::format("no sample has a timestamp and `{}`", statistic),
                "give `fleetsim import --statistic` one of " + list_names(keys));
  }
  add_samples(translation, samples);
}

}  // namespace fleetsim
