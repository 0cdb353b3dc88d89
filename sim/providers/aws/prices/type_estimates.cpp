#include "sim/providers/aws/prices/type_estimates.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "sim/base/table.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"
#include "sim/providers/aws/prices/price_table.h"

namespace fleetsim::aws {
namespace {

/// In multiples of `large`.
std::optional<double> scale_of(std::string_view size) {
  constexpr unsigned kMultipleMax = 224;
  double scale = 1.0 / 16;
  for (const std::string_view small : {"nano", "micro", "small", "medium", "large", "xlarge"}) {
    if (size == small) return scale;
    scale *= 2;
  }
  unsigned multiple = 0;
  const char* rest = std::from_chars(size.begin(), size.end(), multiple).ptr;
  if (std::string_view(rest, size.end()) != "xlarge" || multiple < 2 || multiple > kMultipleMax)
    return std::nullopt;
  return 2 * multiple;
}

double vcpus_of(const TypeName& name, double scale) {
  // Burstable types differ in memory and credits, and not in cores, below `large`.
  const bool has_two = name.series == "t" && (name.family != "t2" || name.size == "medium");
  return std::max(has_two ? 2.0 : 1.0, 2 * scale);
}

struct Listing {
  const FamilyPrices* family = nullptr;
  /// As in `FamilyPrices::bands`.
  char band = '.';
};

Listing find_listing(const TypeName& name) {
  const auto* family = std::ranges::find(kFamilyPrices, name.family, &FamilyPrices::name);
  if (family == kFamilyPrices.end()) return {};
  const auto size = index_of(std::ranges::find(kSizes, name.size) - kSizes.begin());
  return {family, size < family->bands.size() ? family->bands[size] : '.'};
}

const GpuTypePrices* find_gpu_type(std::string_view name) {
  const auto* found = std::ranges::find(kGpuTypePrices, name, &GpuTypePrices::name);
  return found != kGpuTypePrices.end() ? found : nullptr;
}

std::optional<double> spot_share_of(int saving) {
  return saving > 0 ? std::optional((100 - saving) / 100.0) : std::nullopt;
}

}  // namespace

std::optional<TypeName> parse_type_name(std::string_view name) {
  const std::vector<std::string_view> parts = input::split(name, '.');
  if (parts.size() != 2) return std::nullopt;
  std::string_view rest = parts[0];
  const std::string_view series = input::take_while(rest, input::is_ascii_letter);
  const std::string_view digits = input::take_while(rest, input::is_ascii_digit);
  if (series.empty() || digits.empty()) return std::nullopt;
  return TypeName{parts[0], series, digits.front() - '0', rest.substr(0, rest.find('-')), parts[1]};
}

TypeTraits traits_of(std::string_view type) {
  const std::optional<TypeName> name = parse_type_name(type);
  if (!name) return {};
  TypeTraits traits{.is_burstable = name->series == "t",
                    .is_bare_metal = name->size.starts_with("metal"),
                    .has_local_storage = name->options.find('d') != std::string_view::npos ||
                                         name->series.starts_with('i') || name->series == "d"};
  if (name->options.starts_with('a')) traits.maker = TypeTraits::Maker::kAmd;
  if (name->options.starts_with('g') || name->family == "a1")
    traits.maker = TypeTraits::Maker::kAmazon;
  return traits;
}

std::optional<input::CatalogType> estimate_type(std::string_view name) {
  const std::optional<TypeName> parts = parse_type_name(name);
  const std::optional<double> scale = parts ? scale_of(parts->size) : std::nullopt;
  if (!parts || !scale) return std::nullopt;
  input::CatalogType type{.vcpus = vcpus_of(*parts, *scale)};
  if (const GpuTypePrices* gpu = find_gpu_type(name)) {
    type.memory_gib = 4 * type.vcpus;
    type.gpus = gpu->gpus;
    type.estimated_price = gpu->price;
    type.estimated_spot_share = spot_share_of(gpu->spot_saving);
  } else if (const Listing listing = find_listing(*parts); listing.family != nullptr) {
    if (listing.band == '.') return std::nullopt;
    type.memory_gib = listing.family->memory_gib * *scale;
    type.estimated_price = listing.family->price * *scale;
    type.estimated_spot_share = spot_share_of(listing.family->spot_saving);
  } else if (const std::size_t kind = std::string_view("cmr").find(parts->series);
             kind != std::string_view::npos) {
    type.memory_gib = type.vcpus * (2U << kind);
  }
  return type;
}

std::vector<std::string> estimated_type_names() {
  std::vector<std::string> names;
  for (const FamilyPrices& family : kFamilyPrices) {
    for (std::size_t size = 0; size < family.bands.size(); ++size) {
      if (family.bands[size] != '.')
        names.push_back(fmt::format("{}.{}", family.name, kSizes.at(size)));
    }
  }
  for (const GpuTypePrices& type : kGpuTypePrices) names.emplace_back(type.name);
  return names;
}

double monthly_reclaim_share(std::string_view name) {
  constexpr std::array kBandMiddles{0.025, 0.075, 0.125, 0.175, 0.25};
  const std::optional<TypeName> parts = parse_type_name(name);
  const GpuTypePrices* gpu = find_gpu_type(name);
  char band = parts ? find_listing(*parts).band : '.';
  if (gpu != nullptr) band = gpu->band;
  if (band == '.') return 0;
  // The median band of all types stands in for one that is not known.
  return kBandMiddles.at(band == '?' ? 3 : index_of(band - '1'));
}

}  // namespace fleetsim::aws
