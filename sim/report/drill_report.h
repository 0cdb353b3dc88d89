#pragma once

#include <string>

#include "sim/report/page.h"
#include "sim/study/drill.h"

namespace fleetsim {

/// The verdict in one line, with the counts behind it.
std::string drill_headline(const Drill& drill);

std::string drill_page(const Drill& drill, Style style);
std::string drill_json(const Drill& drill);

}  // namespace fleetsim
