#pragma once

#include "engine/ir.h"

namespace tfcpp::engine {

/// All that is known of each element.
TensorSpec known_element(const Ir& ir, const KnownList& list);

/// Adds an op that makes, reads or changes a tensor list of known length, and returns its outputs. Returns nothing for
/// any other op. The node is unplanned, but nothing needs it any more if the loop that uses the list gets planned.
std::optional<std::vector<ValueId>> add_known_list_op(Ir& ir, const Node& node);

/// The list whose elements are the rows of `rows`, with this much of their shape declared.
ValueId add_list_of_rows(Ir& ir, ValueId rows, const Shape& element_shape);
/// `list` without its elements.
ValueId add_emptied_list(Ir& ir, ValueId list);

}  // namespace tfcpp::engine
