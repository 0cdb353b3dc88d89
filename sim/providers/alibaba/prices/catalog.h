#pragma once

#include "sim/input/document/source.h"
#include "sim/input/scenario/catalog.h"

namespace fleetsim {

/// {REGION: {"instanceTypePrices": {TYPE: {vcpu, memory, zones, onDemandPricePerHour,
/// spotPricePerHour: {ZONE: price}}}}}
Catalog read_catalog(const SourceText& source);

}  // namespace fleetsim
