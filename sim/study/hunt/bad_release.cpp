#include "sim/study/hunt/bad_release.h"

#include <fmt/core.h>

#include "sim/base/text/text.h"

namespace fleetsim::study {

ImageId BadRelease::spoil(Table<ImageId, Image>& images) const {
  std::string name = "hunted-image";
  while (std::ranges::count(images, name, &Image::name) > 0) name += "-2";
  const ImageId id = own_image ? *own_image : images.add({.name = name});
  if (flaw == Flaw::kErrors) images[id].error_rate = amount;
  if (flaw == Flaw::kSlowness) images[id].slowdown = amount;
  if (flaw == Flaw::kCrashes) images[id].crash_after = RandomTime::fixed(from_seconds(amount));
  return id;
}

std::string BadRelease::describe_flaw() const {
  if (amount == 0) return "has no flaw, as the refresh alone does the harm";
  if (flaw == Flaw::kErrors) return fmt::format("fails {} of its requests", format_percent(amount));
  if (flaw == Flaw::kSlowness) return fmt::format("is {} slower", format_percent(amount - 1));
  return fmt::format("crashes {} after it starts", format_duration(from_seconds(amount)));
}

std::span<const double> severities_of(BadRelease::Flaw flaw) {
  static constexpr std::array kErrorRates{1.0, 0.2, 0.05, 0.01, 0.002};
  static constexpr std::array kSlowdowns{2.0, 1.4, 1.2, 1.1};
  static constexpr std::array kCrashTimes{120.0, 600.0, 1800.0, 3600.0};
  if (flaw == BadRelease::Flaw::kErrors) return kErrorRates;
  return flaw == BadRelease::Flaw::kSlowness ? kSlowdowns : kCrashTimes;
}

}  // namespace fleetsim::study
