#pragma once

#include <memory>
#include <vector>

#include "engine/native_op.h"

namespace tfcpp::engine {

/// The native ops, by their position in the schema.
class Registry {
 public:
  Registry();

  template <class Op, class... Args>
  void add(std::string_view type, Args... args) {
    set(type, std::make_unique<Op>(args...));
  }
  const NativeOp* find(const OpDef& op) const { return ops_[op.index].get(); }

 private:
  void set(std::string_view type, std::unique_ptr<NativeOp> op);

  std::vector<std::unique_ptr<NativeOp>> ops_;
};

// One function for each file in this folder.
void add_array_ops(Registry& registry);
void add_composite_ops(Registry& registry);
void add_convolution_ops(Registry& registry);
void add_division_ops(Registry& registry);
void add_elementwise_ops(Registry& registry);
void add_mask_ops(Registry& registry);
void add_matmul_ops(Registry& registry);
void add_nn_ops(Registry& registry);
void add_random_ops(Registry& registry);
void add_reduction_ops(Registry& registry);
void add_sequence_ops(Registry& registry);
void add_shape_ops(Registry& registry);
void add_slice_ops(Registry& registry);
void add_space_to_batch_ops(Registry& registry);
void add_split_ops(Registry& registry);
void add_variable_ops(Registry& registry);

}  // namespace tfcpp::engine
