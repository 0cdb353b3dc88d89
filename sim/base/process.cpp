#include "sim/base/process.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace fleetsim::inline base {

std::optional<ProgramResult> run_program(const std::string& program, std::string_view input) {
  // Unlike a pipe, a socket can be written to without a signal if the program has died.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return std::nullopt;
  const auto [ours, theirs] = ends;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, theirs, STDOUT_FILENO);
  std::string name = program;
  const std::array<char*, 2> arguments{name.data(), nullptr};
  pid_t child = 0;
  const bool has_started =
      posix_spawnp(&child, name.c_str(), &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(theirs);

  const auto retry = [](auto call) {
    auto result = call();
    while (result < 0 && errno == EINTR) result = call();
    return result;
  };
  ProgramResult result;
  for (ssize_t sent = 0; !input.empty() && sent >= 0;) {
    sent = retry([&, to = ours] { return send(to, input.data(), input.size(), MSG_NOSIGNAL); });
    if (sent > 0) input.remove_prefix(static_cast<std::size_t>(sent));
  }
  shutdown(ours, SHUT_WR);
  std::array<char, 1U << 16U> chunk{};
  for (ssize_t count = 1; count > 0;) {
    count = retry([&, from = ours] { return read(from, chunk.data(), chunk.size()); });
    if (count > 0) result.output.append(chunk.data(), static_cast<std::size_t>(count));
  }
  close(ours);
  if (!has_started) return std::nullopt;
  int status = 0;
  // A host program that ignores SIGCHLD gets no status, and is left to judge by the output.
  retry([&] { return waitpid(child, &status, 0); });
  result.succeeded = status == 0;
  return result;
}

}  // namespace fleetsim::inline base
