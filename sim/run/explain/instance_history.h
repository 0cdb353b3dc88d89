#pragma once

#include <functional>
#include <map>

#include "sim/run/explain/query.h"

namespace fleetsim::run {

/// One instance from launch to release.
struct InstanceHistory {
  /// A state that it entered, and its image then, which a disk replacement changes.
  struct Stage {
    Time since{};
    State state{};
    ImageId image{};
  };

  Profile labels;
  InstanceName name{};
  std::vector<Stage> states;
  /// Its events until it first settled, and those since.
  observe::Effects coming;
  observe::Effects going;
};

/// Follows the chosen instances, and keeps their causes from being forgotten.
class InstanceHistoryRecorder final : public Observer {
 public:
  using Choice = std::function<bool(GroupId, InstanceName)>;

  InstanceHistoryRecorder(observe::CauseRecorder& causes, Choice chooses)
      : causes_(causes), chooses_(std::move(chooses)) {}

  void on_event(const Event& event, const Profiles& profiles) override;
  /// In order of launch.
  const std::vector<InstanceHistory>& lives() const { return lives_; }

 private:
  InstanceHistory* follow(const Event& event, const Profile& labels, InstanceName name);

  observe::CauseRecorder& causes_;
  Choice chooses_;
  std::vector<InstanceHistory> lives_;
  std::map<std::pair<GroupId, InstanceName>, std::size_t> positions_;
};

/// Adds two: why it came, and why it went or did not.
void ask_about(const InstanceHistory& life, const ScenarioSpec& scenario,
               std::vector<Query>& queries);

}  // namespace fleetsim::run
