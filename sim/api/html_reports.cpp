#include "sim/api/html_reports.h"

#include "sim/report/html/html_pages.h"

namespace fleetsim {

std::string run_html(const Trial& trial, const Result& result, const Runner& runner) {
  return run_html_page(result, chart_run(trial, result, result.worst_job, runner));
}

std::string hunt_html(const Hunt& hunt, const Trial& trial, const Runner& runner) {
  return hunt_html_page(hunt, chart_hunt(hunt, trial, runner));
}

std::string drill_html(const Drill& drill, const Runner& runner) {
  return drill_html_page(drill, sketch_drill(drill, runner));
}

std::string suite_html(const Suite& suite, std::span<const Trial> trials, const Runner& runner) {
  return suite_html_page(suite, chart_suite(suite, trials, runner));
}

std::string comparison_html(std::span<const Result> results, std::span<const Trial> trials,
                            const Runner& runner) {
  return comparison_html_page(results, sketch_comparison(results, trials, runner));
}

std::string optimum_html(const Optimum& optimum, const Runner& runner) {
  return optimum_html_page(optimum, chart_optimum(optimum, runner));
}

}  // namespace fleetsim
