#include "sim/run/explain/query.h"

#include <set>

#include "sim/run/explain/citations/citations.h"
#include "sim/run/story.h"

namespace fleetsim::run {
namespace {

/// Notes the settings behind the wanted events as they happen.
class Annotator final : public Observer {
 public:
  Annotator(const Simulation& simulation, const RecentEventsRecorder& recent,
            std::map<EventId, Citations>& wanted)
      : simulation_(simulation), recent_(recent), next_(wanted.begin()), end_(wanted.end()) {}

  void on_event(const Event& event, const Profiles&) override {
    if (next_ != end_ && next_->first == event.id)
      (next_++)->second = settings_behind(event, simulation_, recent_);
  }

 private:
  const Simulation& simulation_;
  const RecentEventsRecorder& recent_;
  std::map<EventId, Citations>::iterator next_;
  std::map<EventId, Citations>::iterator end_;
};

/// The narrator's words suit a summary; a step that is asked about needs a few more.
std::string_view detail_of(const Event& event) {
  const auto* change = std::get_if<InstanceChanged>(&event.body);
  if (change == nullptr) return "";
  if (change->from == State::kTerminated && change->reason == Reason::kInitial)
    return ", as part of the fleet at time 0";
  if (!is_committed(change->from) && change->from != State::kUnhealthy) return "";
  if (change->to != State::kRemoving && change->to != State::kRemovingWait) return "";
  switch (change->reason) {
    case Reason::kHealth:
      return " by the health check";
    case Reason::kScaleIn:
      return " by the scale-in";
    case Reason::kRefresh:
      return " by the refresh";
    case Reason::kRebalance:
      return " to even out the zones";
    case Reason::kRemedy:
      return " ahead of its reclaim";
    case Reason::kSpotReturn:
      return " in favour of spot";
    case Reason::kSpotShare:
      return " to change the share of spot";
    case Reason::kLifetime:
      return " for its age";
    default:
      return "";
  }
}

void cite_once(Account& account) {
  std::set<std::string> cited;
  for (std::vector<Step>* steps : {&account.reasons, &account.steps}) {
    for (Step& step : *steps) {
      std::erase_if(step.settings,
                    [&](const std::string& setting) { return !cited.insert(setting).second; });
    }
  }
}

}  // namespace

std::vector<Account> answer(const Replay& replay, const observe::CauseRecorder& causes,
                            std::vector<Query> queries) {
  std::vector<observe::Effects> effects;
  effects.reserve(queries.size());
  for (Query& query : queries) effects.push_back(std::move(query.effects));
  const std::vector<observe::Chain> chains = causes.chains(effects);
  std::map<EventId, Citations> settings;
  Time last{};
  for (const observe::Chain& chain : chains) {
    for (const observe::Link& link : chain) settings[link.event.id];
    if (!chain.empty()) last = std::max(last, chain.back().event.at);
  }

  const ScenarioSpec scenario = cut_at(replay.scenario, last);
  Simulation simulation(scenario, replay.id, replay.options);
  RecentEventsRecorder recent(scenario);
  Annotator annotator(simulation, recent, settings);
  simulation.add_observer(recent);
  simulation.add_observer(annotator);
  simulation.run();

  const observe::Narrator narrator(scenario, simulation.world().journal.profiles());
  std::vector<Account> accounts;
  std::set<EventId> told;
  for (std::size_t index = 0; index < queries.size(); ++index) {
    Account& account = accounts.emplace_back(std::move(queries[index].account));
    if (!queries[index].continues) told.clear();
    for (const observe::Link& link : chains[index]) {
      if (!told.insert(link.event.id).second) continue;
      Step& step =
          account.steps.emplace_back(Step{link.event.at, observe::tell(narrator, link).text});
      if (link.stands_for > 1) continue;
      step.text += detail_of(link.event);
      step.settings = settings[link.event.id];
    }
    cite_once(account);
  }
  return accounts;
}

}  // namespace fleetsim::run
