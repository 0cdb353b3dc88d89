#pragma once

#include <string>
#include <vector>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/document.h"

namespace fleetsim::input {

class ScenarioFormat;

/// Applies one `PATH=VALUE` or `PATH+PATH=VALUE`, which is all of `argument`, to a scenario.
void apply_setting(Node& scenario, const ScenarioFormat& format, const SourceText& argument,
                   Diagnostics& diagnostics);
/// The value that such a setting gives to this top-level field, if it gives one.
std::optional<Node> value_set_for(std::string_view field, const SourceText& argument);

/// One `--vary PATH=A,B` or `PATH=FROM..TO:STEP`.
struct Variation {
  std::string path;
  std::vector<std::string> values;
};
Variation parse_variation(const std::string& argument);

/// A setting's value as JSON: a bare word gains quotes.
std::string value_as_json(const std::string& value);

}  // namespace fleetsim::input
