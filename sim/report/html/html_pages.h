#pragma once

// The reports with charts, each as one HTML file that needs no other.

#include <span>
#include <string>

#include "sim/study/charts/report_charts.h"

namespace fleetsim {

std::string run_html_page(const Result& result, const RunCharts& charts);
std::string hunt_html_page(const Hunt& hunt, const RunCharts& charts);
std::string drill_html_page(const Drill& drill, std::span<const Sketch> sketches);
std::string suite_html_page(const Suite& suite, std::span<const SuiteEntry> entries);
std::string comparison_html_page(std::span<const Result> results, std::span<const Sketch> sketches);
std::string optimum_html_page(const Optimum& optimum, const OptimumCharts& charts);

}  // namespace fleetsim
