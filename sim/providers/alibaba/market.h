#pragma once

#include "sim/model/provider.h"

namespace fleetsim::alibaba {

/// BILL-3: the time that is added to an on-demand instance's last clock hour.
Duration minimum_top_up(Timestamp created, Timestamp released, double vcpus);

/// BILL-10: the midnight in UTC+8 that ends the same day, `months` later.
Timestamp end_of_term(Timestamp bought, int months);

inline constexpr MarketRules kMarketRules{.spot_notice = 5 * kMinute,
                                          .spot_review_interval = 5 * kMinute,
                                          .minimum_top_up = minimum_top_up,
                                          .end_of_term = end_of_term};

/// How long a new spot instance is safe from reclaim, unless `spot_duration` says otherwise.
inline constexpr Duration kDefaultSpotProtection = kHour;

}  // namespace fleetsim::alibaba
