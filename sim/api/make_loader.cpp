#include "sim/api/make_loader.h"

#include "sim/api/providers.h"
#include "sim/import/importer.h"

namespace fleetsim {

Loader make_loader(Policies policies) {
  return Loader(providers(), std::move(policies), std::make_unique<InfrastructureImporter>(providers()));
}

}  // namespace fleetsim
