#include <fmt/core.h>

#include "sim/api/public/state.h"
#include "sim/input/document/spelling.h"
#include "sim/report/reports.h"
#include "sim/study/assembly/context.h"

namespace fleetsim {

RunResult::RunResult(std::shared_ptr<const State> state) : state_(std::move(state)) {}

bool RunResult::passed() const { return state_->result.passed; }

MetricSummary RunResult::metric(std::string_view name) const {
  using study::Stat;
  const study::Result& result = state_->result;
  input::Names known;
  for (const std::size_t index : result.subject.listed_figures())
    known.push_back(result.subject.figures[index].name);
  if (std::ranges::count(known, name) == 0)
    throw BadInput(input::render({.message = fmt::format("the result has no metric `{}`", name),
                                  .help = "ask for an expression in `ScenarioOptions::metrics`; " +
                                          input::suggest(name, known)}));
  const study::Estimates& figure = result.figures()[result.subject.figure(name)];
  const auto mean_of = [&](Stat stat) { return figure[index_of(stat)].mean; };
  return {mean_of(Stat::kMin), mean_of(Stat::kMax), mean_of(Stat::kMean), mean_of(Stat::kFinal)};
}

std::vector<std::string> RunResult::warnings() const {
  const study::Subject& subject = state_->result.subject;
  std::vector<std::string> texts;
  for (const Warning& warning : state_->result.warnings) {
    if (!subject.allows(warning.code))
      texts.push_back(input::render(study::diagnostic_for(warning, subject.file)));
  }
  return texts;
}

std::string RunResult::json() const { return report::run_json(state_->result); }

}  // namespace fleetsim
