#pragma once

// What `--html` writes. Each replays runs to chart them, and so may throw Interrupted.

#include <span>
#include <string>

#include "sim/study/drill/drill.h"
#include "sim/study/hunt/hunt.h"
#include "sim/study/optimize/optimizer.h"
#include "sim/study/runner/suite.h"

namespace fleetsim {

std::string run_html(const Trial& trial, const Result& result, const Runner& runner);
/// `trial` is the one that was hunted in.
std::string hunt_html(const Hunt& hunt, const Trial& trial, const Runner& runner);
std::string drill_html(const Drill& drill, const Runner& runner);
std::string suite_html(const Suite& suite, std::span<const Trial> trials, const Runner& runner);
std::string comparison_html(std::span<const Result> results, std::span<const Trial> trials,
                            const Runner& runner);
/// The optimum must have an answer, as it has unless the search was interrupted.
std::string optimum_html(const Optimum& optimum, const Runner& runner);

}  // namespace fleetsim
