// tests/parity/test_lite.py compares models with Python's interpreter. add.tflite adds its input to itself twice.
#include "tfcpp/lite/interpreter.h"

#include "support/expect.h"
#include "support/models.h"
#include "support/process.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/load/model.h"

namespace {

using tf::Tensor;
using tf::lite::Interpreter;
using Invalid = tf::InvalidArgumentError;
using TooEarly = tf::FailedPreconditionError;
using Lite = OutsideModels;

TEST_F(Lite, RunsResizesAndKeepsEarlierResults) {
  Interpreter interpreter(model("add.tflite"));
  const int input = interpreter.get_input_details().at(0).index;
  const int output = interpreter.get_output_details().at(0).index;
  std::vector<Tensor> results;
  for (const int size : {2, 5000, 3}) {
    interpreter.resize_tensor_input(input, {size});
    interpreter.allocate_tensors();
    EXPECT_EQ(interpreter.get_output_details()[0].shape, tf::Shape{size});
    interpreter.set_tensor(input, tf::range(size, {.dtype = tf::float32}));
    interpreter.invoke();
    EXPECT_EQ(interpreter.get_tensor(input).size(), size);
    results.push_back(interpreter.get_tensor(output));
  }
  for (const Tensor& result : results)
    EXPECT_TRUE(is_close(result, 3 * tf::range(result.size(), {.dtype = tf::float32})));
}

TEST_F(Lite, NamesEachMistake) {
  Interpreter interpreter(model("add.tflite"));
  const tf::lite::TensorDetails input = interpreter.get_input_details()[0];
  const int output = interpreter.get_output_details()[0].index;
  EXPECT_THAT([&] { interpreter.invoke(); }, throws<TooEarly>("allocate_tensors"));
  interpreter.allocate_tensors();
  EXPECT_THAT([&] { interpreter.get_tensor(output); }, throws<TooEarly>("invoke"));
  EXPECT_THAT([&] { interpreter.set_tensor(99, tf::ones({1})); }, throws<Invalid>("not an input"));
  EXPECT_THAT([&] { interpreter.set_tensor(input.index, tf::constant(1)); }, throws<Invalid>("float32"));
  EXPECT_THAT([&] { interpreter.set_tensor(input.index, tf::ones({7})); }, throws<Invalid>("resize_tensor_input"));
  EXPECT_THAT([&] { interpreter.resize_tensor_input(input.index, {7}, {.strict = true}); }, throws<Invalid>("suit"));
  interpreter.resize_tensor_input(input.index, {1, 1, 1, 1, 1, 1, 1, 1, 1});
  EXPECT_THAT([&] { interpreter.allocate_tensors(); }, throws<Invalid>("8 axes"));
  EXPECT_THAT([&] { interpreter.get_signature_runner("other"); }, throws<tf::NotFoundError>("serving_default"));
  EXPECT_THAT([&] { interpreter.get_signature_runner()({}); }, throws<Invalid>("expected the inputs input"));
  EXPECT_THAT([] { Interpreter(model("frozen.pb")); }, throws<tf::DataLossError>("not a TensorFlow Lite"));
}

TEST_F(Lite, RefusesAFileThatIsCutShort) {
  const std::string whole = tf::detail::read_file(model("add.tflite"));
  for (std::size_t size = 0; size < whole.size() - 16; size += 7)
    EXPECT_THROW(Interpreter(std::as_bytes(std::span(whole).first(size))), tf::DataLossError) << size;
}

TEST_F(Lite, LoadsAsAModelForManyThreads) {
  in_new_process(
      [] {
        const tf::LoadedModel loaded = tf::load(model("add.tflite"));
        const Tensor ones = tf::ones(loaded.signature().inputs().at("input").shape);
        on_threads(4, [&](int thread) {
          for (int i = 0; i < 50; ++i) EXPECT_TRUE(is_close(loaded(ones * thread), ones * 3 * thread));
        });
        EXPECT_THAT([&] { tf::function([&](const Tensor& x) { return loaded(x); })(ones); },
                    throws<tf::UnimplementedError>("traced"));
        EXPECT_THAT([&] { loaded.signature().freeze(); }, throws<tf::UnimplementedError>("converted"));
      },
      "^INFO: Created TensorFlow Lite XNNPACK delegate for CPU.\n$");
}

TEST_F(Lite, SaysHowToGetTheLibrary) {
  in_new_process([] {
    setenv("TFCPP_LITERT_LIBRARY", "/absent", 1);
    EXPECT_THAT([] { tf::load(model("add.tflite")); },
                throws<tf::FailedPreconditionError>("pip install ai-edge-litert"));
  });
}

TEST_F(Lite, AllocatesValuesWhileAGraphIsBuilt) {
  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  Interpreter interpreter(model("add.tflite"));
  interpreter.allocate_tensors();
  EXPECT_FALSE(interpreter.get_tensor(interpreter.get_input_details().at(0).index).is_symbolic());
}

TEST_F(Lite, CannotBePruned) {
  const tf::LoadedModel loaded = tf::load(model("add.tflite"));
  EXPECT_THAT([&] { loaded.prune({"input"}, {"output"}); },
              testing::ThrowsMessage<tf::UnimplementedError>(testing::EndsWith("has no named tensors")));
}

}  // namespace
