// What the table of cases cannot compare with Python: structures, graphs, state, and the wording of errors.
#include <filesystem>
#include <set>
#include <thread>

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/gfile.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/ragged.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/ops/signal.h"
#include "tfcpp/ops/sparse.h"
#include "tfcpp/ops/strings.h"

namespace {

namespace gfile = tf::io::gfile;
using tf::constant;
using tf::InvalidArgumentError;
using tf::RaggedTensor;
using tf::SparseTensor;
using tf::Tensor;
using Tensors = std::vector<Tensor>;

TEST(Composites, PassThroughFunctionsAndBranches) {
  const auto swap = tf::function([](const RaggedTensor& ragged, const SparseTensor& sparse, const Tensor& twice) {
    const RaggedTensor scaled = tf::cond(twice, [&] { return ragged * 2; }, [&] { return ragged; });
    return std::pair(scaled.to_sparse(), RaggedTensor::from_tensor(tf::sparse::to_dense(sparse), {.padding = 0}));
  });
  const SparseTensor sparse({{0, 1}, {1, 0}}, {7, 8}, {2, 3});
  const auto [from_ragged, from_sparse] = swap(tf::ragged::constant({{1, 2}, {3}}), sparse, constant(true));
  EXPECT_TRUE(is_close(tf::sparse::to_dense(from_ragged), {{2, 4}, {6, 0}}));
  EXPECT_EQ(tf::detail::concat(from_sparse), "<tf.RaggedTensor [[0, 7], [8]]>");

  // Other rows of the same total need no new trace.
  const SparseTensor other = swap(tf::ragged::constant({{}, {4, 5, 6}}), sparse, constant(false)).first;
  EXPECT_TRUE(is_close(tf::sparse::to_dense(other), {{0, 0, 0}, {4, 5, 6}}));
  EXPECT_EQ(swap.tracing_count(), 1);
}

TEST(Composites, TakeASpecForEachComponent) {
  const auto sums = tf::function([](const RaggedTensor& x) -> Tensor { return tf::ragged::reduce_sum(x, {.axis = 1}); },
                                 {.input_signature = {{{-1}, tf::int32}, {{-1}, tf::int64}}});
  EXPECT_TRUE(is_close(sums(tf::ragged::constant({{1, 2}, {3}})), {3, 3}));
  EXPECT_TRUE(is_close(sums(tf::ragged::constant({{1}, {}, {2, 3, 4}})), {1, 0, 9}));
  EXPECT_EQ(sums.tracing_count(), 1);
}

TEST(Composites, ConvertToTensorOnlyWithoutARaggedAxis) {
  const Tensor label = tf::strings::split("data/cat/1.png", {.sep = "/"})[-2];
  EXPECT_EQ(label.item<std::string>(), "cat");
  EXPECT_THAT([] { tf::reduce_sum(tf::ragged::constant({{1}, {}})); }, throws<InvalidArgumentError>("to_tensor"));
  EXPECT_THAT([] { tf::ragged::constant({{300}}, {.dtype = tf::uint8}); }, throws<InvalidArgumentError>("300"));
  EXPECT_TRUE(is_close(RaggedTensor(constant({1, 2})).to_tensor({.default_value = 9, .shape = {3}}), {1, 2, 9}));
}

TEST(Composites, AreValidatedWhenASessionRuns) {
  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  const Tensor splits = tf::placeholder(tf::int64, {-1});
  const Tensor lengths = RaggedTensor::from_row_splits({1, 2, 3}, splits).row_lengths();
  const tf::Session session(graph);
  EXPECT_TRUE(is_close(session.run(lengths, {{splits, {0, 1, 3}}}), {1, 2}));
  EXPECT_THAT([&] { session.run(lengths, {{splits, {0, 1, 4}}}); }, throws<InvalidArgumentError>("as many values"));
}

// A graph holds libtensorflow's stateful ops, which are the reference for the positions that eager calls keep.
TEST(Random, EagerCallsFollowTheStatefulOps) {
  const auto draw = [] {
    return Tensors{tf::random::shuffle(tf::range(23), {.seed = 1}),
                   tf::random::categorical(constant({{0.5, 1, -1}, {2, 0, 1}}), 9, {.seed = 2}),
                   tf::random::gamma({3}, {0.5, 4}, {.seed = 3}), tf::random::poisson({9}, 20, {.seed = 4}),
                   tf::image::sample_distorted_bounding_box({90, 90, 3}, {{{0, 0, 1, 1}}}, {.seed = 5}).bboxes};
  };
  tf::random::set_seed(11);
  const auto traced = tf::function(draw);
  const std::vector eager{draw(), draw(), draw()};
  const std::vector calls{traced(), traced(), traced()};

  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  tf::random::set_seed(11);
  const Tensors fetches = draw();
  const tf::Session session(graph);
  for (int call = 0; call < 3; ++call) {
    for (std::size_t i = 0; i < fetches.size(); ++i) {
      EXPECT_TRUE(is_close(calls[call][i], eager[call][i])) << call << ' ' << i;
      if (i < 3 || call == 0)
        EXPECT_TRUE(is_close(eager[call][i], session.run(fetches[i]), 1e-6)) << call << ' ' << i;
      else
        EXPECT_FALSE(is_close(eager[call][i], eager[call - 1][i])) << call << ' ' << i;
    }
  }
}

TEST(Random, GeneratorsAdvanceInTracesAndAcrossThreads) {
  const auto eager = tf::random::Generator::from_seed(5);
  const auto captured = tf::random::Generator::from_seed(5);
  const auto draw = tf::function([&] { return Tensors{captured.normal({3}), captured.uniform({2})}; });
  for (int call = 0; call < 2; ++call) {
    const Tensors drawn = draw();
    EXPECT_TRUE(is_close(drawn[0], eager.normal({3}), 1e-6));
    EXPECT_TRUE(is_close(drawn[1], eager.uniform({2}), 1e-6));
  }

  const auto shared = tf::random::Generator::from_non_deterministic_state();
  std::vector<std::uint64_t> numbers(200);
  const auto fill = [&](std::size_t first) {
    for (std::size_t i = first; i < numbers.size(); i += 2)
      numbers[i] = shared.uniform_full_int({}).item<std::uint64_t>();
  };
  std::thread other(fill, 0);
  fill(1);
  other.join();
  EXPECT_EQ(std::set(numbers.begin(), numbers.end()).size(), numbers.size());
}

TEST(Gfile, ReportsErrorsAndSurvivesLinkCycles) {
  const TemporaryFolder folder;
  const std::string top = folder / "top";
  gfile::makedirs(top + "/inner");
  std::filesystem::create_directory_symlink(top, top + "/inner/back");
  const auto folders = gfile::walk(top, {.topdown = false});
  ASSERT_EQ(folders.size(), 2);
  EXPECT_THAT(folders[0].subdirs, testing::ElementsAre("back"));
  EXPECT_EQ(folders[1].path, top);

  tf::io::write_file(top + "/a", "kept");
  EXPECT_THAT([&] { gfile::walk(top + "/absent"); }, throws<tf::NotFoundError>("absent"));
  EXPECT_THAT([&] { gfile::rmtree(top + "/absent"); }, throws<tf::NotFoundError>("absent"));
  EXPECT_THAT([&] { gfile::rename(top + "/inner", top + "/a"); }, throws<tf::AlreadyExistsError>("overwrite"));
  EXPECT_THROW(gfile::copy(top + "/absent", top + "/a", {.overwrite = true}), tf::NotFoundError);
  gfile::copy(top + "/a", top + "/a", {.overwrite = true});
  EXPECT_EQ(tf::io::read_file(top + "/a").item<std::string>(), "kept");
  EXPECT_THAT(gfile::listdir(top), testing::ElementsAre("a", "inner"));
}

TEST(Families, SayWhatTheyExpected) {
  const Tensor image = tf::ones({1, 4, 4, 1});
  const Tensor filters = tf::ones({2, 2, 1, 1});
  EXPECT_THAT([&] { tf::image::convert_image_dtype(image > 0, tf::uint8); }, throws<InvalidArgumentError>("got bool"));
  EXPECT_THAT([&] { tf::image::resize(image, {2, 2}, {.method = "cubic"}); }, throws<InvalidArgumentError>("lanczos3"));
  EXPECT_THAT([&] { tf::nn::conv2d(image, filters, 1, {{1, 1}, {1, 1}}); }, throws<InvalidArgumentError>("4 axes"));
  EXPECT_THAT([&] { tf::nn::conv2d_transpose(image, filters, {1, 8, 8, 1}, 2, {.dilations = 2}); },
              throws<InvalidArgumentError>("not both"));
  EXPECT_THAT([] { tf::nn::ctc_loss(constant({{9}}), tf::ones({2, 1, 3}), {1}, {2}); },
              throws<InvalidArgumentError>("classes"));
  // libtensorflow would abort on these two.
  EXPECT_THAT([&] { tf::signal::rfft(image, {.fft_length = {{0}}}); }, throws<InvalidArgumentError>("fft_length"));
  EXPECT_THAT([&] { tf::signal::irfft(tf::cast(image, tf::complex64)); }, throws<InvalidArgumentError>("fft_length"));
}

TEST(Families, NameTheirResultsAndKeepKnownDimensions) {
  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  const Tensor images = tf::placeholder(tf::float32, {-1, 3, 8, 8});
  const Tensor filters = tf::ones({2, 2, 3, 5});
  const Tensor features = tf::nn::conv2d(images, filters, 2, "SAME", {.data_format = "NCHW", .name = "features"});
  EXPECT_EQ(features.name(), "features:0");
  EXPECT_EQ(features.shape(), tf::Shape({-1, 5, 4, 4}));
  EXPECT_EQ(tf::nn::conv2d_transpose(features, filters, tf::shape(images), 2, {.data_format = "NCHW"}).shape(),
            images.shape());
  EXPECT_EQ(tf::nn::depthwise_conv2d(images, filters, 1, "VALID", {"NCHW", 3}).shape(), tf::Shape({-1, 15, 5, 5}));

  const Tensor photo = tf::image::decode_jpeg(tf::placeholder(tf::string), {.channels = 3});
  EXPECT_EQ(tf::image::resize_with_pad(photo, 9, 7).shape(), tf::Shape({9, 7, 3}));
  EXPECT_EQ(tf::image::resize_with_crop_or_pad(photo, 9, 7).shape(), tf::Shape({9, 7, 3}));
  EXPECT_EQ(tf::image::random_crop(photo, {9, 7, 3}).shape(), tf::Shape({9, 7, 3}));
}

}  // namespace
