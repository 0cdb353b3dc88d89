#pragma once

// Amounts as Kubernetes writes them: 500m, 1Gi, 25%. A wrong one is reported, and read as none.

#include <optional>

#include "sim/input/scenario/context.h"
#include "sim/model/kube/resources.h"

namespace fleetsim::input {

enum class Unit : std::uint8_t { kMillicores, kBytes, kPods };

/// In cores or bytes. None if the text is no quantity.
std::optional<double> parse_quantity(std::string_view text);

std::optional<Amount> read_amount(const Context& context, const Node& object, std::string_view name,
                                  Unit unit, bool may_be_percent = true);

/// `cpu` and `memory`.
Resources read_requests(const Context& context, const Node& object);
Resources read_daemon_sets(const Context& context, const Node& object);

/// The value of a label or a taint, which may be empty or absent.
std::string read_label_value(const Context& context, const Node* value);

/// The 28 of "1.28", or of "v1.28.3" with any suffix.
int read_minor_version(const Context& context, const Node& version);

}  // namespace fleetsim::input
