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

namespace fleetsim {

std::string run_page(const Result& result, const std::optional<Story>& story, Style style);
std::string suite_page(const Suite& suite, Style style);
std::string comparison_page(std::span<const Result> variants, Style style);
std::string optimum_page(const Optimum& optimum, Style style);

std::string run_json(const Result& result);
std::string suite_json(const Suite& suite);
std::string comparison_json(std::span<const Result> variants);
std::string optimum_json(const Optimum& optimum);

std::string junit_xml(const Suite& suite);

}  // namespace fleetsim
