#include "sim/report/wording/trade_offs.h"

#include <fmt/core.h>

#include <cmath>

#include "sim/base/text/text.h"
#include "sim/report/wording/phrases.h"

namespace fleetsim::report {

using study::Optimum;
using study::Result;
using study::Standing;
using study::Subject;

namespace {

bool minimises_cost(const Optimum& optimum) { return optimum.objective == name_of(Metric::kCost); }

std::vector<const Standing*> standings_to_show(const Optimum& optimum) {
  std::vector<const Standing*> shown;
  if (optimum.answer()) shown.push_back(&*optimum.answer());
  // Under --maximize the front is mostly the values that are too high, each worse than the last.
  for (const std::vector<Standing>* list : {&optimum.neighbours, &optimum.front}) {
    if (list == &optimum.front && optimum.maximises && optimum.answer()) continue;
    for (const Standing& standing : *list) {
      const auto is_same = [&](const Standing* other) {
        return other->has_settings(standing.settings());
      };
      if (std::ranges::none_of(shown, is_same)) shown.push_back(&standing);
    }
  }
  std::ranges::stable_sort(shown, {}, [&](const Standing* standing) {
    return optimum.score_of(standing->objective.mean);
  });
  return shown;
}

/// The latency and the figures of `--metric`, as means over the cases like the others.
void add_extra_figures(TradeOffs& table, const Optimum& optimum) {
  const Subject& subject = table.standings[0]->cases[0].subject;
  std::vector<ComparedFigure> figures;
  if (subject.has_latency) figures.push_back(highest_latency());
  for (const Subject::Figure& figure : subject.figures) {
    if (figure.is_extra && figure.name != optimum.objective)
      figures.push_back(compared_figure(figure));
  }
  for (const ComparedFigure& compared : figures) {
    table.header.push_back(compared.label);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const std::vector<Result>& cases = table.standings[row]->cases;
      study::Estimate mean;
      for (const Result& result : cases)
        mean.mean += estimate_of(result, compared).mean / static_cast<double>(cases.size());
      table.rows[row].push_back(format_estimate(
          cases.size() == 1 ? estimate_of(cases[0], compared) : mean, compared.is_time));
    }
  }
}

std::string remark_on(const Standing& standing, const Optimum& optimum, const VariantNames& names) {
  if (optimum.best && &standing == &*optimum.best) return "the winner";
  if (standing.passed()) return "";
  const Result& result = standing.representative_case();
  const std::string& case_name = result.subject.case_name;
  const bool is_nearest = optimum.nearest_miss && &standing == &*optimum.nearest_miss;
  return fmt::format("{}{}{}", is_nearest ? "the nearest miss; " : "",
                     case_name.empty() ? "" : "in " + names.of_file(case_name) + ", ",
                     weakest_expectation(result));
}

}  // namespace

TradeOffs trade_offs_of(const Optimum& optimum) {
  TradeOffs table{.standings = standings_to_show(optimum)};
  if (table.standings.empty()) return table;
  Results representative;
  for (const Standing* standing : table.standings)
    representative.push_back(&standing->representative_case());
  const VariantNames names(representative);
  const Subject& subject = representative[0]->subject;

  table.header = names.header();
  if (!minimises_cost(optimum)) table.header.push_back(optimum.objective);
  table.header.push_back(cost_heading(subject));
  if (!optimum.minimises_budget()) table.header.emplace_back(optimum.risk_label());
  for (const Standing* standing : table.standings) {
    Page::Row& row = table.rows.emplace_back(names.cells_of(standing->representative_case()));
    if (!minimises_cost(optimum)) row.push_back(format_objective(optimum, *standing));
    row.push_back(format_estimate(standing->cost));
    if (!optimum.minimises_budget()) row.push_back(format_estimate(standing->risk));
  }
  add_extra_figures(table, optimum);
  const bool is_timed = has_worst_times(representative);
  if (is_timed) table.header.emplace_back("Tried with");
  table.header.insert(table.header.end(), {"Runs", "Verdict", ""});
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const Standing& standing = *table.standings[row];
    const bool was_dropped = std::ranges::any_of(standing.cases, &Result::is_partial);
    if (is_timed) table.rows[row].push_back(worst_times_of(representative[row]->subject));
    table.rows[row].insert(
        table.rows[row].end(),
        {std::to_string(representative[row]->runs),
         was_dropped && standing.passed() ? "met so far" : verdict_word(standing.passed()),
         remark_on(standing, optimum, names)});
  }
  const char* answer = optimum.best ? "winner" : "nearest miss";
  table.note = optimum.maximises ? fmt::format("These are the {} and its neighbours.", answer)
                                 : fmt::format(
                                       "These are the {}, its neighbours, and the settings that no "
                                       "other beats on both {} and risk.",
                                       answer, optimum.objective);
  if (is_timed) {
    table.note += fmt::format(
        " The worst time was searched for the {}. Other rows may have borrowed theirs, and may "
        "understate the harm.",
        answer);
  }
  if (optimum.best && std::ranges::any_of(table.standings, [&](const Standing* other) {
        return other->passed() && optimum.score_of(other->objective.mean) <
                                      optimum.score_of(optimum.best->objective.mean);
      })) {
    table.note +=
        " The winner's figures are from further runs; on the search's own runs, it beat every row "
        "that passes.";
  }
  if (const std::string shared = names.shared_settings(); !shared.empty())
    table.note += " " + shared;
  return table;
}

std::string aim_of(const Optimum& optimum) {
  return fmt::format("The {} {} {}that meets the expectations",
                     optimum.maximises ? "highest" : "least", optimum.objective,
                     optimum.is_exhaustive ? "" : "found ");
}

std::string failure_of(const Optimum& optimum) {
  return optimum.is_exhaustive
             ? "No setting meets the expectations"
             : "The search ended before it found a setting that meets the expectations";
}

std::string range_caution(const Optimum& optimum) {
  if (optimum.at_range_end.empty()) return "";
  return fmt::format(
      "The winner is at the end of a range ({}), so a better setting may lie beyond it.",
      study::settings_label(optimum.at_range_end));
}

std::string effort_of(const Optimum& optimum) {
  const auto count = [](std::size_t number) { return format_number(static_cast<double>(number)); };
  const std::string runs = count_of(static_cast<long long>(optimum.simulations), "run");
  if (optimum.is_exhaustive || !optimum.budget) {
    return fmt::format("{} took {}, confirmation included; running them all in full takes {}.",
                       count_of(static_cast<long long>(optimum.candidates), "setting"), runs,
                       count(optimum.exhaustive_simulations));
  }
  return fmt::format(
      "The search was not exhaustive, so a better setting may exist. It tried {} of {} settings in "
      "{}, with a budget of {}. To search further, {}.",
      count(optimum.candidates_tried), count(optimum.candidates), runs, count(*optimum.budget),
      optimum.can_use_more_runs ? "raise --budget or narrow the ranges" : "narrow the ranges");
}

std::string objective_heading(const Optimum& optimum, const Subject& subject) {
  return minimises_cost(optimum) ? cost_heading(subject) : optimum.objective;
}

std::string format_objective(const Optimum& optimum, const Standing& standing) {
  const Subject& subject = standing.cases[0].subject;
  return format_estimate(standing.objective,
                         subject.figures[subject.figure(optimum.objective)].is_time);
}

}  // namespace fleetsim::report
