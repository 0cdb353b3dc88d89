#include "tools/cli/flag_values.h"

#include <fmt/core.h>

#include <charconv>

#include "sim/base/limits.h"
#include "sim/input/document/diagnostics.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::cli {

using input::InputError;

std::uint64_t parse_whole_number(std::string_view flag, std::string_view text, std::uint64_t min,
                                 std::uint64_t max) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || value < min || value > max) {
    throw InputError(fmt::format("{} cannot be `{}`", flag, text),
                     fmt::format("give a whole number from {} to {}", min, max));
  }
  return value;
}

study::Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> parts = input::split(text, '/');
  if (parts.size() != 2)
    throw InputError(fmt::format("--shard cannot be `{}`", text), "write K/N, as in 1/4");
  const std::uint64_t count = parse_whole_number("The N of --shard K/N", parts[1], 1, kRunsMax);
  return {static_cast<int>(parse_whole_number("The K of --shard K/N", parts[0], 1, count)),
          static_cast<int>(count)};
}

Duration parse_length(std::string_view flag, std::string_view text, Duration min) {
  const std::optional<Duration> length = input::parse_duration(text);
  if (!length || *length < min || *length > kDurationMax) {
    throw InputError(fmt::format("{} cannot be `{}`", flag, text),
                     fmt::format("give a time from {} to {}, such as 30m", format_duration(min),
                                 format_duration(kDurationMax)));
  }
  return *length;
}

std::vector<Verb> parse_kinds(std::string_view text) {
  std::vector<Verb> all = study::HuntBudget().kinds;
  all.push_back(study::kBadRelease);
  std::vector<Verb> kinds;
  for (const std::string_view part : input::split(text, ',')) {
    const auto kind = std::ranges::find(all, input::trim(part), study::name_of_fault);
    if (kind == all.end()) {
      input::Names known;
      for (const Verb each : all) known.push_back(study::name_of_fault(each));
      throw InputError(fmt::format("--kinds: `{}` is no kind of fault", part),
                       input::suggest(part, known));
    }
    if (std::ranges::count(kinds, *kind) == 0) kinds.push_back(*kind);
  }
  return kinds;
}

double parse_percentage(std::string_view flag, std::string_view text) {
  const double percent =
      input::parse_number(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0))).value_or(-1);
  if (percent < 0 || percent > 100)
    throw InputError(fmt::format("{} cannot be `{}`", flag, text),
                     "give a percentage from 0 to 100");
  return percent;
}

}  // namespace fleetsim::cli
