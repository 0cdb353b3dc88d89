#include "sim/providers/alibaba/ack/pool_settings.h"

namespace fleetsim::alibaba {
namespace {

template <class Own>
const Own& own_or_defaults(const std::any& own) {
  static const Own defaults;
  return own.has_value() ? std::any_cast<const Own&>(own) : defaults;
}

}  // namespace

const OwnPoolSettings& own_settings(const NodePoolSettings& pool) {
  return own_or_defaults<OwnPoolSettings>(pool.own);
}

const OwnClusterSettings& own_settings(const ClusterSpec& cluster) {
  return own_or_defaults<OwnClusterSettings>(cluster.own);
}

}  // namespace fleetsim::alibaba
