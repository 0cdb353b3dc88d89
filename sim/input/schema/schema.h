#pragma once

#include <string>

#include "sim/model/provider.h"

namespace fleetsim::input {

/// A provider's scenario format as a JSON Schema, for editors. It knows only the main spelling of
/// each field.
std::string json_schema(const Provider& provider);

/// The same as the Markdown page docs/fields.md.
std::string field_reference(const Provider& provider);

}  // namespace fleetsim::input
