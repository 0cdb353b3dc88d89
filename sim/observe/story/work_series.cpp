#include "sim/observe/story/work_series.h"

#include <set>

namespace fleetsim::observe {

std::vector<NamedSelector> by_image(const ScenarioSpec& scenario, Metric metric) {
  constexpr std::size_t kImagesMax = 8;
  std::set<ImageId> images;
  for (const GroupSpec& group : scenario.groups) {
    if (group.load) images.insert(group.load->images.begin(), group.load->images.end());
  }
  std::vector<NamedSelector> lines{{"", {metric}}};
  if (images.size() < 2 || images.size() > kImagesMax) return lines;
  for (const ImageId image : images)
    lines.push_back(
        {scenario.cloud.images[image].name, Selector{metric}.with(Label::kImage, image)});
  return lines;
}

}  // namespace fleetsim::observe
