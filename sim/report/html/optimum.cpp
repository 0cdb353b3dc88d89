// The HTML report of `optimize`.
#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/report/html/comparison.h"
#include "sim/report/html/html_reports.h"
#include "sim/report/wording/phrases.h"
#include "sim/report/wording/trade_offs.h"

namespace fleetsim {
namespace {

/// The search gave its candidates unequal runs. To be told apart, they need the same.
std::vector<Trial> rerun(std::span<const Standing* const> standings,
                         std::span<const Candidate> grid, Runner& runner) {
  std::vector<Trial> trials;
  for (const Standing* standing : standings) {
    const auto candidate = std::ranges::find_if(grid, [&](const Candidate& each) {
      return standing->has_settings(each[0].subject.settings);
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

/// The answer, then the neighbours that come closest to it in the objective.
std::vector<const Standing*> rivals_of(const Standing& shown, const Optimum& optimum) {
  constexpr std::size_t kRivalsMax = 6;
  std::vector<const Standing*> rivals;
  for (const Standing& standing : optimum.neighbours) rivals.push_back(&standing);
  const auto distance = [&](const Standing* rival) {
    return std::abs(rival->objective.mean - shown.objective.mean);
  };
  while (rivals.size() > kRivalsMax)
    rivals.erase(distance(rivals.front()) > distance(rivals.back()) ? rivals.begin()
                                                                    : rivals.end() - 1);
  rivals.insert(rivals.begin(), &shown);
  return rivals;
}

void add_trade_offs(HtmlPage& page, const Optimum& optimum, const Standing& shown) {
  TradeOffs table = trade_offs_of(optimum);
  Json points = Json::array();
  for (const Standing* standing : table.standings) {
    Page::Row& row = table.rows[points.size()];
    points.push_back(point_json(settings_label(standing->settings()), standing->objective,
                                standing->risk, standing->passed()));
    points.back()["chosen"] = standing == &shown;
    row.insert(row.begin(), std::to_string(points.size()));
  }
  add_front(page, std::move(points), objective_heading(optimum, shown.cases[0].subject),
            optimum.risk_label());
  table.header.insert(table.header.begin(), "#");
  page.table("Trade-offs", table.header, table.rows,
             fmt::format("{} The search of {} took {}.", table.note,
                         count_of(static_cast<long long>(optimum.candidates), "setting"),
                         count_of(static_cast<long long>(optimum.simulations), "run")));
}

}  // namespace

std::string optimum_html(const Optimum& optimum, std::span<const Candidate> grid, Runner& runner) {
  const Standing& shown = present(optimum.answer());
  const Result& representative = shown.representative_case();
  const std::string label = settings_label(representative.subject.settings);
  HtmlPage page("optimize", representative.subject.name, conditions_of(representative));
  if (optimum.best) {
    const std::string value = optimum.objective == name_of(Metric::kCost)
                                  ? describe_cost(shown.cost.mean, representative.subject)
                                  : format_objective(optimum, shown);
    page.verdict(
        true, label,
        fmt::format("The least {} that meets the expectations: {}, measured on fresh seeds.",
                    optimum.objective, value));
  } else {
    page.verdict(
        false, "No setting meets the expectations",
        fmt::format("The nearest miss is {} ({}).", label, weakest_expectation(representative)));
  }
  add_trade_offs(page, optimum, shown);

  const std::vector<Trial> trials = rerun(rivals_of(shown, optimum), grid, runner);
  const std::vector<Result> results = compare(trials);
  if (results.size() > 1) {
    page.add("text", "Its neighbours, on the same seeds",
             "The search gave its settings unequal runs on other seeds, so these figures can "
             "differ from the table's.");
  }
  add_differences(page, results);
  const auto index = index_of(&representative - shown.cases.data());
  const std::string& case_name = representative.subject.case_name;
  page.add("text", "With " + label + (case_name.empty() ? "" : ", in " + case_name));
  add_run_blocks(page, trials[index], results[index], results[index].worst_job, runner);
  page.caveats(shown.cases);
  return page.finish();
}

}  // namespace fleetsim
