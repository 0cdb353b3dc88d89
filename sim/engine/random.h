#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "sim/base/time.h"

namespace fleetsim::inline engine {

inline constexpr double kNormal95thPercentile = 1.6448536269514722;

/// The key of a random stream. A draw depends on its key alone, never on the draws before it, so
/// two variants of a scenario meet the same faults and a new group disturbs no other.
class RandomKey {
 public:
  RandomKey() = default;
  RandomKey(std::uint64_t seed, std::uint64_t run) : key_(scramble(scramble(seed) + run)) {}

  /// The stream of one purpose or entity within this one.
  constexpr RandomKey of(std::uint64_t part) const {
    return RandomKey(scramble(key_ ^ (part * kOddGolden)));
  }
  constexpr RandomKey of(std::string_view name) const {
    std::uint64_t hash = 0xCBF29CE484222325U;  // FNV-1a, since std::hash differs between libraries.
    for (const char letter : name) {
      hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3U;
    }
    return of(hash);
  }

  constexpr std::uint64_t bits() const { return key_; }
  /// Uniform in [0, 1).
  double fraction() const { return static_cast<double>(key_ >> 11U) * 0x1p-53; }
  /// Uniform in [0, count).
  std::size_t below(std::size_t count) const { return key_ % count; }
  double standard_normal() const;
  double standard_exponential() const;

 private:
  static constexpr std::uint64_t kOddGolden = 0x9E3779B97F4A7C15U;

  explicit constexpr RandomKey(std::uint64_t key) : key_(key) {}

  /// One step of SplitMix64.
  static constexpr std::uint64_t scramble(std::uint64_t x) {
    x += kOddGolden;
    x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31U);
  }

  std::uint64_t key_ = 0;
};

/// A length of time that is fixed or drawn from a distribution.
class RandomTime {
 public:
  RandomTime() = default;
  static RandomTime fixed(Duration length);
  static RandomTime exponential(Duration mean);
  static RandomTime lognormal(Duration median, Duration p95);
  static RandomTime uniform(Duration min, Duration max);
  static RandomTime empirical(std::vector<Duration> samples);

  bool is_fixed() const { return kind_ == Kind::kFixed; }
  /// The middle of the distribution, for advice and limits.
  Duration typical() const { return typical_; }
  Duration draw(RandomKey random_key) const {
    return is_fixed() ? typical_ : draw_random(random_key);
  }
  /// The same as `draw(owner.of(purpose))`, but a fixed time is spared the making of that key.
  [[gnu::always_inline]] Duration draw(RandomKey owner, std::string_view purpose) const {
    return is_fixed() ? typical_ : draw_random(owner.of(purpose));
  }

 private:
  enum class Kind : std::uint8_t { kFixed, kExponential, kLognormal, kUniform, kEmpirical };

  RandomTime(Kind kind, Duration typical, double spread = 0)
      : kind_(kind), typical_(typical), spread_(spread) {}
  Duration draw_random(RandomKey random_key) const;

  Kind kind_ = Kind::kFixed;
  Duration typical_{};
  double spread_ = 0;  // Sigma of a lognormal.
  std::vector<Duration> samples_;
};

}  // namespace fleetsim::inline engine
