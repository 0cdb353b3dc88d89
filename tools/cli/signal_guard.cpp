#include "tools/cli/signal_guard.h"

#include <csignal>

namespace fleetsim::cli {
namespace {

extern "C" void on_interrupt(int) { SignalGuard::interrupted() = true; }

}  // namespace

std::atomic<bool>& SignalGuard::interrupted() {
  static std::atomic<bool> flag = false;
  return flag;
}

SignalGuard::SignalGuard() {
  interrupted() = false;
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle(signal, SIG_IGN);
}

SignalGuard::~SignalGuard() {
  for (; !replaced_.empty(); replaced_.pop_back())
    static_cast<void>(std::signal(replaced_.back().first, replaced_.back().second));
}

void SignalGuard::catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) handle(signal, on_interrupt);
  // A hang-up that was being ignored, as under nohup, stays ignored.
  if (replaced_.back().second == SIG_IGN) handle(SIGHUP, SIG_IGN);
}

void SignalGuard::handle(int signal, Handler handler) {
  replaced_.emplace_back(signal, std::signal(signal, handler));
}

}  // namespace fleetsim::cli
