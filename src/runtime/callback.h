#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "core/op_def.h"

/// An op through which libtensorflow calls C++, from any of its threads.
namespace tfcpp::runtime {

/// No result makes the op fail as out of range, which ends a sequence.
using Callback = std::function<std::optional<std::vector<Tensor>>(std::vector<Tensor>)>;

/// An int64 scalar that names `callback` and owns it. It lives for as long as either back end holds that tensor.
Tensor callback_token(Callback callback);

/// Takes the arguments and then a token, and returns the types in its attribute `Tout`.
const OpDef& callback_op();

/// If a failure with this message began as a callback's exception, throws that exception again.
void rethrow_callback_exception(std::string_view message);

}  // namespace tfcpp::runtime
