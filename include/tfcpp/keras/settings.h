#pragma once

#include <array>
#include <string>
#include <string_view>

#include "tfcpp/core/dtype.h"
#include "tfcpp/core/options.h"

/// The defaults of layers that are made from now on, in every thread.
namespace tfcpp::keras {

/// The dtypes that a layer computes in and keeps its weights in: "float32", or "mixed_bfloat16" for one of each.
class DTypePolicy {
 public:
  /// That of `backend::dtype_policy`.
  DTypePolicy();
  DTypePolicy(DType dtype) : compute_(dtype), variable_(dtype) {}
  DTypePolicy(const char* name) : DTypePolicy(std::string(name)) {}
  DTypePolicy(const std::string& name);

  DType compute_dtype() const { return compute_; }
  DType variable_dtype() const { return variable_; }
  std::string name() const;

 private:
  DType compute_;
  DType variable_;
};

struct ChannelOrderSet {
  enum Value : std::uint8_t { channels_last, channels_first };
  static constexpr std::array<std::string_view, 2> names{"channels_last", "channels_first"};
  static constexpr std::string_view what = "data_format";
};
using ChannelOrder = Choice<ChannelOrderSet>;

namespace backend {

double epsilon();
void set_epsilon(double value);
DType floatx();
void set_floatx(DType dtype);
/// Unless it was set, that of `floatx`.
DTypePolicy dtype_policy();
void set_dtype_policy(const DTypePolicy& policy);
ChannelOrder image_data_format();
void set_image_data_format(ChannelOrder order);

}  // namespace backend
}  // namespace tfcpp::keras
