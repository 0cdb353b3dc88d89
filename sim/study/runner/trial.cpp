#include "sim/study/runner/trial.h"

#include <algorithm>
#include <cmath>

#include "sim/base/check.h"

namespace fleetsim::study {
namespace {

Subject::Figure figure_of(const Expression& expression, bool is_extra) {
  return {expression.text(), is_level(expression, expression.root()) ? Stat::kMean : Stat::kFinal,
          expression.terms[expression.root()].is_time(), is_extra};
}

std::optional<double> shared_slo(const ScenarioSpec& scenario) {
  std::optional<double> slo;
  for (const LoadOwner owner : scenario.load_owners()) {
    const double own = scenario.load_of(owner).slo;
    if (slo.value_or(own) != own) return std::nullopt;
    slo = own;
  }
  return slo;
}

}  // namespace

bool is_level(const Expression& expression, TermId id) {
  const Term& term = expression.terms[id];
  if (term.operation == Operation::kSelector) return !is_running_total(term.selector.metric);
  if (term.is_sliding()) return true;
  if (term.is_leaf() || is_function(term.operation)) return false;
  return is_level(expression, term.left) || is_level(expression, term.right);
}

std::size_t Subject::figure(std::string_view wanted) const {
  const auto found = std::ranges::find(figures.rbegin(), figures.rend(), wanted, &Figure::name);
  check(found != figures.rend(), "the study lacks a figure");
  return index_of(figures.rend() - found - 1);
}

std::vector<std::size_t> Subject::listed_figures() const {
  const auto is_listed = [&](Metric metric) {
    if (reserved_metric(name_of(metric))) return true;
    if (needs_threshold(metric) || figure(name_of(metric)) != index_of(metric)) return false;
    if (metric == Metric::kWarmPool) return has_warm_pool;
    if (is_about_jobs(metric)) return has_jobs;
    return is_about_queues(metric) ? has_latency : has_load || !is_about_load(metric);
  };
  std::vector<std::size_t> listed;
  for (std::size_t index = 0; index < figures.size(); ++index) {
    if (index >= kCountOf<Metric> || is_listed(static_cast<Metric>(index))) listed.push_back(index);
  }
  return listed;
}

std::vector<Subject::Figure> standard_figures() {
  std::vector<Subject::Figure> figures;
  for (const Metric metric : IdRange<Metric>(kCountOf<Metric>))
    figures.push_back(figure_of(Expression::of({metric}, std::string(name_of(metric))), false));
  return figures;
}

Trial::Trial(std::shared_ptr<const ScenarioSpec> played) : scenario(std::move(played)) {
  subject = {.provider = scenario->provider,
             .name = scenario->name,
             .file = scenario->file,
             .fingerprint = scenario->fingerprint,
             .seed = scenario->seed,
             .runs = scenario->runs,
             .duration = scenario->duration,
             .currency = scenario->cloud.currency,
             .has_load = scenario->has_load(),
             .has_errors = scenario->has_errors(),
             .has_latency = scenario->has_latency(),
             .has_jobs = scenario->has_jobs(),
             .has_warm_pool = scenario->has_warm_pool(),
             .slo = shared_slo(*scenario),
             .figures = standard_figures(),
             .metric_count = kCountOf<Metric>,
             .warnings = scenario->warnings,
             .allowed_warnings = scenario->allowed_warnings,
             .assumptions = scenario->assumptions};
  if (std::ranges::count(scenario->timeline, TimelineEntry::ZoneChoice::kEach,
                         &TimelineEntry::zone_choice) > 0) {
    subject.zones.assign(scenario->cloud.zones.begin(), scenario->cloud.zones.end());
  }
  for (const Metric metric : scenario->requested_metrics)
    subject.figures[index_of(metric)].is_extra = true;
  for (const Expression& metric : scenario->extra_metrics)
    subject.figures.push_back(figure_of(metric, true));
  for (const Expectation& expectation : scenario->expectations) {
    subject.expectations.push_back(
        {expectation.name, expectation.text, expectation.probability, expectation.kind});
  }
}

run::RunId Trial::id_of(std::size_t job) const {
  run::RunId id{.seed = subject.seed,
                .run = subject.first_run + static_cast<int>(job / subject.zone_count())};
  if (subject.zones.empty()) return id;
  const auto& all = scenario->cloud.zones;
  id.each_zone = static_cast<ZoneId>(
      std::ranges::find(all, subject.zones[job % subject.zone_count()]) - all.begin());
  return id;
}

RunName Trial::name_of_job(std::size_t job) const {
  return {subject.first_run + 1 + static_cast<int>(job / subject.zone_count()),
          subject.zones.empty() ? "" : subject.zones[job % subject.zone_count()]};
}

int Trial::finished_runs() const {
  const auto gap = std::ranges::find_if(outcomes, [](const auto& outcome) { return !outcome; });
  return static_cast<int>(index_of(gap - outcomes.begin()) / subject.zone_count());
}

std::vector<double> Trial::samples(std::size_t figure, Stat stat, std::size_t zone) const {
  std::vector<double> values(index_of(finished_runs()));
  for (std::size_t run = 0; run < values.size(); ++run) {
    values[run] =
        value_of(present(outcomes[job_of(static_cast<int>(run), zone)]).figures[figure], stat);
  }
  return values;
}

Badness badness_of(const run::Outcome& outcome) {
  const auto failures = std::ranges::count(outcome.verdicts, false, &observe::Verdict::held) +
                        (outcome.was_refused() ? 1 : 0);
  // A shard from before these metrics has them as unknown.
  const auto known = [](double figure) { return std::fmax(figure, 0); };
  Badness badness{
      static_cast<double>(failures),
      outcome.of(Metric::kUnserved).final + known(outcome.of(Metric::kErrors).final),
      outcome.of(Metric::kPodsPending).mean + known(outcome.of(Metric::kJobsWaiting).mean),
      outcome.of(Metric::kLatency).max,
      outcome.of(Metric::kShortfall).mean,
      outcome.of(Metric::kCost).final};
  // An unknown figure counts as 0, because NaN cannot be ordered.
  std::ranges::replace_if(
      badness, [](double figure) { return std::isnan(figure); }, 0);
  return badness;
}

std::optional<std::size_t> worst_failure(const Trial& trial, std::size_t expectation,
                                         std::size_t jobs) {
  std::optional<std::size_t> worst;
  std::pair<double, Badness> worst_rank;
  for (std::size_t job = 0; job < jobs; ++job) {
    const std::optional<run::Outcome>& outcome = trial.outcomes[job];
    if (!outcome || outcome->verdicts[expectation].held) continue;
    const std::pair rank{outcome->verdicts[expectation].miss, badness_of(*outcome)};
    if (worst && rank <= worst_rank) continue;
    worst = job;
    worst_rank = rank;
  }
  return worst;
}

}  // namespace fleetsim::study
