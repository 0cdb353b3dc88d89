#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/time.h"
#include "sim/model/states.h"

namespace fleetsim::inline model {

/// Whether to buy spot and, if so, whether at any price.
enum class SpotStrategy : std::uint8_t { kNoSpot, kAsPriceGo, kWithPriceLimit };

struct TypeChoice {
  TypeId type{};
  std::optional<int> weight;
  std::optional<double> price_limit;  // Only a launch template's overrides carry their own.
  bool operator==(const TypeChoice&) const = default;
};

struct PriceLimit {
  std::optional<TypeId> type;  // None: every type.
  double limit = 0;
};

/// A pair to try before the others.
struct CustomPriority {
  SubnetId subnet{};
  TypeId type{};
};

struct SubscriptionTerms {
  int months = 1;
  int renewal_months = 0;  // 0: it is not renewed.
};

/// What to launch: one of a group's own configurations, or a version of a launch template.
struct Configuration {
  ConfigurationId id{};
  Duration age{};
  std::vector<TypeChoice> types;
  ImageId image{};
  SpotStrategy spot_strategy = SpotStrategy::kNoSpot;
  std::vector<PriceLimit> price_limits;
  /// How long a new spot instance is safe from reclaim.
  Duration spot_protection{};
  std::vector<CustomPriority> custom_priorities;
  double extra_price = 0;
  std::optional<SubscriptionTerms> subscription;
  Duration active_deadline = kNever;
  std::optional<Duration> termination_grace;
  /// How often its instances report their own metrics; 0 if that is no limit.
  Duration metric_interval{};
  /// It stands alone under its name, and can have no other version.
  bool is_unversioned = false;

  bool is_spot() const { return spot_strategy != SpotStrategy::kNoSpot; }
  bool is_weighted() const {
    return std::ranges::any_of(types,
                               [](const TypeChoice& choice) { return choice.weight.has_value(); });
  }
  /// The hourly bid for a type; none when the instance follows the market.
  std::optional<double> bid_for(const TypeChoice& choice) const {
    if (choice.price_limit) return choice.price_limit;
    if (spot_strategy != SpotStrategy::kWithPriceLimit) return std::nullopt;
    for (const PriceLimit& entry : price_limits) {
      if (entry.type.value_or(choice.type) == choice.type) return entry.limit;
    }
    return std::nullopt;
  }
};

/// A launch template's version as a request names it.
struct TemplateVersion {
  enum class Kind : std::uint8_t { kDefault, kLatest, kNumber };
  Kind kind = Kind::kDefault;
  int number = 0;

  bool operator==(const TemplateVersion&) const = default;
};

struct LaunchTemplate {
  struct Version {
    int number = 1;
    Configuration configuration;
  };

  std::string name;
  std::vector<Version> versions;  // Ascending.
  int default_version = 1;

  const Configuration* find(TemplateVersion wanted) const {
    if (versions.empty()) return nullptr;
    if (wanted.kind == TemplateVersion::Kind::kLatest) return &versions.back().configuration;
    const int number =
        wanted.kind == TemplateVersion::Kind::kNumber ? wanted.number : default_version;
    const auto found = std::ranges::find(versions, number, &Version::number);
    return found == versions.end() ? nullptr : &found->configuration;
  }
};

}  // namespace fleetsim::inline model
