#pragma once

// What `hunt` prints.

#include <string>
#include <vector>

#include "sim/report/text/page.h"
#include "sim/study/hunt/hunt.h"

namespace fleetsim::report {

/// `saved_as` is the regression scenario's file, if there is one.
std::string hunt_page(const study::Hunt& hunt, const std::string& saved_as, Style style);
std::string hunt_json(const study::Hunt& hunt);

/// "2 faults break `...`", or that nothing was found.
std::string headline_of(const study::Hunt& hunt);
/// How much was tried, and within what limits.
std::string effort_of(const study::Hunt& hunt);
/// For each fault its time, what it is, and what goes on in the run when it strikes.
std::vector<Page::Row> fault_rows(const study::Weakness& weakness);

/// A scenario that fails until the weakness is fixed: `base`, a JSON object that extends the
/// hunted files, with the faults and the seed added.
std::string regression_scenario(const study::Weakness& weakness, const std::string& base);

}  // namespace fleetsim::report
