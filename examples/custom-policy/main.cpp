// fleetsim with one more scaling policy, which buys for the demand that it expects after a boot.
#include <fleetsim/fleetsim.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace {

class Lookahead final : public fleetsim::Policy {
 public:
  explicit Lookahead(const fleetsim::Parameters& parameters)
      : per_instance_(positive(parameters, "per_instance")),
        lead_s_(positive(parameters, "lead_s")) {
    if (parameters.size() > 2) throw std::invalid_argument("it takes only per_instance and lead_s");
  }

  std::optional<int> decide(const fleetsim::Observation& group) override {
    const double slope =
        last_ ? (group.demand - last_->demand) / (group.time_s - last_->time_s) : 0;
    last_ = group;
    const double expected = group.demand + std::max(0.0, slope) * lead_s_;
    const double wanted = std::min<double>(std::ceil(expected / per_instance_), group.max_size);
    // Up at once, down by one at a time.
    return std::max(static_cast<int>(wanted), group.desired - 1);
  }

 private:
  static double positive(const fleetsim::Parameters& parameters, const std::string& name) {
    const auto found = parameters.find(name);
    if (found == parameters.end() || found->second <= 0)
      throw std::invalid_argument(name + " must be given, and above 0");
    return found->second;
  }

  double per_instance_;
  double lead_s_;
  std::optional<fleetsim::Observation> last_;
};

}  // namespace

int main(int argc, char** argv) {
  const auto make = [](const fleetsim::Parameters& parameters) {
    return std::make_unique<Lookahead>(parameters);
  };
  return fleetsim::run_command_line(argc, argv, {{"lookahead", make}});
}
