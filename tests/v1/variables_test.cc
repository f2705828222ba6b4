#include "v1/common.h"

namespace {

using V1Variables = InGraph;

TEST_F(V1Variables, ScopesNameVariablesAndNameScopesDoNot) {
  const auto outer = v1::variable_scope("net", {.initializer = tf::constant_initializer(3), .dtype = tf::float64});
  const auto names = tf::name_scope("ops");
  const auto inner = v1::variable_scope("layer");
  const tf::Variable w = v1::get_variable("w", {.shape = {2}});
  EXPECT_EQ(v1::get_variable_scope().name(), "net/layer");
  EXPECT_EQ(w.name(), "net/layer/w");
  EXPECT_EQ(tf::identity(w, {"y"}).name(), "net/ops/layer/y:0");
  initialize();
  EXPECT_THAT(session.run(w).to_vector<double>(), ElementsAre(3, 3));
}

TEST_F(V1Variables, ReuseFindsAndOtherwiseMakes) {
  const auto get = [](const std::string& name, v1::Reuse reuse, const tf::Shape& shape = {2}) {
    const auto scope = v1::variable_scope("net", {.reuse = reuse});
    const auto inheriting = v1::variable_scope("layer");
    return v1::get_variable(name, {.shape = shape}).handle().id();
  };
  const void* w = get("w", false);
  EXPECT_EQ(get("w", true, tf::Shape::unknown()), w);
  EXPECT_EQ(get("w", v1::AUTO_REUSE), w);
  EXPECT_NE(get("b", v1::AUTO_REUSE), w);
  EXPECT_THAT([&] { get("w", false); }, throws<tf::AlreadyExistsError>("'net/layer/w' exists"));
  EXPECT_THAT([&] { get("v", true); }, throws<tf::NotFoundError>("'net/layer/v'"));
  EXPECT_THAT([&] { get("w", true, {3}); }, throws<tf::InvalidArgumentError>("has shape (2,)"));
  EXPECT_THAT([&] { get("v", false, {-1}); }, throws<tf::InvalidArgumentError>("full shape"));
  EXPECT_THAT(names_of(v1::global_variables()), ElementsAre("net/layer/w", "net/layer/b"));
}

TEST_F(V1Variables, ReuseVariablesLastsToTheEndOfTheScope) {
  std::optional<v1::VariableScope> kept;
  {
    const auto scope = v1::variable_scope("net");
    const tf::Variable w = v1::get_variable("w", {.shape = {}});
    kept = v1::get_variable_scope();
    kept->reuse_variables();
    EXPECT_EQ(v1::get_variable("w").handle().id(), w.handle().id());
  }
  EXPECT_EQ(v1::get_variable("w", {.shape = {}}).name(), "w");
  const auto elsewhere = v1::variable_scope("other");
  const auto again = v1::variable_scope(*kept);
  EXPECT_EQ(v1::get_variable("w").name(), "net/w");
}

TEST_F(V1Variables, AScopeBelongsToOneThreadAndOneGraph) {
  v1::get_variable("shared", {.shape = {}});
  const auto scope = v1::variable_scope("net");
  on_threads(4, [&](int) {
    const auto same_graph = graph.as_default();
    EXPECT_EQ(v1::get_variable_scope().name(), "");
    EXPECT_THAT([] { v1::get_variable("shared"); }, throws<tf::AlreadyExistsError>("shared"));
    const auto sharing = v1::variable_scope("once", {.reuse = v1::AUTO_REUSE});
    v1::get_variable("w", {.shape = {}});
  });
  EXPECT_THAT(names_of(v1::global_variables()), ElementsAre("shared", "once/w"));
  const auto other_graph = tf::Graph().as_default();
  EXPECT_EQ(v1::get_variable("shared", {.shape = {}}).name(), "shared");
}

TEST(V1Lifetime, TrainingStateDoesNotKeepAGraphAlive) {
  std::weak_ptr<const void> watched;
  {
    const auto building = tf::Graph().as_default();
    const auto scope = v1::variable_scope("net");
    const tf::Variable w = v1::get_variable("w", {.shape = {}});
    v1::AdamOptimizer().minimize(tf::square(w), {.global_step = v1::create_global_step()});
    tf::train::ExponentialMovingAverage(0.9).apply({w});
    v1::import_meta_graph(v1::Saver().export_meta_graph(), {.import_scope = "copy"});
    watched = w.handle().shared_data();
  }
  EXPECT_TRUE(watched.expired());
}

TEST(V1Eager, GetVariableMakesAVariable) {
  const auto scope = v1::variable_scope("net");
  const tf::Variable w = v1::get_variable("w", {.shape = {2}, .dtype = tf::int32});
  EXPECT_EQ(w.name(), "net/w");
  EXPECT_TRUE(is_close(w, tf::constant({0, 0})));
  v1::get_variable_scope().reuse_variables();
  EXPECT_THAT([] { v1::get_variable("w"); }, throws<tf::FailedPreconditionError>("only a graph's"));
}

TEST_F(V1Variables, ListsAndInitializers) {
  const tf::Variable a = v1::get_variable("a", {.initializer = tf::constant(1)});
  const tf::Variable b = v1::get_variable("b", {.initializer = tf::constant(2), .trainable = false});
  const tf::Variable c(3, {.trainable = false, .name = "c", .collections = {{tf::GraphKeys::LOCAL_VARIABLES}}});
  EXPECT_THAT(names_of(v1::global_variables()), ElementsAre("a", "b"));
  EXPECT_THAT(names_of(v1::global_variables({.scope = "b"})), ElementsAre("b"));
  EXPECT_THAT(names_of(v1::trainable_variables()), ElementsAre("a"));

  session.run(v1::variables_initializer({a}));
  EXPECT_TRUE(is_close(session.run(a), 1));
  EXPECT_THROW(session.run(b), tf::FailedPreconditionError);
  session.run({v1::global_variables_initializer(), v1::local_variables_initializer()});
  EXPECT_TRUE(is_close(session.run(b + c), 5));
}

TEST_F(V1Variables, AssignRunsWhenFetched) {
  const tf::Variable x(1);
  const tf::Tensor set = v1::assign(x, 10, {"set"});
  const tf::Tensor add = v1::assign_add(x, 2);
  initialize();
  EXPECT_TRUE(is_close(session.run(add), 3));
  EXPECT_TRUE(is_close(session.run("set:0"), 10));
  EXPECT_TRUE(is_close(session.run(v1::assign_sub(x, 4)), 6));
}

TEST_F(V1Variables, CollectionsAreTheDefaultGraphs) {
  v1::add_to_collection("a", "first");
  v1::add_to_collections({"a", "b"}, 2.5F);
  EXPECT_EQ(std::get<std::string>(v1::get_collection("a").at(0)), "first");
  EXPECT_EQ(std::get<float>(graph.get_collection("b").at(0)), 2.5);
  EXPECT_THAT([] { v1::get_variables("a"); }, throws<tf::InvalidArgumentError>("not a variable"));
  graph.set_collection("a", {});
  EXPECT_TRUE(v1::get_collection("a").empty());
}

TEST_F(V1Variables, ThereIsOneGlobalStep) {
  EXPECT_FALSE(v1::train::get_global_step());
  const auto names = tf::name_scope("training");
  const tf::Variable step = v1::train::create_global_step();
  EXPECT_EQ(step.name(), "global_step");
  EXPECT_EQ(step.dtype(), tf::int64);
  EXPECT_TRUE(v1::trainable_variables().empty());
  EXPECT_EQ(v1::train::get_or_create_global_step().handle().id(), step.handle().id());
  EXPECT_THROW(v1::train::create_global_step(), tf::AlreadyExistsError);
}

double deviation(const tf::Tensor& x) {
  return tf::sqrt(tf::reduce_mean(tf::square(x - tf::reduce_mean(x)))).item<float>();
}
double largest(const tf::Tensor& x) { return tf::reduce_max(tf::abs(x)).item<float>(); }

TEST(V1Initializers, HaveTheirDistributions) {
  EXPECT_TRUE(is_close(tf::zeros_initializer()({2}, tf::int32), tf::constant({0, 0})));
  EXPECT_TRUE(is_close(tf::ones_initializer()({2}, tf::float32), {1, 1}));
  EXPECT_TRUE(
      is_close(tf::constant_initializer({1, 2, 3, 4})({2, 2}, tf::float32), tf::constant({{1.0, 2.0}, {3.0, 4.0}})));

  const auto draw = [](const v1::Initializer& initializer) { return initializer({400, 200}, tf::float32); };
  EXPECT_NEAR(largest(draw(tf::random_uniform_initializer({.seed = 1}))), 0.05, 1e-4);
  EXPECT_NEAR(deviation(draw(tf::random_normal_initializer({.seed = 1}))), 0.05, 1e-3);
  EXPECT_NEAR(largest(draw(v1::truncated_normal_initializer({.seed = 1}))), 2, 1e-2);
  EXPECT_NEAR(largest(draw(v1::glorot_uniform_initializer({.seed = 1}))), std::sqrt(6.0 / 600), 1e-4);
  EXPECT_NEAR(deviation(draw(v1::variance_scaling_initializer({.scale = 4, .seed = 1}))), std::sqrt(4.0 / 400), 1e-3);
  const tf::Tensor q = v1::orthogonal_initializer({.gain = 2})({2, 5}, tf::float32);
  EXPECT_TRUE(is_close(tf::matmul(q, q, {.transpose_b = true}), {{4, 0}, {0, 4}}, 1e-5));
}

TEST(V1Initializers, DifferBetweenVariablesAndFollowTheGraphsSeed) {
  const auto draw = [] {
    const auto building = tf::Graph().as_default();
    tf::random::set_seed(3);
    const auto scope = v1::variable_scope("net", {.initializer = tf::random_normal_initializer()});
    const std::vector variables{v1::get_variable("a", {.shape = {4}}), v1::get_variable("b", {.shape = {4}})};
    const tf::Session session;
    session.run(v1::global_variables_initializer());
    return session.run(variables);
  };
  const std::vector<tf::Tensor> first = draw();
  EXPECT_FALSE(is_close(first[0], first[1]));
  EXPECT_TRUE(is_close(draw()[1], first[1]));
}

TEST(V1Ops, ScatterUpdatesRows) {
  const tf::Variable eager({1., 2., 3.});
  EXPECT_TRUE(is_close(v1::scatter_add(eager, {2, 0, 2}, {10, 20, 30}), {21, 2, 43}));
  EXPECT_TRUE(is_close(tf::function([&] { return v1::scatter_sub(eager, {1}, 5); })(), {21, -3, 43}));
  EXPECT_THROW(v1::scatter_update(eager, {3}, {0}), tf::InvalidArgumentError);
  EXPECT_TRUE(is_close(v1::is_variable_initialized(eager), true));

  const tf::Graph graph;
  const auto building = graph.as_default();
  const tf::Variable rows({1., 2., 3.});
  const tf::Tensor updated = v1::scatter_update(rows, {1}, {7});
  const tf::Tensor initialized = v1::is_variable_initialized(rows);
  const tf::Session session(graph);
  EXPECT_TRUE(is_close(session.run(initialized), false));
  session.run(rows.initializer());
  EXPECT_TRUE(is_close(session.run(initialized), true));
  EXPECT_TRUE(is_close(session.run(updated), {1, 7, 3}));
  EXPECT_TRUE(is_close(session.run(rows.value()), {1, 7, 3}));
}

}  // namespace
