#include "sim/input/kube/quantities.h"

#include <fmt/core.h>

#include <cmath>

#include "sim/input/document/json_text.h"
#include "sim/input/document/literals.h"

namespace fleetsim::input {
namespace {

std::string_view example_of(Unit unit) {
  switch (unit) {
    case Unit::kMillicores:
      return R"(cores, as in 2 or "500m")";
    case Unit::kBytes:
      return R"(memory with its unit, as in "512Mi" or "4Gi")";
    case Unit::kPods:
      break;
  }
  return "a whole number of pods";
}

}  // namespace

std::optional<double> parse_quantity(std::string_view text) {
  static const std::map<std::string_view, double> suffixes{
      {"n", 1e-9},    {"u", 1e-6},    {"m", 1e-3},    {"k", 1e3},     {"M", 1e6},
      {"G", 1e9},     {"T", 1e12},    {"P", 1e15},    {"E", 1e18},    {"Ki", 0x1p10},
      {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}, {"Pi", 0x1p50}, {"Ei", 0x1p60}};
  for (const auto& [suffix, factor] : suffixes) {
    const std::optional<double> number =
        text.ends_with(suffix) ? parse_number(text.substr(0, text.size() - suffix.size()))
                               : std::nullopt;
    if (number) return *number * factor;
  }
  return parse_number(text);
}

std::optional<Amount> read_amount(const Context& context, const Node& object, std::string_view name,
                                  Unit unit, bool may_be_percent) {
  const Node* node = object.get(name);
  if (node == nullptr) return std::nullopt;
  const std::string_view text = trim(node->text);
  if (may_be_percent && text.ends_with('%')) {
    const double percent = parse_number(text.substr(0, text.size() - 1)).value_or(-1);
    if (percent >= 0 && percent <= 100) return Amount{percent, true};
  } else if (const double value = parse_quantity(text).value_or(-1); value >= 0) {
    // Kubernetes would read "4" as four bytes and "512m" as half of one, which nobody means.
    if (unit == Unit::kBytes && (value == 0 || value >= 0x1p17) && value < 0x1p47)
      return Amount{std::ceil(value)};
    if (unit == Unit::kMillicores && value <= 1e5) return Amount{std::ceil(value * 1000 - 1e-6)};
    if (unit == Unit::kPods && value <= 1e9 && std::trunc(value) == value) return Amount{value};
  }
  context.error(*node, fmt::format("`{}` cannot be `{}`", node->path, node->text),
                fmt::format("give {}{}", example_of(unit),
                            may_be_percent ? R"(, or a share such as "10%")" : ""));
  return std::nullopt;
}

Resources read_requests(const Context& context, const Node& object) {
  const auto read = [&](std::string_view name, Unit unit) {
    return read_amount(context, object, name, unit, false).value_or(Amount{}).of(0);
  };
  return {.millicores = read("cpu", Unit::kMillicores), .bytes = read("memory", Unit::kBytes)};
}

Resources read_daemon_sets(const Context& context, const Node& object) {
  return read_requests(context, object) + Resources{.pods = object.value<int>("pods")};
}

int read_minor_version(const Context& context, const Node& version) {
  std::string_view text = trim(version.text);
  if (text.starts_with('v')) text.remove_prefix(1);
  const std::vector<std::string_view> parts = split(text, '.');
  const double minor = parts.size() > 1 && parts[0] == "1" ? parse_number(parts[1]).value_or(0) : 0;
  if (minor >= 20 && minor < 1000) return static_cast<int>(minor);
  context.error(version, fmt::format("`{}` is no Kubernetes version from 1.20 on", version.text),
                R"(write it in quotes, as in "1.30")");
  return 0;
}

std::string read_label_value(const Context& context, const Node* value) {
  if (value == nullptr) return "";
  if (value->is_list() || value->is_object())
    context.error(*value, "a label's value must be text", "put it in quotes");
  return value->is_text() ? value->text : to_json(*value);
}

}  // namespace fleetsim::input
