#pragma once

#include "sim/input/document/source.h"
#include "sim/input/scenario/catalog.h"

namespace fleetsim::alibaba {

/// {REGION: {"instanceTypePrices": {TYPE: {vcpu, memory, zones, onDemandPricePerHour,
/// spotPricePerHour: {ZONE: price}}}}}
input::Catalog read_catalog(const input::SourceText& source);

}  // namespace fleetsim::alibaba
