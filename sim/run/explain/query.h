#pragma once

#include <vector>

#include "sim/observe/story/causes.h"
#include "sim/run/explain/explanation.h"
#include "sim/run/explain/recent_events.h"

namespace fleetsim::run {

/// An account that still lacks its steps.
struct Query {
  Account account;
  observe::Effects effects;
  /// The query before this one has told the steps that they share.
  bool continues = false;
  Time moment{};

  static Query about(const std::string& question, Time time) {
    return {.account = {question + " at " + format_duration(time) + "?"}, .moment = time};
  }
  void say(std::string reason, Citations settings = {}) {
    account.reasons.push_back({moment, std::move(reason), std::move(settings)});
  }
};

/// Fills in the steps. It replays once more, to read the settings as they were at each.
std::vector<Account> answer(const Replay& replay, const observe::CauseRecorder& causes,
                            std::vector<Query> queries);

}  // namespace fleetsim::run
