#include <array>
#include <list>

#include "support/expect.h"
#include "tfcpp/tfcpp.h"

namespace {

using testing::ElementsAre;
using tf::InvalidArgumentError;
using namespace std::string_literals;

template <class T>
void expect_round_trip(tf::DType dtype, std::string_view name, const T& first, const T& second) {
  SCOPED_TRACE(name);
  const tf::Tensor tensor = tf::constant(std::vector<T>{first, second});
  EXPECT_EQ(tensor.spec(), (tf::TensorSpec{{2}, dtype}));
  EXPECT_EQ(tf::dtype_name(dtype), name);
  EXPECT_EQ(tf::as_dtype(name), dtype);
  EXPECT_EQ(tf::size_of(dtype), sizeof(T));
  const tf::Scope reference = tf::use_backend(tf::Backend::tensorflow);
  EXPECT_TRUE(is_close(tensor[tf::slice(tf::none, tf::none, -1)], tf::constant(std::vector<T>{second, first})));
  EXPECT_TRUE(is_close(tensor[1], tf::constant(second, {.dtype = dtype})));
}

template <class T>
void expect_limits_round_trip(tf::DType dtype, std::string_view name) {
  expect_round_trip(dtype, name, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max());
}

TEST(Tensor, EveryDTypeCrossesToLibtensorflowAndBack) {
  expect_limits_round_trip<bool>(tf::bool_, "bool");
  expect_limits_round_trip<std::int8_t>(tf::int8, "int8");
  expect_limits_round_trip<std::int16_t>(tf::int16, "int16");
  expect_limits_round_trip<std::int32_t>(tf::int32, "int32");
  expect_limits_round_trip<std::int64_t>(tf::int64, "int64");
  expect_limits_round_trip<std::uint8_t>(tf::uint8, "uint8");
  expect_limits_round_trip<std::uint16_t>(tf::uint16, "uint16");
  expect_limits_round_trip<std::uint32_t>(tf::uint32, "uint32");
  expect_limits_round_trip<std::uint64_t>(tf::uint64, "uint64");
  expect_limits_round_trip<float>(tf::float32, "float32");
  expect_limits_round_trip<double>(tf::float64, "float64");
  expect_round_trip(tf::float16, "float16", tf::Half(-1.5F), tf::Half(65504.F));
  expect_round_trip(tf::bfloat16, "bfloat16", tf::BFloat16(-1.5F), tf::BFloat16(1e30F));
  expect_round_trip<std::complex<float>>(tf::complex64, "complex64", {1, 2}, {3, -4});
  expect_round_trip<std::complex<double>>(tf::complex128, "complex128", {1, 2}, {1e300, -4});
  expect_round_trip(tf::string, "string", "a"s, "b"s);
  EXPECT_THAT([] { tf::as_dtype("float"); }, throws<InvalidArgumentError>("'float'"));
}

TEST(Tensor, ShortFloatsRoundAsLibtensorflowDoes) {
  const tf::Scope reference = tf::use_backend(tf::Backend::tensorflow);
  for (const float value : {0.1F, -0.F, 1.00048828125F, 1.00146484375F, 1.00390625F, 65519.F, 65520.F, 1e10F, 3e-8F,
                            6e-6F, 3.4e38F, -INFINITY}) {
    EXPECT_EQ(tf::Half(value).bits, tf::cast(value, tf::float16).item<tf::Half>().bits) << value;
    EXPECT_EQ(tf::BFloat16(value).bits, tf::cast(value, tf::bfloat16).item<tf::BFloat16>().bits) << value;
  }
  EXPECT_TRUE(std::isnan(static_cast<float>(tf::Half(NAN))));
  EXPECT_TRUE(std::isnan(static_cast<float>(tf::BFloat16(NAN))));
  EXPECT_EQ(static_cast<float>(tf::Half(INFINITY)), INFINITY);
}

TEST(Tensor, QuantisedElementsAreReadAsIntegers) {
  const tf::Tensor quantised = tf::constant({-3, 4}, {.dtype = tf::qint8});
  EXPECT_THAT(tf::identity(quantised).to_vector<std::int8_t>(), ElementsAre(-3, 4));
}

TEST(Tensor, LiteralsTakePythonsDTypesAndTheirNesting) {
  EXPECT_EQ(tf::constant(1).spec(), (tf::TensorSpec{{}, tf::int32}));
  EXPECT_EQ(tf::constant({1.5}).spec(), (tf::TensorSpec{{1}, tf::float32}));
  EXPECT_EQ(tf::constant({{1, 2.5}, {3, 4}, {5, 6}}).spec(), (tf::TensorSpec{{3, 2}, tf::float32}));
  EXPECT_EQ(tf::constant({{1}, {2}}).shape(), (tf::Shape{2, 1}));
  EXPECT_EQ(tf::constant({"a", "b"}).spec(), (tf::TensorSpec{{2}, tf::string}));
  EXPECT_EQ(tf::constant(0.1, {.dtype = tf::float64}).item<double>(), 0.1);
  EXPECT_TRUE(is_close(tf::constant(7, {.shape = tf::Shape{2, 2}}), {{7, 7}, {7, 7}}));
}

TEST(Tensor, LiteralsThatWouldChangeAreRefused) {
  EXPECT_THAT([] { tf::constant({{1, 2}, {3}}); }, throws<InvalidArgumentError>("one shape"));
  EXPECT_THAT([] { tf::constant(1.5, {.dtype = tf::int32}); }, throws<InvalidArgumentError>("1.5"));
  EXPECT_THAT([] { tf::constant(256, {.dtype = tf::uint8}); }, throws<InvalidArgumentError>("does not fit"));
  EXPECT_THAT([] { tf::constant({1, "a"}); }, throws<InvalidArgumentError>("Cannot convert"));
  EXPECT_THAT([] { tf::constant({1, 2, 3}, {.shape = tf::Shape{2, 2}}); }, throws<InvalidArgumentError>("3 values"));
}

TEST(Tensor, RangesAreCopiedWithTheirOwnType) {
  std::array values{1., 2., 3., 4.};
  const tf::Tensor matrix = tf::constant(std::span(values), {.shape = tf::Shape{2, 2}});
  values[0] = 9;
  EXPECT_TRUE(is_close(matrix, tf::constant({{1, 2}, {3, 4}}, {.dtype = tf::float64})));
  EXPECT_TRUE(is_close(tf::constant(std::list{1, 2}, {.dtype = tf::float32}), tf::constant({1.F, 2.F})));
  EXPECT_EQ(tf::constant(std::vector<float>{}).shape(), tf::Shape{0});
  EXPECT_THAT([&] { tf::Tensor::copy_of(values, tf::Shape{3}); }, throws<InvalidArgumentError>("4 values"));
}

TEST(Tensor, StringsKeepEveryByte) {
  const std::vector texts{""s, "a\0b\0"s, "né\xFF"s, std::string(100, 'x')};
  tf::Tensor input = tf::constant(texts);
  tf::Tensor output = tf::execute("StringJoin", {input, tf::constant("")})[0];
  EXPECT_EQ(output.to_vector<std::string>(), texts);
  output = {};
  EXPECT_EQ(input.to_vector<std::string>(), texts);
  output = tf::identity(input);
  input = {};
  EXPECT_EQ(output.to_vector<std::string>(), texts);
  EXPECT_TRUE(is_close(tf::execute("StringLength", {output})[0], {0, 4, 4, 100}));
}

TEST(Tensor, RankZeroAndBoolAreKept) {
  const tf::Tensor result = (tf::constant(2.F) > 1) & tf::constant(true);
  EXPECT_EQ(result.spec(), (tf::TensorSpec{{}, tf::bool_}));
  EXPECT_TRUE(result.item<bool>());
  EXPECT_THAT([&] { result.item<std::uint8_t>(); }, throws<InvalidArgumentError>("bool as uint8"));
}

TEST(Tensor, AccessIsChecked) {
  const tf::Tensor x = tf::constant({{1, 2, 3}, {4, 5, 6}});
  EXPECT_EQ(x.at<int>({1, 0}), 4);
  EXPECT_EQ(x.at<int>({-2, -1}), 3);
  EXPECT_THAT([&] { x.at<int>({2, 0}); }, throws<InvalidArgumentError>("out of range"));
  EXPECT_THAT([&] { x.at<int>({1}); }, throws<InvalidArgumentError>("expected 2 indices"));
  EXPECT_THAT([&] { x.item<int>(); }, throws<InvalidArgumentError>("(2, 3)"));
  EXPECT_THAT([&] { tf::shape(x).to_vector<std::int64_t>(); }, throws<InvalidArgumentError>("int32 as int64"));
  EXPECT_THAT([] { tf::constant("a").bytes(); }, throws<InvalidArgumentError>("not plain bytes"));
  EXPECT_THAT([] { tf::Tensor().shape(); }, throws<InvalidArgumentError>("undefined"));
}

TEST(Tensor, AWriteIsSeenByNoOtherTensor) {
  tf::Tensor x = tf::constant({1, 2});
  const tf::Tensor copy = x;
  x.mutable_values<int>()[0] = 7;
  const tf::Tensor view = tf::reshape(x, {2, 1});
  x.mutable_values<int>()[1] = 8;
  EXPECT_TRUE(is_close(copy, {1, 2}));
  EXPECT_TRUE(is_close(view, {{7}, {2}}));
  EXPECT_TRUE(is_close(x, {7, 8}));
  const int* unshared = x.values<int>().data();
  EXPECT_EQ(x.mutable_values<int>().data(), unshared);
}

class Borrowing : public testing::Test {
 protected:
  tf::Tensor borrow(std::size_t offset, const tf::Shape& shape = {2}) {
    return tf::Tensor::borrow(std::span(memory).subspan(offset, 2), shape, [this] { ++releases; });
  }
  alignas(tf::Buffer::alignment) std::array<float, 3> memory{1, 2, 3};
  int releases = 0;
};

TEST_F(Borrowing, AlignedMemoryIsSharedUntilItsLastUse) {
  tf::Tensor reshaped = tf::reshape(borrow(0), {1, 2});
  EXPECT_EQ(reshaped.values<float>().data(), memory.data());
  EXPECT_TRUE(is_close(reshaped + 1, {{2, 3}}));
  EXPECT_EQ(releases, 0);
  reshaped.mutable_values<float>()[0] = 9;
  EXPECT_EQ(releases, 1);
  EXPECT_THAT(memory, ElementsAre(1, 2, 3));
}

TEST_F(Borrowing, MisalignedMemoryIsCopiedAndReleasedAtOnce) {
  const tf::Tensor copied = borrow(1);
  EXPECT_EQ(releases, 1);
  memory[1] = 9;
  EXPECT_TRUE(is_close(copied, {2, 3}));
}

TEST_F(Borrowing, AWrongShapeStillReleases) {
  EXPECT_THAT([&] { borrow(0, {3}); }, throws<InvalidArgumentError>("2 values"));
  EXPECT_EQ(releases, 1);
}

TEST(Shape, ImpossibleShapesAreErrors) {
  EXPECT_THAT([] { tf::Shape({2, -2}); }, throws<InvalidArgumentError>("-2"));
  EXPECT_THAT([] { tf::Shape({INT64_MAX, 2}); }, throws<InvalidArgumentError>("2^63"));
  EXPECT_THAT([] { tf::Shape(std::vector<std::int64_t>(300, 1)); }, throws<InvalidArgumentError>("300"));
  EXPECT_THAT([] { tf::Tensor::uninitialized(tf::float32, {-1}); }, throws<InvalidArgumentError>("(None,)"));
  EXPECT_THROW(tf::Tensor::uninitialized(tf::float32, {INT64_MAX}), tf::ResourceExhaustedError);
}

TEST(Shape, UnknownDimensionsMergeAndBroadcast) {
  EXPECT_EQ(tf::Shape({-1, 3}).merge_with({2, -1}), (tf::Shape{2, 3}));
  EXPECT_EQ(tf::Shape({2}).merge_with(tf::Shape::unknown()), tf::Shape{2});
  EXPECT_FALSE(tf::Shape({-1, 3}).is_compatible_with({2, 4}));
  EXPECT_EQ(tf::broadcast_static_shape({-1, 1, -1, 0}, {5, 4, 1}), (tf::Shape{-1, 5, 4, 0}));
  EXPECT_THAT([] { tf::broadcast_static_shape({2}, {3}); }, throws<InvalidArgumentError>("(2,) and (3,)"));
}

TEST(Errors, EveryStatusCodeHasItsClass) {
  for (int number = 1; number <= static_cast<int>(tf::StatusCode::unauthenticated); ++number) {
    const auto code = static_cast<tf::StatusCode>(number);
    EXPECT_THAT([&] { tf::throw_error(code, "why"); },
                testing::Throws<tf::Error>(testing::Property(&tf::Error::code, code)));
  }
}

TEST(Buffer, AVeryLargeOneIsReusedOnlyOnceItIsFree) {
  constexpr std::size_t kBytes = 40 << 20;
  tf::Buffer first = tf::Buffer::allocate(kBytes);
  const tf::Buffer second = tf::Buffer::allocate(kBytes);
  EXPECT_NE(first.data(), second.data());
  EXPECT_TRUE(first.is_exclusive());
  static_cast<char*>(first.data())[kBytes / 2] = 7;
  first = {};
  EXPECT_EQ(static_cast<char*>(tf::Buffer::allocate(kBytes).data())[kBytes / 2], 7);
}

}  // namespace
