// The floor for spot-month: boots, reclaims and a 60 s tick in a priority queue, with no policy,
// no bill and no log. spot_month_simpy.py is the same model.
#include <array>
#include <cstdint>
#include <cstdio>
#include <queue>
#include <random>
#include <vector>

namespace {

constexpr int kDesired = 1000;
constexpr double kMonth = 30 * 86'400;
constexpr double kBoot = 90;
constexpr double kTick = 60;
constexpr double kMeanLifetime = 6 * 3600;

enum class Kind : std::uint8_t { kBooted, kReclaimed, kTicked };

struct Event {
  double at;
  std::uint64_t sequence;
  Kind kind;
  std::size_t zone;

  bool operator>(const Event& other) const {
    return at != other.at ? at > other.at : sequence > other.sequence;
  }
};

}  // namespace

int main() {
  std::priority_queue<Event, std::vector<Event>, std::greater<>> queue;
  std::mt19937_64 generator(1);
  std::exponential_distribution<double> lifetime(1 / kMeanLifetime);
  std::uint64_t sequence = 0;
  std::array<int, 3> serving{};
  std::size_t launched = 0;
  int alive = 0;
  int reclaimed = 0;

  queue.push({0, ++sequence, Kind::kTicked, 0});
  while (queue.top().at <= kMonth) {
    const Event event = queue.top();
    queue.pop();
    if (event.kind == Kind::kBooted) {
      ++serving[event.zone];
      queue.push({event.at + lifetime(generator), ++sequence, Kind::kReclaimed, event.zone});
    } else if (event.kind == Kind::kReclaimed) {
      --serving[event.zone];
      --alive;
      ++reclaimed;
    } else {
      for (; alive < kDesired; ++alive)
        queue.push({event.at + kBoot, ++sequence, Kind::kBooted, launched++ % serving.size()});
      queue.push({event.at + kTick, ++sequence, Kind::kTicked, 0});
    }
  }
  std::printf("%d reclaimed, %d serving\n", reclaimed, serving[0] + serving[1] + serving[2]);
}
