#include "keras/workloads.h"

#include "common.h"

namespace {

TEST(Workloads, TrainAndPredictWithNoFallback) {
  const tf::Scope native = tf::use_backend(tf::Backend::native);
  const std::map<std::string, tf::Shape> batches{{"mlp", {3, 784}},
                                                 {"convnet", {3, 28, 28, 1}},
                                                 {"small_resnet", {3, 32, 32, 3}},
                                                 {"lstm", {3, 100}},
                                                 {"transformer", {3, 128}}};
  for (const auto& [name, shape] : batches) {
    SCOPED_TRACE(name);
    const auto model = tf::workloads::model_named(name);
    model->compile({.optimizer = "adam",
                    .loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true}),
                    .metrics = {"accuracy"}});
    const tf::Tensor x = tf::ones(shape, {.dtype = tf::uint8});
    model->fit(x, tf::constant({0, 4, 9}), {.verbose = 0});
    model->predict(x, {.verbose = 0});
    EXPECT_EQ(model->explain().plans.size(), 2);
    EXPECT_THAT(model->explain().fallback_ops, ::testing::IsEmpty());
    EXPECT_THAT(tf::detail::concat(model->explain()), ::testing::Not(::testing::ContainsRegex("While|TensorList")));
  }
}

}  // namespace
