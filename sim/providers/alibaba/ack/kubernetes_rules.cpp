#include "sim/model/kube/kubernetes_rules.h"

#include "sim/providers/alibaba/parts.h"

namespace fleetsim {

const KubernetesRules& kubernetes_rules() {
  static const KubernetesRules part;
  return part;
}

}  // namespace fleetsim
