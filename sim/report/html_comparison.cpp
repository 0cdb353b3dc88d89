// The HTML reports of several scenarios: `test`, `compare` and `optimize`.
#include <fmt/core.h>

#include "sim/model/text.h"
#include "sim/report/html_page.h"
#include "sim/report/html_reports.h"
#include "sim/report/phrases.h"
#include "sim/report/variants.h"

namespace fleetsim {
namespace {

/// The mean, then the ends of its interval.
Json reach_json(const Estimate& estimate) {
  const Interval interval = estimate.ci95.value_or(Interval{estimate.mean, estimate.mean});
  return {json_number(estimate.mean), json_number(interval.low), json_number(interval.high)};
}

Json point_json(const std::string& label, const Estimate& cost, const Estimate& risk, bool passed) {
  return {
      {"label", label}, {"cost", reach_json(cost)}, {"risk", reach_json(risk)}, {"passed", passed}};
}

void add_front(HtmlPage& page, Json points, const Subject& subject, const std::string& risk) {
  Json& front = page.add("front", "Cost against risk",
                         "The numbers are the table's. Nothing is both cheaper and safer than the "
                         "points on the line.");
  front["cost"] = "Cost" + (subject.currency.empty() ? "" : ", " + subject.currency);
  front["risk"] = risk;
  front["points"] = std::move(points);
}

/// The variants of one case; the first is the baseline.
class CaseBlocks {
 public:
  CaseBlocks(HtmlPage& page, std::span<const Result> all, const std::string& case_name)
      : page_(page), all_(all), columns_(columns_of(all)), names_(all) {
    for (const Result& result : all) {
      if (result.subject.case_name == case_name) variants_.push_back(&result);
    }
    if (!case_name.empty()) suffix_ = " in " + names_.of_file(case_name);
    if (!names_.names_files() && all[0].subject.settings.size() == 1) {
      const std::string label = names_.label_of(all[0]);
      sole_setting_ = label.substr(0, label.find('='));
    }
  }

  void add_table(std::span<const Json> sketches) {
    Page::Row header{"#", sole_setting_.empty() ? "Variant" : sole_setting_};
    for (const Column& column : columns_) header.push_back(column.label);
    const bool judges = !variants_[0]->findings.empty();
    if (judges) header.emplace_back("Verdict");
    header.emplace_back("Capacity");
    Json rows;
    for (const Result* result : variants_) {
      Json row{std::to_string(rows.size() + 1), brief_label(*result, "")};
      for (const Column& column : columns_)
        row.push_back(format_estimate(estimate_of(*result, column), column.is_time));
      if (judges)
        row.push_back({{"passed", result->passed}, {"note", weakest_expectation(*result)}});
      row.push_back(sketches[index_of(result - all_.data())]);
      rows.push_back(std::move(row));
    }
    page_.table("Variants" + suffix_, header, std::move(rows), kSketchNote)["sharesScale"] = true;
  }

  void add_differences() {
    Json figures = Json::array();
    for (const Column& column : columns_) {
      Json rows = Json::array();
      for (const Result* result : std::span(variants_).subspan(1)) {
        const auto& change = result->differences[result->subject.figure(column.figure)];
        if (!change) continue;
        const Estimate& estimate = (*change)[index_of(column.stat)];
        rows.push_back({{"label", brief_label(*result, "at ")},
                        {"reach", reach_json(estimate)},
                        {"text", describe_change(estimate, estimate_of(*variants_[0], column).mean,
                                                 column.is_time)}});
      }
      if (!rows.empty()) figures.push_back({{"label", column.label}, {"rows", std::move(rows)}});
    }
    if (figures.empty()) return;
    page_.add(
        "differences", "Against " + names_.label_of(*variants_[0]) + suffix_,
        variants_[0]->runs > 1
            ? "Taken run by run, under the same luck. A bar is a 95% interval; its dot is hollow "
              "if it includes zero."
            : "One run each. If anything is random, `--runs 100` shows whether a difference "
              "is real.")["figures"] = std::move(figures);
  }

  void add_points() {
    Json points = Json::array();
    for (const Result* result : variants_) {
      points.push_back(point_json(names_.label_of(*result), estimate_of(*result, columns_[0]),
                                  estimate_of(*result, columns_[1]), result->passed));
    }
    add_front(page_, std::move(points), variants_[0]->subject, columns_[1].label);
  }

 private:
  /// If only one setting varies, its long name need not be on every row.
  std::string brief_label(const Result& result, const char* lead) const {
    return sole_setting_.empty() ? names_.label_of(result)
                                 : lead + result.subject.settings[0].value;
  }

  HtmlPage& page_;
  std::span<const Result> all_;
  std::vector<Column> columns_;
  VariantNames names_;
  std::vector<const Result*> variants_;
  std::string suffix_;
  std::string sole_setting_;
};

std::vector<std::string> cases_of(std::span<const Result> results) {
  std::vector<std::string> cases;
  for (const Result& result : results) {
    if (std::ranges::count(cases, result.subject.case_name) == 0)
      cases.push_back(result.subject.case_name);
  }
  return cases;
}

void judge_comparison(HtmlPage& page, std::span<const Result> results) {
  const VariantNames names(results);
  struct Tally {
    std::string label;
    bool passed = true;
    double cost = 0;
  };
  // The results come case by case, each with every variant.
  std::vector<Tally> variants(results.size() / cases_of(results).size());
  for (std::size_t index = 0; index < results.size(); ++index) {
    Tally& variant = variants[index % variants.size()];
    variant = {names.label_of(results[index]), variant.passed && results[index].passed,
               variant.cost + results[index].of(Metric::kCost, Stat::kFinal).mean};
  }
  const Tally& best = *std::ranges::min_element(
      variants, {}, [](const Tally& variant) { return std::pair(!variant.passed, variant.cost); });
  const bool judges = std::ranges::any_of(
      results, [](const Result& result) { return !result.findings.empty() || !result.passed; });
  const std::string all = count_of(std::ssize(variants), "variant");
  const std::string cheapest =
      best.passed && !std::isnan(best.cost)
          ? fmt::format("The lowest mean cost{}: {}.", judges ? " among them" : "", best.label)
          : "";
  if (!judges) return page.verdict(std::nullopt, all + ", and no expectations to judge", cheapest);
  const auto passing = std::ranges::count(variants, true, &Tally::passed);
  const bool is_mixed = best.passed && passing < std::ssize(variants);
  page.verdict(
      is_mixed ? std::nullopt : std::optional(best.passed),
      fmt::format("{} of {} meet{} the expectations", passing, all, passing == 1 ? "s" : ""),
      cheapest);
}

/// Each variant's verdict in each case.
void add_league(HtmlPage& page, std::span<const Result> results, std::size_t cases) {
  const VariantNames names(results);
  const std::size_t variants = results.size() / cases;
  Page::Row header{"Variant"};
  std::vector<Page::Row> rows(variants);
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (index % variants == 0) header.push_back(names.of_file(results[index].subject.case_name));
    if (index < variants) rows[index].push_back(names.label_of(results[index]));
    rows[index % variants].emplace_back(verdict_word(results[index].passed));
  }
  page.table("Across the cases", header, rows);
}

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
    const Result& result = standing.telling_case();
    const std::string label = settings_label(result.subject.settings);
    const bool was_dropped = std::ranges::any_of(standing.cases, &Result::is_partial);
    rows.push_back(
        {std::to_string(rows.size() + 1), label, format_estimate(standing.cost),
         format_estimate(standing.risk), std::to_string(result.runs),
         was_dropped && standing.passed() ? "met so far" : verdict_word(standing.passed())});
    points.push_back(point_json(label, standing.cost, standing.risk, standing.passed()));
    points.back()["chosen"] = has_same_settings(result.subject, shown.cases[0].subject);
  }
  add_front(page, std::move(points), shown.cases[0].subject, risk);
  page.table("The front", {"#", "Setting", "Cost", risk, "Runs", "Verdict"}, std::move(rows),
             fmt::format("These figures are the search's own, in which {} took {}.",
                         count_of(static_cast<long long>(optimum.candidates), "setting"),
                         count_of(static_cast<long long>(optimum.simulations), "run")));
}

}  // namespace

std::string suite_html(const Suite& suite, std::span<const Trial> trials, const Runner& runner) {
  std::vector<const Result*> results;
  for (const Result& result : suite.results) results.push_back(&result);
  std::ranges::stable_sort(results, {}, &Result::passed);
  std::vector<SketchOrder> orders;
  for (const Result* result : results) {
    const auto trial = std::ranges::find_if(trials, [&](const Trial& each) {
      return each.subject.arguments == result->subject.arguments;
    });
    orders.push_back({&*trial, result->worst_job});
  }
  const std::vector<Json> sketches = sketch_cells(orders, runner);

  HtmlPage page("test", count_of(std::ssize(results), "scenario"), "");
  const auto failed = std::ranges::count(suite.results, false, &Result::passed);
  page.verdict(
      suite.passed(), fmt::format("{} passed, {} failed", std::ssize(results) - failed, failed),
      suite.rejected.empty() ? ""
                             : count_of(std::ssize(suite.rejected), "file") + " could not be run.");
  std::vector<Page::Row> errors;
  for (const Rejection& file : suite.rejected) errors.push_back({file.file, file.first_line()});
  page.table("Errors", {"File", "First error"}, errors)["prose"] = true;
  Json rows;
  for (const Result* result : results) {
    const Subject& subject = result->subject;
    rows.push_back({subject.file + (subject.case_name.empty() ? "" : " over " + subject.case_name),
                    {{"passed", result->passed}, {"note", weakest_expectation(*result)}},
                    format_estimate(result->of(Metric::kCapacity, Stat::kMin)),
                    format_cost(result->of(Metric::kCost, Stat::kFinal).mean, subject),
                    sketches[rows.size()]});
  }
  page.table("Scenarios", {"Scenario", "Verdict", "Lowest capacity", "Cost", "Capacity"},
             std::move(rows), kSketchNote);
  page.caveats(suite.results);
  return page.finish();
}

std::string comparison_html(std::span<const Trial> trials, const Runner& runner) {
  const std::vector<Result> results = compare(trials);
  std::vector<SketchOrder> orders;
  for (std::size_t index = 0; index < trials.size(); ++index)
    orders.push_back({&trials[index], results[index].worst_job});
  const std::vector<Json> sketches = sketch_cells(orders, runner);

  const std::vector<std::string> cases = cases_of(results);
  const bool is_one_scenario = !VariantNames(results).names_files() && cases.size() == 1;
  HtmlPage page(
      "compare", is_one_scenario ? results[0].subject.name : "A comparison of variants",
      cases.size() == 1 ? conditions_of(results[0]) : count_of(std::ssize(cases), "case"));
  judge_comparison(page, results);
  if (cases.size() > 1) add_league(page, results, cases.size());
  for (const std::string& case_name : cases) {
    CaseBlocks blocks(page, results, case_name);
    blocks.add_table(sketches);
    blocks.add_differences();
    blocks.add_points();
  }
  page.caveats(results);
  return page.finish();
}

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
            optimum.objective,
            format_estimate(
                shown.objective,
                telling.subject.figures[telling.subject.figure(optimum.objective)].is_time)));
  } else {
    page.verdict(false, "No setting meets the expectations", "The nearest miss is " + label + ".");
  }
  add_searched_front(page, optimum, shown);

  const std::vector<Trial> trials = rerun(rivals_of(shown, optimum), grid, runner);
  const std::vector<Result> results = compare(trials);
  for (const std::string& case_name : cases_of(results))
    CaseBlocks(page, results, case_name).add_differences();
  const auto index = index_of(&telling - shown.cases.data());
  const std::string& case_name = telling.subject.case_name;
  page.add("text", "With " + label + (case_name.empty() ? "" : ", in " + case_name));
  add_run_blocks(page, trials[index], results[index], results[index].worst_job, runner);
  page.caveats(shown.cases);
  return page.finish();
}

}  // namespace fleetsim
