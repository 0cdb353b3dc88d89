#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace fleetsim::inline model {

/// Why the service turns a request down. A request returns none when it is accepted.
struct Refusal {
  /// The refusals that reports treat differently from the rest, whatever a provider calls them.
  enum class Kind : std::uint8_t { kOther, kBusy, kSuspended, kCooldown, kNoChange, kBadSizes };

  /// These two are literals in the provider's code.
  std::string_view code;
  std::string_view reason;
  Kind kind = Kind::kOther;

  bool operator==(const Refusal&) const = default;
};

constexpr bool is_refusal(const std::optional<Refusal>& refusal, Refusal::Kind kind) {
  return refusal && refusal->kind == kind;
}

}  // namespace fleetsim::inline model
