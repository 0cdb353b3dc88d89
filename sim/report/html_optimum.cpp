// The HTML report of `optimize`.
#include <fmt/core.h>

#include "sim/model/text.h"
#include "sim/report/html_comparison.h"
#include "sim/report/html_reports.h"
#include "sim/report/phrases.h"
#include "sim/report/variants.h"

namespace fleetsim {
namespace {

bool has_same_settings(const Subject& one, const Subject& other) {
  return std::ranges::equal(one.settings, other.settings, {}, &Setting::value, &Setting::value);
}

/// The search gave its candidates unequal runs. To be told apart, they need the same.
std::vector<Trial> rerun(std::span<const Standing* const> standings,
                         std::span<const Candidate> grid, Runner& runner) {
  std::vector<Trial> trials;
  for (const Standing* standing : standings) {
    const auto candidate = std::ranges::find_if(grid, [&](const Candidate& each) {
      return has_same_settings(each[0].subject, standing->cases[0].subject);
    });
    for (Trial trial : *candidate) {
      trial.subject.first_run = standings[0]->cases[0].subject.first_run;
      trials.push_back(std::move(trial));
    }
  }
  runner.run(trials);
  if (runner.was_interrupted()) throw Interrupted();
  return trials;
}

/// The winner, then its neighbours in cost on the front.
std::vector<const Standing*> rivals_of(const Standing& shown, const Optimum& optimum) {
  constexpr std::size_t kRivalsMax = 6;
  std::vector<const Standing*> rivals;
  for (const Standing& standing : optimum.front) {
    if (!has_same_settings(standing.cases[0].subject, shown.cases[0].subject))
      rivals.push_back(&standing);
  }
  const auto distance = [&](const Standing* rival) {
    return std::abs(rival->cost.mean - shown.cost.mean);
  };
  while (rivals.size() > kRivalsMax)
    rivals.erase(distance(rivals.front()) > distance(rivals.back()) ? rivals.begin()
                                                                    : rivals.end() - 1);
  rivals.insert(rivals.begin(), &shown);
  return rivals;
}

void add_searched_front(HtmlPage& page, const Optimum& optimum, const Standing& shown) {
  const std::string risk = optimum.risk_label();
  Json rows;
  Json points = Json::array();
  for (const Standing& standing : optimum.front) {
    Page::Row row = front_row(standing);
    points.push_back(point_json(row[0], standing.cost, standing.risk, standing.passed()));
    points.back()["chosen"] = has_same_settings(standing.cases[0].subject, shown.cases[0].subject);
    row.insert(row.begin(), std::to_string(rows.size() + 1));
    rows.push_back(std::move(row));
  }
  add_front(page, std::move(points), shown.cases[0].subject, risk);
  page.table("The front", {"#", "Setting", "Cost", risk, "Runs", "Verdict"}, std::move(rows),
             fmt::format("These figures are the search's own, in which {} took {}.",
                         count_of(static_cast<long long>(optimum.candidates), "setting"),
                         count_of(static_cast<long long>(optimum.simulations), "run")));
}

}  // namespace

std::string optimum_html(const Optimum& optimum, std::span<const Candidate> grid, Runner& runner) {
  const Standing& shown = present(optimum.best ? optimum.best : optimum.nearest_miss);
  const Result& telling = shown.telling_case();
  const std::string label = settings_label(telling.subject.settings);
  HtmlPage page("optimize", telling.subject.name, conditions_of(telling));
  if (optimum.best) {
    page.verdict(
        true, label,
        fmt::format(
            "The least {} that meets the expectations: {}, on luck that the search never saw.",
            optimum.objective, format_objective(optimum, shown)));
  } else {
    page.verdict(false, "No setting meets the expectations", "The nearest miss is " + label + ".");
  }
  add_searched_front(page, optimum, shown);

  const std::vector<Trial> trials = rerun(rivals_of(shown, optimum), grid, runner);
  const std::vector<Result> results = compare(trials);
  add_differences(page, results);
  const auto index = index_of(&telling - shown.cases.data());
  const std::string& case_name = telling.subject.case_name;
  page.add("text", "With " + label + (case_name.empty() ? "" : ", in " + case_name));
  add_run_blocks(page, trials[index], results[index], results[index].worst_job, runner);
  page.caveats(shown.cases);
  return page.finish();
}

}  // namespace fleetsim
