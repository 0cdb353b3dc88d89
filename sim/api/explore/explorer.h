#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "sim/api/explore/evaluations.h"
#include "sim/api/explore/turns.h"
#include "sim/api/explore/watched_input.h"

namespace fleetsim::api {

inline constexpr std::chrono::seconds kAnswerTimeMax{60};

struct ExploreRequest {
  study::StudyInputs inputs;
  Policies policies;
  import::ImportOptions importing;
  int threads = 1;
  bool strict = false;
};

/// Answers the questions of the live page, in JSON. It knows nothing of HTTP.
class Explorer {
 public:
  enum class Status : std::uint8_t { kAnswered, kUnknownQuestion, kBadInput, kAbandoned };
  struct Answer {
    Status status{};
    std::string json;
  };

  explicit Explorer(ExploreRequest request, std::chrono::seconds time_limit = kAnswerTimeMax);

  /// Loads the input, and tells the listener its notes and warnings. Returns the full paths of the
  /// files that were read. Throws InputError.
  std::vector<std::string> load(study::StudyListener& listener);
  /// Any thread may ask. `kind` is one of the names in explorer.cpp, and `json` a `Question`.
  Answer answer(const std::string& kind, const std::string& json);
  /// Abandons every question, and every later one.
  void close() { turns_.close(); }

 private:
  /// What comes before `fleetsim run` to give it a template. Empty if there is a file.
  const std::string pipe_;
  const ExploreRequest request_;
  WatchedInput input_;
  Evaluations evaluations_;
  const std::chrono::seconds time_limit_;
  Turns turns_;
};

}  // namespace fleetsim::api
