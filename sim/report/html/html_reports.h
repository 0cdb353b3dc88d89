#pragma once

// What `--html` writes. Each replays runs to chart them, and so may throw Interrupted.

#include <span>
#include <string>

#include "sim/report/reports.h"
#include "sim/study/drill/drill.h"
#include "sim/study/hunt/hunt.h"

namespace fleetsim {

std::string run_html(const Trial& trial, const Result& result, const Runner& runner);
/// `trial` is the one that was hunted in.
std::string hunt_html(const Hunt& hunt, const Trial& trial, const Runner& runner);
std::string drill_html(const Drill& drill, const Runner& runner);
std::string suite_html(const Suite& suite, std::span<const Trial> trials, const Runner& runner);
std::string comparison_html(std::span<const Trial> trials, const Runner& runner);
/// `grid` is the candidates as they were before the search.
std::string optimum_html(const Optimum& optimum, std::span<const Candidate> grid, Runner& runner);

}  // namespace fleetsim
