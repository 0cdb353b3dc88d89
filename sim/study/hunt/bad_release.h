#pragma once

#include <span>
#include <string>

#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::study {

/// An image that turns out to be bad.
struct BadRelease {
  /// Each is a field of the image.
  enum class Flaw : std::uint8_t { kErrors, kSlowness, kCrashes };

  GroupId group{};
  /// One that the scenario brings in itself. Without it, the hunt starts a refresh to a new one.
  std::optional<ImageId> own_image;
  Flaw flaw{};
  /// The field's value; for `crash_after`, in seconds. An error rate of 0 is a sound image.
  double amount = 0;

  /// Gives the flaw to the image, and returns that.
  ImageId spoil(Table<ImageId, Image>& images) const;
  /// "fails 20% of its requests".
  std::string describe_flaw() const;
  bool operator==(const BadRelease&) const = default;
};
constexpr auto names(BadRelease::Flaw) { return words("error_rate", "slowdown", "crash_after"); }

/// The values that a hunt tries for the field, from the most severe. A mild flaw can do more harm
/// than a severe one, by slipping past an alert or outlasting a pause.
std::span<const double> severities_of(BadRelease::Flaw flaw);

}  // namespace fleetsim::study
