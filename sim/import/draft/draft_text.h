#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/input/document/document.h"

namespace fleetsim::import {

/// Comments, by the path of the field that they go above.
using Remarks = std::map<std::string, std::vector<std::string>>;

/// JSON with comments, with whatever fits on one line kept there.
std::string print_draft(const input::Node& root, const Remarks& remarks);

}  // namespace fleetsim::import
