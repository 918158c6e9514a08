#pragma once

#include "varsort/context.hpp"

namespace varsort::internal {

// Names the nodes of a window of d series, as in "x at lag 2". `context` must outlive the result.
Context naming_lags(const Context& context, Index d);

}  // namespace varsort::internal
