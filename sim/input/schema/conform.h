#pragma once

#include <functional>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/document.h"
#include "sim/input/schema/shape.h"

namespace fleetsim::input {

/// The fields of an object or timeline entry of this shape; null for other shapes.
const Record* record_of(const Shape& shape);

/// The alternative of `shape` that is for this kind of value.
const Shape& alternative_for(const Shape& shape, Node::Kind kind);

/// Gives every known key its one spelling, so that documents can be merged.
void respell(Node& node, const Shape& declared, Diagnostics& diagnostics);

struct KeyAdvice {
  std::string cause;
  std::string help;
};
/// Says what is wrong with a key that the record lacks, if it knows more than that.
using KeyAdvisor =
    std::function<std::optional<KeyAdvice>(const std::string& key, const Record& record)>;

/// Checks a whole document. Wrong values are reported and dropped, defaults are filled in, and
/// times, quoted numbers and choices are read, so that what is left can be trusted.
/// `path` is where `root` stands, if it is a part of a larger document.
void conform(Node& root, const Shape& shape, Diagnostics& diagnostics, const std::string& path = "",
             const KeyAdvisor& advisor = {});
/// The same for a file that is laid over another, and so need not have the required fields.
void conform_fragment(Node& root, const Shape& shape, Diagnostics& diagnostics);

/// Warns of each simulated field that no reader asked for.
void warn_of_unread(const Node& root, Diagnostics& diagnostics);

}  // namespace fleetsim::input
