#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/model/event.h"
#include "sim/model/spec/scenario_spec.h"
#include "sim/run/outcome.h"

namespace fleetsim {

/// One run of a scenario that is given as text. Bad input throws InputError.
class Play {
 public:
  /// `layers` are merged in order, as `extends` would; `settings` are as for `--set`.
  explicit Play(std::vector<std::string> layers, std::vector<std::string> settings = {});

  /// The value of an expression at a time such as "90s". Its functions cover 0 to that time.
  double at(const std::string& time, const std::string& expression) const;
  double at_end(const std::string& expression) const;

  /// Each value that an expression takes, with when it took it: "0s=4 1m30s=5".
  std::string steps(const std::string& expression) const;

  bool warns(WarningCode warning_code) const;

  const ScenarioSpec& scenario() const { return *scenario_; }
  const run::Outcome& outcome() const { return outcome_; }
  const std::vector<Event>& events() const { return events_; }
  const Profiles& profiles() const { return profiles_; }

  /// The events of one kind, with their times.
  template <class Body>
  std::vector<std::pair<Time, Body>> all() const {
    std::vector<std::pair<Time, Body>> found;
    for (const Event& event : events_) {
      if (const Body* body = std::get_if<Body>(&event.body)) found.emplace_back(event.at, *body);
    }
    return found;
  }

 private:
  std::vector<std::string> layers_;
  std::vector<std::string> settings_;
  std::shared_ptr<const ScenarioSpec> scenario_;
  run::Outcome outcome_;
  std::vector<Event> events_;
  Profiles profiles_;
};

std::shared_ptr<const ScenarioSpec> load_text(const std::vector<std::string>& layers,
                                              const std::vector<std::string>& settings = {},
                                              const std::vector<std::string>& metrics = {});

/// The errors as they are printed; empty if the scenario is valid.
std::string errors_of(const std::vector<std::string>& layers,
                      const std::vector<std::string>& settings = {});

}  // namespace fleetsim
