#pragma once

#include <span>
#include <string>
#include <vector>

namespace fleetsim::cli {

/// What the shells need to know of a command.
struct CommandOutline {
  struct Flag {
    std::string name;
    std::string meaning;
    /// As in the help: FILE, N or `auto|always|never`. Empty if it takes no value.
    std::string form;
  };

  std::string name;
  std::string purpose;
  /// The form of its arguments, likewise.
  std::string form;
  std::vector<Flag> flags;
};

/// For bash, zsh or fish.
std::string completion_script(std::string_view shell, std::span<const CommandOutline> commands);

}  // namespace fleetsim::cli
