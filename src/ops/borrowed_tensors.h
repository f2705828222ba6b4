#pragma once

#include <array>
#include <cstring>
#include <span>

#include "core/op_def.h"

namespace tfcpp {

/// Tensors side by side, which must outlive it. The first few are not counted as references, since the atomic counting
/// would be a third of a small op's time. A copy of an item is an ordinary tensor.
class BorrowedTensors {
 public:
  void push_back(const Tensor& tensor) {
    if (count_ < kBorrowed) {
      // A tensor is one `shared_ptr`, whose bytes do not depend on where it is.
      std::memcpy(&bytes_[count_++ * sizeof(Tensor)], static_cast<const void*>(&tensor), sizeof(Tensor));
      return;
    }
    if (many_.empty()) many_.assign(borrowed().begin(), borrowed().end());
    many_.push_back(tensor);
  }

  std::span<const Tensor> all() const { return many_.empty() ? borrowed() : many_; }

 private:
  static constexpr std::size_t kBorrowed = 6;

  std::span<const Tensor> borrowed() const {
    return {std::launder(reinterpret_cast<const Tensor*>(bytes_.data())), count_};
  }

  alignas(Tensor) std::array<std::byte, kBorrowed * sizeof(Tensor)> bytes_;
  std::size_t count_ = 0;
  std::vector<Tensor> many_;
};

}  // namespace tfcpp
