#pragma once

// Answers to "why?". Events are forgotten as they happen, so each of these replays the run.

#include <optional>
#include <string>
#include <vector>

#include "sim/run/simulation.h"

namespace fleetsim::run {

/// Settings as `name=value`, named as a scenario names them.
using Citations = std::vector<std::string>;

/// Something that happened or holds, and the settings that decided it.
struct Step {
  Time at{};
  std::string text;
  Citations settings;
};

/// One question with its answer.
struct Account {
  std::string question;
  /// What holds at the moment that is asked about.
  std::vector<Step> reasons;
  /// How it came to that, root causes first.
  std::vector<Step> steps;
};

/// One run, to be played again.
struct Replay {
  const ScenarioSpec& scenario;
  RunId id;
  RunOptions options;
};

/// Why it came and why it went. Empty if the run has no instance of that name.
std::vector<Account> explain_instance(const Replay& replay, const std::string& name);

/// How each group stands after the events of that time, and what holds it back.
std::vector<Account> explain_moment(const Replay& replay, Time time);

/// Only what holds them back.
std::vector<Account> explain_holdups(const Replay& replay, Time time);

/// What led to the verdict, and what held the groups back at the time.
std::vector<Account> explain_verdict(const Replay& replay, std::size_t expectation_index,
                                     const observe::Verdict& verdict);

}  // namespace fleetsim::run
