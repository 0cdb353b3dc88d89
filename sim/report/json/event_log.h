#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "sim/model/journal.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::report {

using TextSink = std::function<void(std::string_view)>;

/// Writes each event as a line of JSON. The first line also has the format's `version`.
class EventLog final : public Observer {
 public:
  EventLog(const ScenarioSpec& scenario, TextSink sink)
      : scenario_(scenario), sink_(std::move(sink)) {}

  void on_event(const Event& event, const Profiles& profiles) override;

 private:
  const ScenarioSpec& scenario_;
  TextSink sink_;
  bool is_first_line_ = true;
};

}  // namespace fleetsim::report
