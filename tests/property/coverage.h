#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/property/invariants/invariants.h"

namespace fleetsim {

/// Counts the runs in which each feature was seen at work, since an invariant that holds over
/// scenarios in which nothing happens shows nothing.
class Coverage {
 public:
  void note(const Scene& scene, const Event& event);
  void note(const run::Outcome& outcome);
  void end_run();
  /// The features that fewer than `runs` runs reached, each with its count.
  std::vector<std::string> rarer_than(int runs) const;

 private:
  /// A kind of thing and its name. Both are literals.
  using Feature = std::pair<std::string_view, std::string_view>;

  void note_action(const TimelineEntry& entry);
  void note_launch(const fleet::Group& group, const Profile& labels, const InstanceChanged& change);
  void note_launch_in_refresh(const fleet::Group& group, const Profile& labels, Reason reason);

  void note_aws_launch(const fleet::Group& group);

  bool is_aws_ = false;
  std::set<Feature> this_run_;
  std::map<Feature, int> runs_;
  std::map<GroupId, bool> is_refreshing_;
  /// The latest action, until it is known whether the service refused it.
  const TimelineEntry* pending_ = nullptr;
};

}  // namespace fleetsim
