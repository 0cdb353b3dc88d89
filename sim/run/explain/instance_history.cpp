#include "sim/run/explain/instance_history.h"

#include <fmt/core.h>

namespace fleetsim::run {

InstanceHistory* InstanceHistoryRecorder::follow(const Event& event, const Profile& labels,
                                                 InstanceName name) {
  if (!chooses_(labels.group, name)) return nullptr;
  const auto [position, is_new] = positions_.try_emplace({labels.group, name}, lives_.size());
  if (is_new) lives_.push_back({labels, name});
  InstanceHistory& life = lives_[position->second];
  const auto is_on_its_way = [](State state) { return is_starting(state) || is_warmed(state); };
  const bool is_coming = life.going.empty() && (is_new || is_on_its_way(life.states.back().state));
  const auto* change = std::get_if<InstanceChanged>(&event.body);
  (is_coming && change != nullptr && change->to != State::kTerminated ? life.coming : life.going)
      .push_back(event.id);
  causes_.pin(event.id);
  return &life;
}

void InstanceHistoryRecorder::on_event(const Event& event, const Profiles& profiles) {
  if (const auto* change = std::get_if<InstanceChanged>(&event.body)) {
    if (InstanceHistory* life = follow(event, profiles[change->profile], change->name))
      life->states.push_back({event.at, change->to, profiles[change->profile].image});
  } else if (const auto* notice = std::get_if<SpotNoticed>(&event.body)) {
    follow(event, profiles[notice->profile], notice->name);
  } else if (const auto* reclaim = std::get_if<SpotReclaimed>(&event.body)) {
    follow(event, profiles[reclaim->profile], reclaim->name);
  }
}

void ask_about(const InstanceHistory& life, const ScenarioSpec& scenario,
               std::vector<Query>& queries) {
  const Profile& labels = life.labels;
  const CloudSpec& cloud = scenario.cloud;
  const std::string name = scenario.groups[labels.group].instance_name(life.name);
  const std::string& image = cloud.images[labels.image].name;
  const Step nature{
      life.states.front().since,
      fmt::format("it began as {} {} in zone {}{}",
                  words("an on-demand", "a spot", "a subscription")[index_of(labels.market)],
                  cloud.types[labels.type].name, cloud.zones[labels.zone],
                  image.empty() ? "" : ", with image " + image)};
  queries.push_back({{fmt::format("Why did {} come?", name), {nature}}, life.coming});

  const InstanceHistory::Stage& last = life.states.back();
  Account end{fmt::format("Why did {} go?", name)};
  if (last.state != State::kTerminated) {
    end = {fmt::format("What became of {}?", name),
           {{scenario.duration, fmt::format("at the end it is {}, as it has been since {}",
                                            name_of(last.state), format_duration(last.since))}}};
  }
  queries.push_back({std::move(end), life.going, true});
}

}  // namespace fleetsim::run
