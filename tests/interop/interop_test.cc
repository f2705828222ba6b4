#include <numeric>
#include <opencv2/imgcodecs.hpp>

#include "support/expect.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/interop/dlpack.h"
#include "tfcpp/interop/eigen.h"
#include "tfcpp/interop/memory.h"
#include "tfcpp/interop/opencv.h"
#include "tfcpp/ops/io.h"
#include "tfcpp/ops/nn.h"

namespace {

namespace interop = tf::interop;

TEST(Interop, SharesRowMajorMemoryAndCopiesTheRest) {
  const auto values = std::make_shared<std::vector<float>>(std::vector<float>{0, 1, 2, 3, 4, 5, 6});
  const float* data = values->data() + 1;
  {
    const tf::Tensor shared = interop::borrow_memory({data, tf::float32, {2, 1, 3}, {12, 999, 4}}, values);
    EXPECT_EQ(shared.buffer().data(), data);
    EXPECT_EQ(values.use_count(), 2);
    tf::Tensor written = shared;
    written.mutable_values<float>()[0] = 9;
    tf::Variable(shared).assign_add(shared);
    EXPECT_TRUE(is_close(shared, {{{1, 2, 3}}, {{4, 5, 6}}}));
  }
  const tf::Tensor transposed = interop::borrow_memory({data + 3, tf::float32, {3, 2}, {4, -12}}, values);
  EXPECT_TRUE(is_close(transposed, {{4, 1}, {5, 2}, {6, 3}}));
  EXPECT_EQ(values.use_count(), 1);
  EXPECT_THAT([&] { interop::copy_memory({nullptr, tf::float32, {1}}); }, throws<tf::InvalidArgumentError>("null"));
  EXPECT_THAT([&] { interop::copy_memory({data, tf::string, {1}}); }, throws<tf::InvalidArgumentError>("numbers"));
  EXPECT_THAT([&] { interop::copy_memory({data, tf::int8, {1}, {1, 1}}); }, throws<tf::InvalidArgumentError>("stride"));
}

TEST(Interop, BothBackEndsComputeOnMemoryThatIsAlignedOnlyForItsElements) {
  std::vector<float> values(1 + 2 * 16 * 16 * 16);
  std::iota(values.begin(), values.end(), 0);
  const tf::Tensor borrowed = interop::borrow_memory({values.data() + 1, tf::float32, {2, 16, 16, 16}}, nullptr);
  const auto compute = [](const tf::Tensor& x) {
    const tf::Tensor rows = tf::reshape(x, {-1, 16});
    return std::vector{tf::nn::conv2d(x, tf::ones({3, 3, 16, 16}), 1, "SAME"), tf::matmul(rows, tf::ones({16, 16})),
                       tf::reduce_max(x * 2), tf::nn::softmax(x), tf::transpose(x)};
  };
  const tf::Tensor aligned = tf::Tensor::copy_of(borrowed.values<float>(), borrowed.shape());
  for (const tf::Backend backend : {tf::Backend::native, tf::Backend::tensorflow}) {
    const tf::Scope scope = tf::use_backend(backend);
    const auto expected = compute(aligned);
    for (const auto& results : {compute(borrowed), tf::function(compute)(borrowed)}) {
      for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_TRUE(is_close(results[i], expected[i], 1e-6));
    }
  }
}

TEST(Interop, DlpackHasOneOwner) {
  DLManagedTensor* lent = interop::to_dlpack(tf::constant({{1, 2, 3}, {4, 5, 6}}));
  EXPECT_THAT(std::vector(lent->dl_tensor.strides, lent->dl_tensor.strides + 2), testing::ElementsAre(3, 1));
  const void* data = lent->dl_tensor.data;
  const tf::Tensor back = interop::from_dlpack(lent);
  EXPECT_EQ(back.buffer().data(), data);
  EXPECT_TRUE(is_close(back, tf::constant({{1, 2, 3}, {4, 5, 6}})));

  std::array<double, 3> values{1, 2, 3};
  std::int64_t size = 2;
  int deletions = 0;
  DLManagedTensor foreign{{values.data(), {kDLCPU, 0}, 1, {kDLFloat, 64, 1}, &size, nullptr, sizeof(double)},
                          &deletions,
                          [](DLManagedTensor* self) { ++*static_cast<int*>(self->manager_ctx); }};
  {
    const tf::Tensor view = tf::reshape(interop::from_dlpack(&foreign), {2, 1});
    EXPECT_EQ(deletions, 0);
    EXPECT_TRUE(is_close(view, {{2}, {3}}));
  }
  EXPECT_EQ(deletions, 1);
  foreign.dl_tensor.dtype.lanes = 2;
  EXPECT_THAT([&] { interop::from_dlpack(&foreign); }, throws<tf::InvalidArgumentError>("2 lanes"));
  foreign.dl_tensor.device.device_type = kDLCUDA;
  EXPECT_THAT([&] { interop::from_dlpack(&foreign); }, throws<tf::UnimplementedError>("device type 2"));
  EXPECT_EQ(deletions, 3);
  EXPECT_THAT([] { interop::to_dlpack(tf::constant("text")); }, throws<tf::InvalidArgumentError>("got string"));
}

TEST(Interop, Eigen) {
  const Eigen::MatrixXd matrix{{1, 2, 3}, {4, 5, 6}};
  const tf::Tensor tensor = interop::from_eigen(matrix);
  EXPECT_TRUE(is_close(tensor, tf::constant({{1, 2, 3}, {4, 5, 6}}, {.dtype = tf::float64})));
  EXPECT_TRUE(is_close(interop::from_eigen(matrix.rightCols(2).array() * 2), {{4, 6}, {10, 12}}));
  EXPECT_TRUE(is_close(interop::from_eigen(matrix.row(1)), {4, 5, 6}));
  const tf::Tensor column = interop::from_eigen(matrix.col(1));
  EXPECT_TRUE(interop::eigen_view<double>(column) == Eigen::Vector2d(2, 5));
  EXPECT_TRUE(interop::eigen_view<double>(tensor) == matrix);
  EXPECT_EQ(interop::eigen_view<double>(tensor).data(), tensor.buffer().data());
  EXPECT_THAT([&] { interop::eigen_view<float>(tensor); }, throws<tf::InvalidArgumentError>("float64"));
  const tf::Tensor cube = tf::ones({1, 1, 1});
  EXPECT_THAT([&] { interop::eigen_view<float>(cube); }, throws<tf::InvalidArgumentError>("(1, 1, 1)"));
}

TEST(Interop, OpenCvAndLibtensorflowReadEachOthersJpegs) {
  const tf::Tensor grey = tf::cast(tf::fill({8, 8, 3}, 100), tf::uint8);
  std::vector<std::uint8_t> theirs;
  ASSERT_TRUE(cv::imencode(".jpg", tf::interop::to_mat(grey), theirs));
  EXPECT_TRUE(is_close(tf::io::decode_jpeg(tf::constant(std::string(theirs.begin(), theirs.end()))), grey));
  const auto ours = tf::io::encode_jpeg(grey).item<std::string>();
  EXPECT_TRUE(is_close(
      tf::interop::from_mat(cv::imdecode(std::vector<std::uint8_t>(ours.begin(), ours.end()), cv::IMREAD_COLOR)),
      grey));
}

TEST(Interop, OpenCv) {
  cv::Mat image(2, 3, CV_8UC2);
  std::iota(image.data, image.data + 12, 0);
  const tf::Tensor copy = interop::from_mat(image);
  const tf::Tensor shared = interop::borrow_mat(image);
  EXPECT_NE(copy.buffer().data(), image.data);
  EXPECT_EQ(shared.buffer().data(), image.data);
  EXPECT_TRUE(is_close(interop::borrow_mat(image.colRange(1, 2)), {{{2, 3}}, {{8, 9}}}));
  image.release();
  EXPECT_TRUE(is_close(shared, tf::cast(tf::reshape(tf::range(12), {2, 3, 2}), tf::uint8)));
  EXPECT_EQ(interop::to_mat(copy).at<cv::Vec2b>(1, 2), cv::Vec2b(10, 11));
  EXPECT_EQ(interop::mat_view(copy).data, copy.buffer().data());
  const tf::Tensor blob = tf::reshape(tf::cast(tf::range(24), tf::float32), {1, 2, 3, 4});
  EXPECT_TRUE(is_close(interop::from_mat(interop::to_mat(blob)), blob));
  EXPECT_THAT([&] { interop::from_mat(image); }, throws<tf::InvalidArgumentError>("empty"));
  EXPECT_THAT([] { interop::to_mat(tf::constant({{true}})); }, throws<tf::InvalidArgumentError>("got bool"));
  EXPECT_THAT([] { interop::to_mat(tf::ones({3})); }, throws<tf::InvalidArgumentError>("(3,)"));
}

}  // namespace
