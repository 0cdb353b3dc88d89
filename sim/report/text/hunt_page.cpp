// The report of `hunt`.
#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/report/explain_report.h"
#include "sim/report/hunt_report.h"
#include "sim/report/wording/backticks.h"
#include "sim/report/wording/phrases.h"

namespace fleetsim::report {
namespace {

std::string counted(std::size_t count, std::string_view noun) {
  return count_of(static_cast<long long>(count), noun);
}

std::string ways_to_widen(const study::Hunt& hunt) {
  const std::string_view others = "raise --faults, --longest or --budget, or change --kinds";
  if (hunt.budget.zones >= hunt.zones_in_cloud) return fmt::format("To search wider, {}.", others);
  return fmt::format(
      "To search wider, allow a fault in every zone at once, as `drill` does, with --zones {}; or "
      "{}.",
      hunt.zones_in_cloud, others);
}

}  // namespace

std::string headline_of(const study::Hunt& hunt) {
  if (hunt.fails_unaided) return "FAILED with no fault added, so there was no hunt";
  if (!hunt.weakness)
    return hunt.is_partial ? "PARTIAL: nothing found before the interruption" : "Nothing found";
  const study::Weakness& weakness = *hunt.weakness;
  const study::ExpectationInfo& expectation =
      weakness.result.subject.expectations[weakness.expectation];
  return fmt::format("FOUND: {} break{} `{}`", counted(weakness.faults.size(), "fault"),
                     weakness.faults.size() == 1 ? "s" : "", expectation.name_or_text());
}

std::string effort_of(const study::Hunt& hunt) {
  const study::HuntBudget& budget = hunt.budget;
  std::vector<std::string> sets;
  for (std::size_t size = 1; size <= hunt.tried.size(); ++size) {
    if (hunt.tried[size - 1] > 0)
      sets.push_back(
          fmt::format("{} of {}", counted(hunt.tried[size - 1], "set"), counted(size, "fault")));
  }
  std::vector<std::string> kinds;
  kinds.reserve(budget.kinds.size());
  for (const Verb kind : budget.kinds) kinds.emplace_back(study::name_of_fault(kind));
  std::string text = fmt::format(
      "Tried {} in {}, {}. The limits: {}, {} ({}), each for up to {}, in {} at a time.",
      sets.empty() ? "nothing" : join(sets, " and "), counted(hunt.runs, "run"),
      budget.is_blind
          ? "all at random"
          : "aimed at " + counted(hunt.fragile_moments, "fragile moment") + " and at random",
      counted(budget.runs, "run"), counted(budget.faults, "fault"), join(kinds, ", "),
      format_duration(budget.longest), counted(budget.zones, "zone"));
  if (hunt.weakness) {
    return text + fmt::format(" Shrinking took {} more{}.", counted(hunt.shrinking_runs, "run"),
                              hunt.is_partial ? ", and was interrupted" : "");
  }
  return text + " This is no proof: other times, other seeds or more faults may break it. " +
         ways_to_widen(hunt);
}

std::vector<Page::Row> fault_rows(const study::Weakness& weakness) {
  const ScenarioSpec& scenario = *weakness.trial.scenario;
  const Profiles none;
  const observe::Narrator narrator(scenario, none);
  std::vector<Page::Row> rows;
  const auto entries = study::entries_of(scenario, weakness.faults);
  for (const study::Fault& fault : weakness.faults) {
    const std::optional<EntryId>& entry = entries[rows.size()];
    std::string text;
    if (entry)
      text = narrator.tell(Event{.body = ActionTaken{*entry, fault.zone, fault.length}}).text;
    if (fault.release) {
      text += fmt::format(
          "{} {}", entry ? "; its image" : "image " + image_of(scenario, *fault.release).name,
          fault.release->describe_flaw());
    }
    rows.push_back({format_duration(fault.at), text, weakness.occasions[rows.size()]});
  }
  return rows;
}

std::string hunt_page(const study::Hunt& hunt, const std::string& saved_as, Style style) {
  Page page(style, !has_backtick_in_name(hunt.baseline.subject));
  page.title(hunt.baseline.subject.name);
  page.paragraph(conditions_of(hunt.baseline));
  page.heading(headline_of(hunt));
  if (hunt.fails_unaided) {
    write_verdicts(page, hunt.baseline);
    write_metrics(page, hunt.baseline);
    page.paragraph("Fix that first, or aim at an expectation that holds with --expect.");
    return page.finish();
  }
  if (const std::optional<study::Weakness>& weakness = hunt.weakness) {
    page.table({"Time", "Fault", ""}, fault_rows(*weakness), false);
    page.table({"Verdict", "Expectation", "Seen"},
               {{verdict_word(false),
                 label_of(weakness->result.subject.expectations[weakness->expectation]),
                 evidence_of(weakness->result, weakness->expectation)}},
               false);
    write_metrics(page, weakness->result);
    write_accounts(page, weakness->accounts);
  } else {
    write_metrics(page, hunt.baseline);
  }
  page.paragraph(effort_of(hunt));
  if (hunt.weakness) {
    page.paragraph(saved_as.empty()
                       ? "--out FILE saves this as a scenario that fails until it is fixed."
                       : "Saved as a scenario that fails until this is fixed: " + saved_as);
  }
  page.fold("Details");
  write_assumptions(page, {hunt.weakness ? &hunt.weakness->result : &hunt.baseline, 1});
  return page.finish();
}

}  // namespace fleetsim::report
