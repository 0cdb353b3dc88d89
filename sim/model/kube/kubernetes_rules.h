#pragma once

namespace fleetsim {

/// What a provider's Kubernetes makes of a machine.
class KubernetesRules {};

}  // namespace fleetsim
