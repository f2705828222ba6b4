#pragma once

#include "lite/litert.h"
#include "tfcpp/core/tensor.h"

/// The memory that LiteRT reads inputs from and writes outputs to.
namespace tfcpp::lite {

/// `invalid` if we have no such type.
DType dtype_of_element(int element);
Shape shape_of(const litert::Layout& layout);
litert::Layout layout_of(const Shape& shape);

class LentMemory {
 public:
  /// A copy, with room after it, since LiteRT may read past the end.
  static LentMemory copy_of(const Tensor& input);
  /// LiteRT learns some outputs' sizes only as it runs, and then writes without a check. So this is address space for
  /// the largest that it can make, of which only what is written takes memory.
  static LentMemory for_any_size(DType dtype);
  static LentMemory for_exactly(const TensorSpec& spec);

  litert::Handle handle() const { return handle_.get(); }
  Tensor copy_out(const TensorSpec& spec) const;

 private:
  LentMemory(const TensorSpec& spec, Buffer memory, std::size_t bytes);

  Buffer memory_;
  std::size_t bytes_;
  litert::Owned handle_{nullptr, nullptr};
};

}  // namespace tfcpp::lite
