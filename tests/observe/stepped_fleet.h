#pragma once

namespace fleetsim {

/// A run whose every figure can be worked out by hand. Boots and removals take no time, so:
///
///   hour         0    1    2    3
///   in_service   4    8    2    4      each at 0.5 an hour, and 100 requests a second
///   demand     300  300  300  600
inline constexpr const char* kSteppedFleet = R"({
  "duration": "4h",
  "cloud": {"zones": ["a", "b"], "instance_types": {"ecs.g7.large": {"vcpu": 2, "price": 0.5}},
            "boot_time": 0, "remove_time": 0},
  "groups": {"web": {
    "min_size": 0, "max_size": 10, "desired_capacity": 4, "multi_az_policy": "BALANCE",
    "configurations": {"v1": {"instance_type": "ecs.g7.large", "image_id": "app-1"}},
    "load": {"demand": [["0s", 300], ["3h", 600]], "per_instance": 100}}},
  "timeline": [{"at": "1h", "do": "set", "desired_capacity": 8},
               {"at": "2h", "do": "set", "desired_capacity": 2},
               {"at": "3h", "do": "set", "desired_capacity": 4}]})";

}  // namespace fleetsim
