#include "sim/import/translator.h"

#include "sim/providers/alibaba/parts.h"

namespace fleetsim {

const Translator& translator() {
  static const Translator part;
  return part;
}

}  // namespace fleetsim
