#pragma once

// What each command prints.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/report/text/page.h"
#include "sim/run/story.h"
#include "sim/study/optimize/optimizer.h"
#include "sim/study/runner/suite.h"

namespace fleetsim::report {

std::string run_page(const study::Result& result, const std::optional<run::Story>& story,
                     Style style);
std::string suite_page(const study::Suite& suite, Style style);
std::string comparison_page(std::span<const study::Result> variants, Style style);
std::string optimum_page(const study::Optimum& optimum, Style style);

std::string run_json(const study::Result& result);
std::string suite_json(const study::Suite& suite);
std::string comparison_json(std::span<const study::Result> variants);
std::string optimum_json(const study::Optimum& optimum);

std::string junit_xml(const study::Suite& suite);

}  // namespace fleetsim::report
