#include "sim/providers/alibaba/prices/type_estimates.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "sim/input/document/spelling.h"

namespace fleetsim::alibaba {
namespace {

struct TypeFamily {
  std::string_view name;
  double gib_per_vcpu;
  double price_per_vcpu;  // Linux, pay-as-you-go, for an hour.
};

// clang-format off
constexpr auto kTypeFamilies = std::to_array<TypeFamily>({
    {"c6", 2, 0.195},       {"g6", 4, 0.25},        {"r6", 8, 0.3312},
    {"c6a", 2, 0.1467},     {"g6a", 4, 0.22},       {"r6a", 8, 0.2981},
    {"c6e", 2, 0.2052},     {"g6e", 4, 0.275},      {"r6e", 8, 0.3646},
    {"c6r", 2, 0.1558},     {"g6r", 4, 0.2},        {"r5", 8, 0.5659},
    {"c7", 2, 0.2038},      {"g7", 4, 0.2616},      {"r7", 8, 0.3481},
    {"c7a", 2, 0.1467},     {"g7a", 4, 0.22},       {"r7a", 8, 0.2981},
    {"c7se", 2, 0.2576},    {"g7se", 4, 0.3306},    {"r7se", 8, 0.4305},
    {"c7t", 2, 0.2352},     {"g7t", 4, 0.3019},     {"r7t", 8, 0.393},
    {"c7nex", 2, 0.2548},   {"g7nex", 4, 0.327},    {"g7ne", 4, 0.3625},
    {"c8a", 2, 0.1936},     {"g8a", 4, 0.2552},     {"r8a", 8, 0.3399},
    {"c8ae", 2, 0.22},      {"g8ae", 4, 0.2882},    {"r8ae", 8, 0.3876},
    {"c8i", 2, 0.2038},     {"g8i", 4, 0.2616},     {"r8i", 8, 0.3481},
    {"c8y", 2, 0.1335},     {"g8y", 4, 0.2},        {"r8y", 8, 0.2713},
    {"hfc6", 2, 0.224},     {"hfg6", 4, 0.275},     {"hfr6", 8, 0.3646},
    {"hfc7", 2, 0.2354},    {"hfg7", 4, 0.2896},    {"hfr7", 8, 0.3833},
    {"hfc8i", 2, 0.2354},   {"hfg8i", 4, 0.3022},   {"hfr8i", 8, 0.4021},
    {"u1-c1m2", 2, 0.1755}, {"u1-c1m4", 4, 0.225},  {"u1-c1m8", 8, 0.2981},
    {"u1-c1m1", 1, 0.1669}, {"e-c1m1", 1, 0.047},   {"t6-c1m1", 1, 0.059},
    {"e-c1m2", 2, 0.1125},  {"e-c1m4", 4, 0.1688},
    {"t6-c1m2", 2, 0.118},  {"t6-c1m4", 4, 0.236},
});
// clang-format on

/// The GiB for each vCPU of a family that the table lacks, such as `g5` or `c9i`, by its letter.
std::optional<double> memory_by_letter(std::string_view family) {
  if (family.starts_with("hf")) family.remove_prefix(2);
  const std::size_t position = std::string_view("cgr").find(family.substr(0, 1));
  const bool is_regular = family.size() > 1 && family[1] >= '5' && family[1] <= '9' &&
                          family.find_first_of("-p") == std::string_view::npos;
  if (!is_regular || position == std::string_view::npos) return std::nullopt;
  return 2U << position;
}

}  // namespace

std::optional<double> vcpus_of_size(std::string_view size) {
  constexpr unsigned kMultipleMax = 64;
  if (size == "small") return 1;
  if (size == "large") return 2;
  if (size == "xlarge") return 4;
  unsigned multiple = 0;
  const char* rest = std::from_chars(size.begin(), size.end(), multiple).ptr;
  if (std::string_view(rest, size.end()) != "xlarge" || multiple < 2 || multiple > kMultipleMax)
    return std::nullopt;
  return 4 * multiple;
}

std::optional<input::CatalogType> estimate_type(std::string_view name) {
  const std::vector<std::string_view> parts = input::split(name, '.');
  if (parts.size() != 3 || parts[0] != "ecs") return std::nullopt;
  const auto* family = std::ranges::find(kTypeFamilies, parts[1], &TypeFamily::name);
  const bool is_priced = family != kTypeFamilies.end();
  const std::optional<double> ratio = is_priced ? family->gib_per_vcpu : memory_by_letter(parts[1]);
  const std::optional<double> vcpus = vcpus_of_size(parts[2]);
  if (!ratio || !vcpus) return std::nullopt;
  input::CatalogType type{.vcpus = *vcpus, .memory_gib = *vcpus * *ratio};
  if (is_priced) type.estimated_price = *vcpus * family->price_per_vcpu;
  return type;
}

std::vector<std::string> estimated_type_names() {
  std::vector<std::string> names;
  for (const TypeFamily& family : kTypeFamilies) {
    // Shared and burstable families come in few sizes, and patterns leave them out by default.
    if (family.name.starts_with("e-") || family.name.starts_with('t')) continue;
    for (const char* size : {"large", "xlarge", "2xlarge", "4xlarge", "8xlarge"})
      names.push_back(fmt::format("ecs.{}.{}", family.name, size));
  }
  return names;
}

}  // namespace fleetsim::alibaba
