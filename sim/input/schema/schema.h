#pragma once

#include <string>

namespace fleetsim {

/// The scenario format as a JSON Schema, for editors. It knows only the main spelling of each
/// field.
std::string json_schema();

/// The same as the Markdown page docs/fields.md.
std::string field_reference();

}  // namespace fleetsim
