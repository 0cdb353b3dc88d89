#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

namespace fleetsim::inline model {

inline constexpr std::int64_t kMebibyte = std::int64_t{1} << 20U;
inline constexpr std::int64_t kGibibyte = std::int64_t{1} << 30U;

/// What a pod requests, or a node has.
struct Resources {
  std::int64_t millicores = 0;
  std::int64_t bytes = 0;
  std::int64_t gpus = 0;
  std::int64_t pods = 0;

  bool operator==(const Resources&) const = default;

  Resources operator*(std::int64_t count) const {
    return {millicores * count, bytes * count, gpus * count, pods * count};
  }
  Resources operator+(const Resources& other) const {
    return {millicores + other.millicores, bytes + other.bytes, gpus + other.gpus,
            pods + other.pods};
  }
  Resources operator-(const Resources& other) const { return *this + other * -1; }

  bool covers(const Resources& need) const {
    return millicores >= need.millicores && bytes >= need.bytes && gpus >= need.gpus &&
           pods >= need.pods;
  }

  /// How many pods with these requests fit.
  std::int64_t room_for(const Resources& each) const {
    if (!covers(each)) return 0;
    const auto times = [](std::int64_t have, std::int64_t need) {
      return need > 0 ? have / need : std::numeric_limits<std::int64_t>::max();
    };
    return std::min({times(millicores, each.millicores), times(bytes, each.bytes),
                     times(gpus, each.gpus), times(pods, each.pods)});
  }

  Resources least_with(const Resources& other) const {
    return {std::min(millicores, other.millicores), std::min(bytes, other.bytes),
            std::min(gpus, other.gpus), std::min(pods, other.pods)};
  }
};

/// `part` over `whole`. A resource that a node lacks altogether counts as fully used.
inline double share_of(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 1;
}

/// A number, or a percentage of something.
struct Amount {
  double value = 0;
  bool is_percent = false;

  bool operator==(const Amount&) const = default;

  /// As a scenario writes it.
  std::string text() const;

  /// Percentages round up, as in Kubernetes.
  std::int64_t of(std::int64_t whole) const {
    return static_cast<std::int64_t>(
        is_percent ? std::ceil(static_cast<double>(whole) * value / 100) : value);
  }
};

}  // namespace fleetsim::inline model
