#include "sim/study/drill/fixes/fix_search.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "sim/study/drill/drill_advisor.h"
#include "sim/study/drill/findings.h"
#include "sim/study/drill/fixes/fix_advisor.h"
#include "sim/study/drill/fixes/fix_candidates.h"

namespace fleetsim::study {
namespace {

/// A fix may combine this many candidates, as when a group needs both more zones and more
/// instances.
constexpr int kFixStepsMax = 3;
/// A fix shifts which instances a fault meets, so another finding's figures move a little by
/// chance.
constexpr double kSideEffectTolerance = 0.1;

/// The ways in which one fault's rows are a finding.
struct Severity {
  bool is_worse = false;
  std::set<std::string> failed_expectations;
  bool breaks_expectation = false;
  bool is_weak = false;

  explicit Severity(std::span<const DrillRow> rows) {
    for (const DrillRow& row : rows) {
      const DrillSide& side = present(row.after);
      is_worse |= row.change == DrillChange::kWorse;
      failed_expectations.insert(side.failed_expectations.begin(), side.failed_expectations.end());
      breaks_expectation |= !side.broken_expectations.empty();
      is_weak |= study::is_weak(side, row.fault);
    }
  }

  bool is_finding() const { return is_worse || breaks_expectation || is_weak; }
  auto rank() const { return std::tuple(is_worse, failed_expectations.size(), is_weak); }
  bool adds_to(const Severity& other) const {
    return (is_worse && !other.is_worse) || (is_weak && !other.is_weak) ||
           !std::ranges::includes(other.failed_expectations, failed_expectations);
  }
};

/// The group with some settings changed, and how it fares under the finding's fault.
struct Rerun {
  std::vector<std::string> settings;
  std::shared_ptr<GroupDrill> drill;
  Severity severity;
  DrillRow worst;

  double cost() const { return drill->baseline().cost; }
  /// Among those that resolve the finding only the cost counts; among the others, the damage first.
  auto rank() const {
    const Damage damage = severity.is_finding() ? Damage(present(worst.after)) : Damage();
    return std::tuple(severity.rank(), -damage.lowest_share(), damage.recovery_time(),
                      std::fmin(std::round(100 * std::log(cost())), kNoLimit));
  }
};

bool has_change(std::span<const DrillRow> rows, DrillChange change) {
  return std::ranges::count(rows, change, &DrillRow::change) > 0;
}

std::size_t count_warnings(const ScenarioSpec& scenario, WarningCode code) {
  return index_of(std::ranges::count(scenario.warnings, code, &Warning::code));
}

/// A later setting of a path takes the place of an earlier one.
std::vector<std::string> merge_settings(std::vector<std::string> settings,
                                        const FixCandidate& more) {
  for (const std::string& setting : more.settings) {
    const std::string path = setting.substr(0, setting.find('=') + 1);
    std::erase_if(settings, [&](const std::string& old) { return old.starts_with(path); });
    settings.push_back(setting);
  }
  return settings;
}

class FixSearch {
 public:
  FixSearch(GroupDrill* before, GroupDrill& current, DrillFault fault, const LoadDrillInput& load,
            double tolerance, const Runner& runner)
      : before_(before),
        current_(current),
        fault_(fault),
        load_(load),
        tolerance_(tolerance),
        runner_(runner),
        advisor_(drill_advisor_of(*current.input().given)) {}

  FixSearchResult run(const std::vector<std::string>& favourite) {
    std::optional<Rerun> best = favourite.empty() ? std::nullopt : try_settings(favourite);
    if (best && helps(*best, current_, severity_of(current_, fault_)) && !harms(*best->drill)) {
      report(*best);
      return std::move(result_);
    }
    best.reset();
    for (int step = 0; step < kFixStepsMax && (!best || best->severity.is_finding()); ++step) {
      std::optional<Rerun> next =
          best ? improve(*best->drill, best->settings) : improve(current_, {});
      if (!next) break;
      best = std::move(next);
    }
    if (best) report(*best);
    return std::move(result_);
  }

 private:
  Severity severity_of(GroupDrill& drill, DrillFault fault) const {
    return Severity(drill_rows(before_, drill, fault, tolerance_));
  }

  /// The best candidate that helps on top of `settings`, which make `base`, and does no harm.
  std::optional<Rerun> improve(GroupDrill& base, const std::vector<std::string>& settings) {
    const Severity now = severity_of(base, fault_);
    // More instances change no share that a fault leaves, unless there is only one.
    const bool lacks_headroom = now.breaks_expectation || base.size() == 1;
    std::vector<Rerun> helpful;
    const bool is_regression = severity_of(current_, fault_).is_worse;
    for (const FixCandidate& candidate :
         fix_candidates(base, before_, fault_, is_regression, lacks_headroom)) {
      std::optional<Rerun> rerun = try_settings(merge_settings(settings, candidate));
      if (rerun && helps(*rerun, base, now)) helpful.push_back(std::move(*rerun));
    }
    std::ranges::stable_sort(helpful, {}, &Rerun::rank);
    const auto safe =
        std::ranges::find_if(helpful, [&](const Rerun& each) { return !harms(*each.drill); });
    return safe != helpful.end() ? std::optional(std::move(*safe)) : std::nullopt;
  }

  std::optional<Rerun> try_settings(std::vector<std::string> settings) {
    if (!seen_.insert(settings).second) return std::nullopt;
    std::optional<DrillInput> input = load_(settings, false);
    if (!input || draws_new_warning(*input->given, settings)) return std::nullopt;
    auto drill = std::make_shared<GroupDrill>(std::move(*input), current_.group(),
                                              current_.strike(), runner_);
    ++result_.tried;
    if (!drill->is_testable() || loses_spot_unasked(*drill)) return std::nullopt;
    const std::vector<DrillRow> rows = drill_rows(before_, *drill, fault_, tolerance_);
    Severity severity(rows);
    if (!severity.is_worse && severity_of(current_, fault_).is_worse)
      severity.is_worse = is_worse_on_both_sides(*drill, settings);
    return Rerun{std::move(settings), std::move(drill), std::move(severity), worst_row(rows)};
  }

  /// `--set` reaches both sides of a plan. A setting that would have helped before the plan just as
  /// much only covers the regression up, and would leave the gate failing when it is pasted.
  bool is_worse_on_both_sides(GroupDrill& fixed, const std::vector<std::string>& settings) const {
    std::optional<DrillInput> input = load_(settings, true);
    if (!input) return false;
    GroupDrill earlier(std::move(*input), before_->group(), before_->strike(), runner_);
    return earlier.is_testable() &&
           has_change(drill_rows(&earlier, fixed, fault_, tolerance_), DrillChange::kWorse);
  }

  /// A setting that has no effect, or contradicts another, is no fix.
  bool draws_new_warning(const ScenarioSpec& fixed, std::span<const std::string> settings) const {
    return std::ranges::any_of(fixed.warnings, [&](const Warning& warning) {
      // The drill reclaims spot itself, and a refused refresh is named in the fix's caveat.
      if (warning.code == WarningCode::kSpotNeverReclaimed ||
          advisor_.is_about_refused_refresh(warning.code)) {
        return false;
      }
      if (warning.code != WarningCode::kNoEffect) {
        const std::size_t count = count_warnings(fixed, warning.code);
        return count > count_warnings(*current_.input().given, warning.code) &&
               (before_ == nullptr ||
                count > count_warnings(*before_->input().given, warning.code));
      }
      // A fix may well leave another field idle, as giving up spot does its price limit.
      const std::string field = warning.path.substr(warning.path.rfind('.') + 1);
      return std::ranges::any_of(settings, [&](const std::string& setting) {
        return setting.find("." + field + "=") != std::string::npos;
      });
    });
  }

  /// Settings that keep a spot configuration, but buy no spot, would mislead. Those that give the
  /// spot configuration up say what they do.
  bool loses_spot_unasked(const GroupDrill& fixed) const {
    return current_.has_spot() && !fixed.has_spot() &&
           present(launch_source_of(*fixed.input().calm, fixed.group())).is_spot();
  }

  bool helps(const Rerun& rerun, GroupDrill& base, const Severity& now) const {
    if (rerun.severity.adds_to(now)) return false;
    if (rerun.severity.rank() < now.rank()) return true;
    const std::vector<DrillRow> rows = drill_rows(&base, *rerun.drill, fault_, 0);
    return has_change(rows, DrillChange::kBetter) && !has_change(rows, DrillChange::kWorse);
  }

  bool harms(GroupDrill& fixed) const {
    return std::ranges::any_of(faults_for(current_.spec()), [&](DrillFault fault) {
      if (fault == DrillFault::kBrokenImage && !current_.can_refresh()) return false;
      const Severity with = severity_of(fixed, fault);
      // Going back to how the group fared before the plan is no harm.
      if (before_ != nullptr && !with.is_worse && with.failed_expectations.empty() &&
          Severity(drill_rows(nullptr, *before_, fault, 0)).is_weak) {
        return false;
      }
      return with.adds_to(severity_of(current_, fault)) ||
             (with.is_weak && has_change(drill_rows(&current_, fixed, fault, kSideEffectTolerance),
                                         DrillChange::kWorse));
    });
  }

  void report(const Rerun& best) {
    const DrillSide& side = present(best.worst.after);
    DrillFix& fix = result_.fix.emplace(DrillFix{
        .settings = best.settings,
        .resolves = !best.severity.is_finding(),
        .is_still_worse = best.severity.is_worse,
        .damage = side,
        .effect = side.spared.empty() ? describe_row(best.worst) : "the group has " + side.spared,
        .cost_without = current_.baseline().cost,
        .cost_with = best.cost(),
        .caveat = advisor_.fixes().caveat(current_.spec(), best.drill->spec())});
    for (const std::string& expectation : severity_of(current_, fault_).failed_expectations) {
      if (std::ranges::count(current_.baseline().failed_expectations, expectation) > 0) continue;
      const bool still_fails = best.severity.failed_expectations.contains(expectation);
      fix.effect +=
          fmt::format(", and `{}` {}", expectation, still_fails ? "still fails" : "holds");
    }
    const auto prices_a_type = [](const std::string& setting) {
      return setting.starts_with("cloud.instance_types");
    };
    if (std::ranges::any_of(best.settings, prices_a_type)) {
      fix.caveat += fix.caveat.empty() ? "" : ". ";
      fix.caveat += "The new type is taken to cost what the first does";
    }
    for (const std::optional<run::Outcome>& outcome : side.trial.outcomes)
      result_.assumptions_used |= present(outcome).assumptions_used;
  }

  GroupDrill* before_;
  GroupDrill& current_;
  DrillFault fault_;
  const LoadDrillInput& load_;
  double tolerance_;
  const Runner& runner_;
  const DrillAdvisor& advisor_;
  std::set<std::vector<std::string>> seen_;
  FixSearchResult result_;
};

}  // namespace

FixSearchResult find_fix(GroupDrill* before, GroupDrill& current, DrillFault fault,
                         const LoadDrillInput& load, double tolerance, const Runner& runner,
                         const std::vector<std::string>& favourite) {
  return FixSearch(before, current, fault, load, tolerance, runner).run(favourite);
}

}  // namespace fleetsim::study
