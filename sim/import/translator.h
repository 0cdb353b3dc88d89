#pragma once

namespace fleetsim {

/// Turns a provider's resources into a scenario.
class Translator {};

}  // namespace fleetsim
