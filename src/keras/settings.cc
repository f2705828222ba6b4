#include "tfcpp/keras/settings.h"

#include <atomic>

#include "keras/support/checks.h"

namespace tfcpp::keras {
namespace {

constexpr std::string_view kMixed = "mixed_";

constinit std::atomic<double> fuzz = 1e-7;
constinit std::atomic<DType> default_float = float32;
constinit std::atomic<DType> policy_compute = invalid;
constinit std::atomic<bool> policy_is_mixed = false;
constinit std::atomic<ChannelOrder::Value> channel_order = ChannelOrder::channels_last;

}  // namespace

DTypePolicy::DTypePolicy() : compute_(policy_compute), variable_(policy_is_mixed ? float32 : compute_) {
  if (compute_ == invalid) compute_ = variable_ = default_float;
}

DTypePolicy::DTypePolicy(const std::string& name) {
  const bool mixed = name == "mixed_float16" || name == "mixed_bfloat16";
  compute_ = as_dtype(std::string_view(name).substr(mixed ? kMixed.size() : 0));
  variable_ = mixed ? float32 : compute_;
}

std::string DTypePolicy::name() const { return detail::concat(compute_ == variable_ ? "" : kMixed, compute_); }

namespace backend {

double epsilon() { return fuzz; }
void set_epsilon(double value) { fuzz = require_non_negative(value, "epsilon"); }

DType floatx() { return default_float; }
void set_floatx(DType dtype) {
  if (!is_floating(dtype)) throw InvalidArgumentError("set_floatx: expected a floating dtype, got ", dtype);
  default_float = dtype;
}

DTypePolicy dtype_policy() { return {}; }
void set_dtype_policy(const DTypePolicy& policy) {
  policy_compute = policy.compute_dtype();
  policy_is_mixed = policy.compute_dtype() != policy.variable_dtype();
}

ChannelOrder image_data_format() { return channel_order.load(); }
void set_image_data_format(ChannelOrder order) { channel_order = order; }

}  // namespace backend
}  // namespace tfcpp::keras
