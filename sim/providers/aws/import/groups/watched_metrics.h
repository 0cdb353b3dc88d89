#pragma once

// A scenario knows a metric by its name alone, and CloudWatch by its namespace and dimensions too.

#include <map>
#include <string>

#include "sim/import/translation/translation.h"

namespace fleetsim::aws {

/// The metrics that one group's alarms and tracking policies watch.
class WatchedMetrics {
 public:
  WatchedMetrics(import::Draft& draft, const import::Resource& group)
      : draft_(draft), group_(group) {}

  /// `metric` is as the file has it, and `node`, at `path`, is its copy in the scenario. Renames
  /// the CPU of anything but the group, and warns if two metrics become one series.
  void add(const import::Resource& user, const input::Node& metric, input::Node& node,
           const std::string& path);

 private:
  struct Watcher {
    std::string address;
    /// The metric's dimensions, and its namespace under an empty name. A value that is not known
    /// yet is empty. Some may be sensitive, so none is printed.
    std::map<std::string, std::string> identity;
  };

  import::Draft& draft_;
  const import::Resource& group_;
  /// The first to watch each series of the scenario.
  std::map<std::string, Watcher> first_watchers_;
};

}  // namespace fleetsim::aws
