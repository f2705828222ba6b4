#pragma once

#include "core/proto/event.pb.h"
#include "tfcpp/summary/summary.h"

namespace tfcpp::summary {

/// Fills in an event from the value of a summary's data. It runs eagerly, and only if the event is wanted.
using Encoder = std::function<void(const Tensor& data, proto::Event& event)>;

/// Writes an event to the default writer: now, or when the graph that is being built runs. `name` is for errors.
Tensor record(const std::string& name, const Tensor& data, const LazyScalar& step, const Encoder& encode);

}  // namespace tfcpp::summary
