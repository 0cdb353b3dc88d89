#pragma once

#include <atomic>
#include <utility>
#include <vector>

namespace fleetsim::cli {

/// One command's handling of signals. It restores the handlers of the program that called the
/// library.
class SignalGuard {
 public:
  /// A closed pipe or a file-size limit must unwind, or it would leave drafts behind.
  SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();

  /// From here on, Ctrl-C, SIGTERM and a hang-up set `interrupted` rather than end the program.
  void catch_interrupts();
  static std::atomic<bool>& interrupted();

 private:
  using Handler = void (*)(int);
  void handle(int signal, Handler handler);

  std::vector<std::pair<int, Handler>> replaced_;
};

}  // namespace fleetsim::cli
