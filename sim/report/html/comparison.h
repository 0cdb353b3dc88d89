#pragma once

// The blocks of `compare`'s HTML report that `optimize` shows too.

#include "sim/report/html/html_page.h"

namespace fleetsim::report {

Json point_json(const std::string& label, const study::Estimate& cost, const study::Estimate& risk,
                bool passed);
/// A chart of such points; `cost` and `risk` label its axes.
void add_front(HtmlPage& page, Json points, const std::string& cost, const std::string& risk);

/// For each case, how its variants differ from the first.
void add_differences(HtmlPage& page, std::span<const study::Result> results);

}  // namespace fleetsim::report
