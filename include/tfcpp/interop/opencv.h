#pragma once

// Exchange with OpenCV 4. Channels keep their order, which in OpenCV's images is blue, green, red.
#include <algorithm>
#include <array>
#include <climits>
#include <memory>
#include <opencv2/core.hpp>
#include <utility>
#include <vector>

#include "tfcpp/interop/memory.h"

namespace tfcpp::interop {
namespace opencv_detail {

inline constexpr auto kDepths = std::to_array<std::pair<DType, int>>({{uint8, CV_8U},
                                                                      {int8, CV_8S},
                                                                      {uint16, CV_16U},
                                                                      {int16, CV_16S},
                                                                      {int32, CV_32S},
                                                                      {float16, CV_16F},
                                                                      {float32, CV_32F},
                                                                      {float64, CV_64F}});

inline StridedMemory describe(const cv::Mat& mat) {
  if (mat.empty()) throw InvalidArgumentError("Expected an image, got an empty cv::Mat, as a failed imread returns");
  const auto* found = std::ranges::find(kDepths, mat.depth(), &std::pair<DType, int>::second);
  if (found == kDepths.end()) throw InvalidArgumentError("No dtype has OpenCV's depth ", mat.depth());
  StridedMemory memory{mat.data, found->first};
  for (int axis = 0; axis < mat.dims; ++axis) {
    memory.shape.push_back(mat.size[axis]);
    memory.byte_strides.push_back(static_cast<std::int64_t>(mat.step[axis]));
  }
  if (mat.dims == 2 || mat.channels() > 1) {
    memory.shape.push_back(mat.channels());
    memory.byte_strides.push_back(static_cast<std::int64_t>(mat.elemSize1()));
  }
  return memory;
}

}  // namespace opencv_detail

/// A copy. An image becomes [height, width, channels], and a blob of more axes keeps its shape.
inline Tensor from_mat(const cv::Mat& mat) { return copy_memory(opencv_detail::describe(mat)); }

/// The same without a copy, if `mat` is continuous. Nothing may write to `mat` while the tensor, or what shares its
/// memory, lives: `VideoCapture::read` into the same `Mat` does.
inline Tensor borrow_mat(const cv::Mat& mat) {
  return borrow_memory(opencv_detail::describe(mat), std::make_shared<cv::Mat>(mat));
}

/// A view that lasts as long as `tensor`, and must not be written. It takes [height, width] or [height, width,
/// channels] to an image, and more axes to a blob.
inline cv::Mat mat_view(const Tensor& tensor) {
  const auto* found = std::ranges::find(opencv_detail::kDepths, tensor.dtype(), &std::pair<DType, int>::first);
  if (found == opencv_detail::kDepths.end()) {
    throw InvalidArgumentError("Expected a dtype that OpenCV has, one of ",
                               detail::join(std::views::keys(opencv_detail::kDepths)), ", got ", tensor.dtype());
  }
  constexpr int kMostAxes = 32;
  const Shape& shape = tensor.shape();
  const std::int64_t channels = shape.rank() == 3 ? shape[2] : 1;
  if (shape.rank() < 2 || shape.rank() > kMostAxes || channels < 1 || channels > CV_CN_MAX ||
      std::ranges::any_of(shape, [](std::int64_t size) { return size > INT_MAX; }))
    throw InvalidArgumentError("Expected an image of 1 to ", CV_CN_MAX, " channels, or a blob, got shape ", shape);
  const std::vector<int> sizes(shape.begin(), shape.end() - (shape.rank() == 3 ? 1 : 0));
  return {sizes, CV_MAKETYPE(found->second, static_cast<int>(channels)), tensor.buffer().data()};
}
void mat_view(const Tensor&&) = delete;  // The view would dangle.

/// A copy, shaped as by `mat_view`.
inline cv::Mat to_mat(const Tensor& tensor) { return mat_view(tensor).clone(); }

}  // namespace tfcpp::interop
