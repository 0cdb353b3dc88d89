#include "sim/study/drill/fixes/fix_search.h"

#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "sim/study/drill/changes.h"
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
  /// The candidates that were combined, and their settings together.
  FixCandidates parts;
  std::vector<std::string> settings;
  std::shared_ptr<GroupDrill> drill;
  Severity severity;
  DrillRow worst;

  double cost() const { return drill->baseline().cost; }
  /// What is left of the finding. It is the same for all that resolve it.
  auto remainder() const {
    const Damage damage = severity.is_finding() ? Damage(present(worst.after)) : Damage();
    return std::tuple(severity.rank(), -damage.lowest_share(), damage.recovery_time());
  }
  auto rank() const {
    return std::pair(remainder(), std::fmin(std::round(100 * std::log(cost())), kNoLimit));
  }
};

bool has_change(std::span<const DrillRow> rows, DrillChange change) {
  return std::ranges::count(rows, change, &DrillRow::change) > 0;
}

std::size_t count_warnings(const ScenarioSpec& scenario, WarningCode code) {
  return index_of(std::ranges::count(scenario.warnings, code, &Warning::code));
}

/// What a fix does to the group's other drills.
enum class SideEffect : std::uint8_t {
  kNone,
  /// A drill moves a little, which would be a regression if only the plan's side had the fix.
  kSlightRegression,
  kHarm,
};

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
    std::optional<Rerun> best =
        favourite.empty() ? std::nullopt : try_once({FixCandidate{favourite}});
    if (best && helps(*best, current_, severity_of(current_, fault_)) &&
        side_effect_of(*best) != SideEffect::kHarm) {
      report(*best);
      return std::move(result_);
    }
    best.reset();
    for (int step = 0; step < kFixStepsMax && (!best || best->severity.is_finding()); ++step) {
      std::optional<Rerun> next = best ? improve(*best->drill, best->parts) : improve(current_, {});
      if (!next) break;
      best = std::move(next);
    }
    if (!best && is_regression()) best = undo_whole_plan();
    if (best) report(without_needless_parts(std::move(*best)));
    return std::move(result_);
  }

 private:
  Severity severity_of(GroupDrill& drill, DrillFault fault) const {
    return Severity(drill_rows(before_, drill, fault, tolerance_));
  }
  bool is_regression() const { return severity_of(current_, fault_).is_worse; }

  /// The best candidate that helps on top of `parts`, which make `base`, and does no harm.
  std::optional<Rerun> improve(GroupDrill& base, const FixCandidates& parts) {
    const Severity now = severity_of(base, fault_);
    // More instances change no share that a fault leaves, unless there is only one.
    const bool lacks_headroom = now.breaks_expectation || base.size() == 1;
    std::vector<Rerun> helpful;
    for (const FixCandidate& candidate :
         fix_candidates(base, before_, fault_, is_regression(), lacks_headroom)) {
      FixCandidates more = parts;
      more.push_back(candidate);
      std::optional<Rerun> rerun = try_once(std::move(more));
      if (rerun && helps(*rerun, base, now)) helpful.push_back(std::move(*rerun));
    }
    std::ranges::stable_sort(helpful, {}, &Rerun::rank);
    for (const SideEffect allowed : {SideEffect::kNone, SideEffect::kSlightRegression}) {
      for (Rerun& each : helpful) {
        if (side_effect_of(each) == allowed) return std::move(each);
      }
    }
    return std::nullopt;
  }

  /// One setting at its old value can do harm beside the plan's other changes, which fitted its new
  /// value. All of them together cannot.
  std::optional<Rerun> undo_whole_plan() {
    FixCandidates undos = plan_undos(current_, present(before_));
    std::optional<Rerun> rerun = undos.size() > 1 ? try_once(std::move(undos)) : std::nullopt;
    if (!rerun || rerun->severity.is_worse || side_effect_of(*rerun) != SideEffect::kNone)
      return std::nullopt;
    return rerun;
  }

  /// A part that helped when it was added may have been made needless by a later one.
  Rerun without_needless_parts(Rerun best) {
    for (std::ptrdiff_t part = std::ssize(best.parts); part-- > 0 && best.parts.size() > 1;) {
      FixCandidates others = best.parts;
      others.erase(others.begin() + part);
      if (merge_settings(others) == best.settings) continue;
      std::optional<Rerun> less = try_parts(std::move(others));
      if (!less || less->severity.adds_to(best.severity) || less->remainder() > best.remainder())
        continue;
      const SideEffect effect = side_effect_of(*less);
      if (effect == SideEffect::kNone || effect == side_effect_of(best)) best = std::move(*less);
    }
    return best;
  }

  std::optional<Rerun> try_once(FixCandidates parts) {
    if (!seen_.insert(merge_settings(parts)).second) return std::nullopt;
    return try_parts(std::move(parts));
  }

  std::optional<Rerun> try_parts(FixCandidates parts) {
    std::vector<std::string> settings = merge_settings(parts);
    std::optional<DrillInput> input = load_(settings, false);
    if (!input || draws_new_warning(*input->given, settings)) return std::nullopt;
    auto drill = std::make_shared<GroupDrill>(std::move(*input), current_.group(),
                                              current_.strike(), runner_);
    ++result_.tried;
    if (!drill->is_testable() || loses_spot_unasked(*drill)) return std::nullopt;
    const std::vector<DrillRow> rows = drill_rows(before_, *drill, fault_, tolerance_);
    Severity severity(rows);
    // A setting that would have helped before the plan just as much only covers the regression up.
    if (!severity.is_worse && is_regression())
      severity.is_worse = is_worse_when_pasted(*drill, settings, fault_).value_or(false);
    return Rerun{std::move(parts), std::move(settings), std::move(drill), std::move(severity),
                 worst_row(rows)};
  }

  /// `--set` reaches both sides of a plan. None if the side before it cannot take the settings.
  std::optional<bool> is_worse_when_pasted(GroupDrill& fixed,
                                           const std::vector<std::string>& settings,
                                           DrillFault fault) const {
    std::optional<DrillInput> input = load_(settings, true);
    if (!input) return std::nullopt;
    GroupDrill earlier(std::move(*input), before_->group(), before_->strike(), runner_);
    return earlier.is_testable() &&
           has_change(drill_rows(&earlier, fixed, fault, tolerance_), DrillChange::kWorse);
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

  /// Whoever undoes a regression gets the old service back, be it poorer than the plan's.
  bool harms_normal_running(const GroupDrill& fixed) const {
    return runs_worse(fixed.baseline(), current_.baseline()) &&
           (!is_regression() || runs_worse(fixed.baseline(), before_->baseline()));
  }

  SideEffect side_effect_on(DrillFault fault, const Rerun& rerun) const {
    if (fault == DrillFault::kBrokenImage && !current_.can_refresh()) return SideEffect::kNone;
    GroupDrill& fixed = *rerun.drill;
    Severity with = severity_of(fixed, fault);
    // Going back to how the group fared before the plan is no harm.
    if (before_ != nullptr && !with.is_worse && with.failed_expectations.empty() &&
        Severity(drill_rows(nullptr, *before_, fault, 0)).is_weak) {
      return SideEffect::kNone;
    }
    const auto loses_much = [&] {
      return has_change(drill_rows(&current_, fixed, fault, kSideEffectTolerance),
                        DrillChange::kWorse);
    };
    const Severity without = severity_of(current_, fault);
    const bool regresses = std::exchange(with.is_worse, false) && !without.is_worse;
    if (with.adds_to(without) || ((with.is_weak || regresses) && loses_much()))
      return SideEffect::kHarm;
    if (!regresses) return SideEffect::kNone;
    // The fix for a regression must pass the gate, which is all that it is for.
    return is_regression() || is_worse_when_pasted(fixed, rerun.settings, fault).value_or(true)
               ? SideEffect::kHarm
               : SideEffect::kSlightRegression;
  }

  SideEffect side_effect_of(const Rerun& rerun) const {
    if (harms_normal_running(*rerun.drill)) return SideEffect::kHarm;
    SideEffect worst = SideEffect::kNone;
    for (const DrillFault fault : faults_for(current_.spec())) {
      const SideEffect effect = side_effect_on(fault, rerun);
      if (effect == SideEffect::kHarm) return effect;
      if (effect != SideEffect::kNone) worst = effect;
    }
    return worst;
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
    const auto add_caveat = [&](const std::string& text) {
      fix.caveat += (fix.caveat.empty() ? "" : ". ") + text;
    };
    if (std::ranges::any_of(best.settings, prices_a_type))
      add_caveat("The new type is taken to cost what the first does");
    std::vector<std::string_view> moved;
    for (const DrillFault fault : faults_for(current_.spec())) {
      if (side_effect_on(fault, best) != SideEffect::kNone) moved.emplace_back(name_of(fault));
    }
    if (!moved.empty())
      add_caveat(
          fmt::format("In a plan, it makes `{}` slightly worse", fmt::join(moved, "` and `")));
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
