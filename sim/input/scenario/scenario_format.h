#pragma once

namespace fleetsim {

/// A provider's fields, and how to read them.
class ScenarioFormat {};

}  // namespace fleetsim
