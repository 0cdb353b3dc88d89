// A user's program for version 1, with every name of the public header. Do not adapt it.
#include <fleetsim/fleetsim.h>

#include <iostream>
#include <stdexcept>

namespace {

/// Says what it sees, and asks for a fixed size from the second period on.
class Witness final : public fleetsim::Policy {
 public:
  explicit Witness(int size) : size_(size) {}

  std::optional<int> decide(const fleetsim::Observation& group) override {
    std::cerr << group.time_s << ' ' << group.in_service << ' ' << group.pending << ' '
              << group.desired << ' ' << group.min_size << ' ' << group.max_size << ' '
              << group.demand << ' ' << group.cpu.value_or(-1) << '\n';
    return ++periods_ < 2 ? std::nullopt : std::optional(size_);
  }

 private:
  int size_;
  int periods_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  const fleetsim::PolicyFactory make = [](const fleetsim::Parameters& parameters) {
    if (!parameters.contains("size")) throw std::invalid_argument("it needs a size");
    return std::make_unique<Witness>(static_cast<int>(parameters.at("size")));
  };
  if (argc == 2) return fleetsim::run_command_line(argc, argv);
  const fleetsim::Policies policies{{"witness", make}};
  return fleetsim::run_command_line(argc, argv, policies);
}
