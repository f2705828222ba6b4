#pragma once

#include <functional>
#include <string_view>

#include "tfcpp/data/dataset.h"

/// Work on element specs, whose leaves are tensors of any kind and nested datasets.
namespace tfcpp::data {

using Kind = ElementSpec::Kind;
using detail::ElementFunction;
using detail::FlatElement;

std::vector<ElementSpec> leaves_of(const ElementSpec& spec);
ElementSpec map_leaves(const ElementSpec& spec, const std::function<ElementSpec(ElementSpec)>& change);

ElementSpec dataset_spec(const ElementSpec& element);

/// The tensors that carry such an element.
std::vector<TensorSpec> component_specs(const ElementSpec& spec);
std::vector<DType> component_types(const ElementSpec& spec);

/// The most that is true of both, or nothing if they differ in more than shapes.
std::optional<ElementSpec> common_spec(const ElementSpec& a, const ElementSpec& b);
/// The same for the elements of datasets that are to be joined, which it is an error to lack.
ElementSpec common_element(const std::vector<Dataset>& datasets);

/// `spec` with a new first axis, and without its first axis. `what` names the caller in errors.
ElementSpec batched(const ElementSpec& spec, std::int64_t size, std::string_view what);
ElementSpec unbatched(const ElementSpec& spec, std::string_view what);

/// Components that can be cut along their first axis, which those of sparse and ragged tensors otherwise cannot.
std::vector<Tensor> sliceable_components(const FlatElement& element);
/// `element` with each tensor of partly unknown shape as a ragged one, so that a batch of them is ragged.
FlatElement with_ragged_rows(FlatElement element);

}  // namespace tfcpp::data
