#include "sim/model/kube/pod_spec.h"

#include <algorithm>
#include <charconv>

#include "sim/base/check.h"

namespace fleetsim::inline model {

std::optional<std::int64_t> integer_in(const std::string& label) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(label.data(), label.data() + label.size(), value);
  return error == std::errc() && end == label.data() + label.size() ? std::optional(value)
                                                                    : std::nullopt;
}

bool LabelRequirement::is_met_by(const Labels& labels) const {
  const auto label = labels.find(key);
  // Every node has a hostname, though none that a scenario could know.
  if (label == labels.end() && key == kHostnameLabel)
    return is_any_of(test, Operator::kNotIn, Operator::kExists);
  if (label == labels.end()) return is_any_of(test, Operator::kNotIn, Operator::kDoesNotExist);
  switch (test) {
    case Operator::kIn:
    case Operator::kNotIn:
      return (std::ranges::count(values, label->second) > 0) == (test == Operator::kIn);
    case Operator::kExists:
    case Operator::kDoesNotExist:
      return test == Operator::kExists;
    case Operator::kGt:
    case Operator::kLt:
      break;
  }
  const std::optional<std::int64_t> value = integer_in(label->second);
  const std::optional<std::int64_t> bound =
      values.empty() ? std::nullopt : integer_in(values.front());
  return value && bound && (test == Operator::kGt ? *value > *bound : *value < *bound);
}

bool PodSpec::selects(const Labels& labels) const {
  const auto is_met = [&](const std::vector<LabelRequirement>& term) {
    return std::ranges::all_of(
        term, [&](const LabelRequirement& each) { return each.is_met_by(labels); });
  };
  return std::ranges::includes(labels, node_selector) &&
         (node_affinity.empty() || std::ranges::any_of(node_affinity, is_met));
}

const Toleration* PodSpec::toleration_of(const Taint& taint) const {
  for (const Toleration& toleration : tolerations) {
    if (toleration.covers(taint)) return &toleration;
  }
  return nullptr;
}

}  // namespace fleetsim::inline model
