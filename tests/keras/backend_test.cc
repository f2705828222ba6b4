#include "tfcpp/keras/backend.h"

#include "support/expect.h"
#include "tfcpp/keras/layers/dense.h"
#include "tfcpp/keras/layers/image_preprocessing.h"
#include "tfcpp/keras/layers/pooling.h"

namespace {

namespace keras = tf::keras;
namespace backend = keras::backend;
namespace layers = keras::layers;

class Backend : public ::testing::Test {
  void TearDown() override {
    backend::clear_session();
    backend::set_epsilon(1e-7);
    backend::set_floatx(tf::float32);
    backend::set_image_data_format("channels_last");
    backend::manual_variable_initialization(false);
  }
};

struct TellsTraining : keras::Layer {
  tf::Tensor call(const tf::Tensor& inputs, const keras::CallOptions& options) override {
    return options.training ? inputs : -inputs;
  }
};

TEST_F(Backend, SettingsReachLayersAndLosses) {
  EXPECT_EQ(backend::epsilon(), 1e-7);
  backend::set_epsilon(0.25);
  EXPECT_TRUE(is_close(backend::binary_crossentropy(tf::ones({1}), tf::zeros({1})), {std::log(4.0)}, 1e-6));

  backend::set_floatx(tf::float64);
  EXPECT_EQ(backend::floatx(), tf::float64);
  EXPECT_EQ(layers::dense(1)(tf::ones({1, 1})).dtype(), tf::float64);

  backend::set_image_data_format("channels_first");
  EXPECT_EQ(backend::image_data_format().name(), "channels_first");
  EXPECT_EQ(layers::global_max_pooling1d()(tf::ones({1, 2, 3})).shape(), (tf::Shape{1, 2}));
}

TEST_F(Backend, CountsUntilItIsReset) {
  backend::reset_uids();
  EXPECT_EQ(backend::get_uid("a"), 1);
  EXPECT_EQ(backend::get_uid("a"), 2);
  EXPECT_EQ(backend::get_uid("b"), 1);
  EXPECT_EQ(layers::dense(1)->name(), "dense");
  EXPECT_EQ(layers::dense(1)->name(), "dense_1");
  backend::set_dtype_policy("mixed_bfloat16");
  backend::clear_session();
  EXPECT_EQ(backend::get_uid("a"), 1);
  EXPECT_EQ(layers::dense(1)->name(), "dense");
  EXPECT_EQ(backend::dtype_policy().name(), "float32");
}

TEST_F(Backend, LearningPhaseIsTheDefaultOfACall) {
  const auto layer = keras::make<TellsTraining>();
  const tf::Tensor one = tf::ones({1, 1, 1});
  EXPECT_FALSE(backend::learning_phase());
  backend::set_learning_phase(true);
  EXPECT_TRUE(backend::learning_phase());
  EXPECT_TRUE(is_close(layer(one), one));
  EXPECT_TRUE(is_close(layer(one, {.training = false}), -one));
  backend::set_learning_phase(false);
  EXPECT_TRUE(is_close(layers::random_brightness({0.5, 0.5})(one), one));
  backend::set_learning_phase(true);
  backend::clear_session();
  EXPECT_TRUE(is_close(layer(one), -one));
}

TEST_F(Backend, SetsAllValuesOrNone) {
  const tf::Variable a({1.0, 2.0});
  const tf::Variable b(3.0);
  backend::set_value(a, tf::constant({4, 5}));
  EXPECT_THAT([&] { backend::batch_set_value({{a, tf::zeros({2})}, {b, tf::zeros({2})}}); },
              throws<tf::InvalidArgumentError>("to have shape"));
  EXPECT_TRUE(is_close(a, {4.0, 5.0}));
  backend::batch_set_value({{a, tf::zeros({2})}, {b, 7}});
  EXPECT_TRUE(is_close(a + b, {7.0, 7.0}));
}

TEST_F(Backend, InitializesAGraphsVariablesUnlessThatIsManual) {
  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  const tf::Session session;
  const tf::Scope running = session.as_default();
  const tf::Tensor x = backend::placeholder({.ndim = 1});
  EXPECT_EQ(x.spec(), (tf::TensorSpec{{-1}, tf::float32}));
  const tf::Variable scale(2.0);
  const tf::Tensor y = x * scale;
  const auto compute = [&] {
    return backend::get_session().run(y, {{x, tf::Tensor::copy_of(std::vector{3.0F})}}).item<float>();
  };

  backend::manual_variable_initialization(true);
  EXPECT_THROW(compute(), tf::FailedPreconditionError);
  backend::manual_variable_initialization(false);
  EXPECT_EQ(compute(), 6);
  backend::set_value(scale, 5);
  EXPECT_EQ(compute(), 15);
}

}  // namespace
