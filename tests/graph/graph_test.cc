// Building and inspecting graphs.
#include "tfcpp/graph/graph.h"

#include <thread>

#include "support/expect.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/graph/operation_builder.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/numpy/array.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/raw_ops.h"

namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using tf::Operation;
using tf::Tensor;
using Strings = std::vector<std::string>;

class Graph : public testing::Test {
 protected:
  const tf::Graph graph;
  const tf::Scope scope = graph.as_default();
  const Tensor x = tf::placeholder(tf::float32, {-1, 2}, {.name = "x"});
};

TEST_F(Graph, IsTheDefaultOnlyOnItsThreadAndInItsScope) {
  EXPECT_EQ(tf::get_default_graph(), graph);
  EXPECT_FALSE(tf::inside_function());
  std::jthread([] {
    EXPECT_TRUE(tf::executing_eagerly());
    EXPECT_THAT(tf::get_default_graph, throws<tf::FailedPreconditionError>("no default graph"));
    EXPECT_THAT([] { tf::placeholder(tf::float32); }, throws<tf::FailedPreconditionError>("as_default"));
  }).join();
  {
    const auto fresh = tf::Graph().as_default();
    EXPECT_THAT(tf::get_default_graph().get_operations(), IsEmpty());
    EXPECT_THAT([&] { tf::abs(x); }, throws<tf::InvalidArgumentError>("'x:0' belongs to another graph"));
  }
  EXPECT_EQ(tf::get_default_graph(), graph);
  const tf::ConcreteFunction traced(
      [](const auto& none) { return tf::inside_function() ? none : throw std::logic_error("not inside"); }, {});
}

TEST_F(Graph, NamesAreScopedAndUnique) {
  const auto name_of = [](const char* name) { return tf::no_op({name}).name(); };
  EXPECT_EQ(name_of("a"), "a");
  EXPECT_EQ(name_of("a_1"), "a_1");
  EXPECT_EQ(name_of("a"), "a_2");
  {
    const auto outer = graph.name_scope("a");
    const auto inner = tf::name_scope("b");
    EXPECT_EQ(graph.get_name_scope(), "a_3/b");
    EXPECT_EQ(name_of(""), "a_3/b/NoOp");
    EXPECT_EQ(graph.unique_name("NoOp"), "a_3/b/NoOp_1");
    const auto whole = graph.name_scope("exact/");
    EXPECT_EQ(name_of("c"), "exact/c");
    const auto cleared = graph.name_scope("");
    EXPECT_EQ(name_of("c"), "c");
  }
  EXPECT_THAT([&] { name_of("no spaces"); }, throws<tf::InvalidArgumentError>("'no spaces' cannot name a node"));
}

TEST_F(Graph, LooksElementsUp) {
  const Operation top = graph.create_op("TopKV2", {x, tf::constant(1)}, {{"sorted", false}}, {"top"});
  EXPECT_EQ(graph.get_operation_by_name("top"), top);
  EXPECT_EQ(graph.get_tensor_by_name("top:1").id(), top.output(1).id());
  EXPECT_EQ(std::get<Operation>(graph.as_graph_element("top")), top);
  EXPECT_EQ(std::get<Tensor>(graph.as_graph_element("x:0")).name(), "x:0");
  EXPECT_THAT(graph.get_operations(), ElementsAre(Operation(x), testing::_, top));
  EXPECT_THAT([&] { graph.get_operation_by_name("tpo"); }, throws<tf::NotFoundError>("'tpo'"));
  EXPECT_THAT([&] { graph.get_tensor_by_name("top:2"); }, throws<tf::NotFoundError>("has 2 outputs"));
  EXPECT_THAT([&] { graph.get_tensor_by_name("top"); }, throws<tf::InvalidArgumentError>("'top:0'"));
}

TEST_F(Graph, OperationsDescribeThemselves) {
  const Operation first = tf::no_op({"first"});
  const Operation second = tf::no_op({"second"});
  const auto outer = graph.control_dependencies({first});
  const auto inner = tf::control_dependencies({second, first});
  const auto placed = graph.device("/job:worker");
  const auto on_cpu = graph.device("/cpu:0");
  const Tensor product = tf::matmul(x, x, {.transpose_a = true, .name = "product"});
  const Operation op(product);
  EXPECT_EQ(op.name(), "product");
  EXPECT_EQ(op.type(), "MatMul");
  EXPECT_EQ(op.device(), "/job:worker/device:CPU:0");
  EXPECT_EQ(op.graph(), graph);
  EXPECT_EQ(op.inputs().at(1).id(), x.id());
  EXPECT_EQ(op.outputs().at(0).shape(), tf::Shape({2, 2}));
  EXPECT_THAT(op.control_inputs(), ElementsAre(first, second));
  EXPECT_THAT(first.control_outputs(), ElementsAre(op));
  EXPECT_THAT(tf::consumers(x), ElementsAre(op));
  EXPECT_TRUE(op.get_attr<bool>("transpose_a"));
  EXPECT_EQ(op.get_attr<tf::DType>("T"), tf::float32);
  EXPECT_THAT([&] { op.get_attr<float>("T"); }, throws<tf::InvalidArgumentError>("holds type, not float"));
  EXPECT_THAT(op.node_def().input, ElementsAre("x", "x", "^first", "^second"));
  const auto cleared = graph.clear_control_dependencies();
  EXPECT_THAT(tf::group({op}).control_inputs(), ElementsAre(op));
}

TEST_F(Graph, ColocatesByScopeBuilderOrAttribute) {
  const Operation other = tf::no_op({"other"});
  {
    const auto with_x = graph.colocate_with(x);
    const auto with_other = graph.colocate_with(other);
    EXPECT_THAT(tf::no_op().get_attr<Strings>("_class"), ElementsAre("loc:@other", "loc:@x"));
  }
  const auto builder = [&](const char* name) { return tf::OperationBuilder(graph, "NoOp", name); };
  const Strings listed{"loc:@other"};
  EXPECT_THAT(builder("a").set_attr("_class", listed).colocate_with(x).finish().colocation_groups(),
              ElementsAre("other", "x"));
  EXPECT_THAT(builder("b").colocate_with(x).set_attr("_class", listed).finish().colocation_groups(),
              ElementsAre("other"));
  EXPECT_THAT(other.colocation_groups(), ElementsAre("other"));
}

TEST_F(Graph, BuilderAddsNothingUntilItFinishes) {
  const Tensor axis = tf::constant(0);
  tf::OperationBuilder(graph, "AddN", "dropped").add_input_list({x, x});
  tf::OperationBuilder concat(graph, "ConcatV2", "joined");
  concat.add_input_list({x, x}).add_control_input(axis).set_device("/device:CPU:0");
  EXPECT_THAT([&] { concat.finish(); }, throws<tf::InvalidArgumentError>("expected 2 inputs"));
  EXPECT_EQ(graph.get_operations().size(), 2);

  const Operation joined = concat.add_input(axis).finish();
  EXPECT_EQ(joined.get_attr<std::int64_t>("N"), 2);
  EXPECT_TRUE(is_close(tf::Session().run(joined.output(), {{x, {{1, 2}}}}), {{1, 2}, {1, 2}}));
  EXPECT_THAT([&] { concat.finish(); }, throws<tf::InvalidArgumentError>("already has a node named 'joined'"));
  EXPECT_THAT([&] { tf::OperationBuilder(graph, "Nope", "n"); }, throws<tf::NotFoundError>("'Nope'"));
}

TEST_F(Graph, BuilderTakesEveryAttributeType) {
  const tf::ConcreteFunction function([](const auto& none) { return none; }, {});
  const Tensor value = Tensor::copy_of(std::array{1, 2});
  const tf::Attrs attrs{{"_b", true},
                        {"_i", 3},
                        {"_f", 0.5},
                        {"_s", "text"},
                        {"_type", tf::int8},
                        {"_shape", tf::Shape{2, -1}},
                        {"_tensor", value},
                        {"_func", function},
                        {"_bs", {true, false}},
                        {"_is", {1, 2}},
                        {"_fs", {0.5, 1.5}},
                        {"_ss", Strings{"a", ""}},
                        {"_types", {tf::int8, tf::string}},
                        {"_shapes", {tf::Shape(), tf::Shape::unknown()}},
                        {"_tensors", {value, value}},
                        {"_funcs", {function, function}}};
  tf::OperationBuilder builder(graph, "NoOp", "all");
  for (const auto& [name, attr] : attrs) builder.set_attr(name, attr);
  builder.finish();
  const Operation copy =
      tf::Graph().import_graph_def(tf::GraphDef::from_text(graph.as_graph_def().to_text())).imported.at("all");
  for (const auto& [name, attr] : attrs)
    EXPECT_EQ(copy.attrs().at(name).variant().index(), attr.variant().index()) << name;
  EXPECT_THAT(copy.get_attr<std::vector<tf::Shape>>("_shapes"), ElementsAre(tf::Shape(), tf::Shape::unknown()));
  EXPECT_TRUE(is_close(copy.get_attr<Tensor>("_tensor"), value));
}

TEST_F(Graph, KeepsCollections) {
  const Operation op = tf::no_op({"train/op"});
  graph.add_to_collection(tf::GraphKeys::TRAIN_OP, op);
  graph.add_to_collections({"mixed", tf::GraphKeys::LOSSES, "mixed"}, x);
  graph.add_to_collection("mixed", op);
  graph.add_to_collection("mixed", std::string("note"));
  EXPECT_THAT(graph.get_all_collection_keys(), ElementsAre("losses", "mixed", "train_op"));
  EXPECT_EQ(graph.get_collection("mixed").size(), 3);
  EXPECT_EQ(std::get<Operation>(graph.get_collection("mixed", {.scope = "train/"}).at(0)), op);
  graph.set_collection("mixed", {std::int64_t{7}});
  EXPECT_EQ(std::get<std::int64_t>(graph.get_collection("mixed").at(0)), 7);
  EXPECT_THAT(graph.get_collection("absent"), IsEmpty());
}

TEST_F(Graph, KnowsStaticShapesAndValues) {
  const Tensor y = tf::tile(x * 2, {1, 3});
  EXPECT_EQ(y.shape(), tf::Shape({-1, 6}));
  y.set_shape({4, -1});
  EXPECT_TRUE(is_close(tf::get_static_value(tf::shape(y)), {4, 6}));
  EXPECT_THAT([&] { y.set_shape({5, 6}); }, throws<tf::InvalidArgumentError>("not compatible"));
  EXPECT_TRUE(is_close(tf::get_static_value(tf::cos(tf::zeros({2})) + 1), {2, 2}));
  EXPECT_TRUE(is_close(tf::get_static_value(Tensor::copy_of(std::array{1})), {1}));
  EXPECT_FALSE(tf::get_static_value(y).defined());
  EXPECT_FALSE(tf::get_static_value(tf::random::uniform({})).defined());
  EXPECT_FALSE(tf::get_static_value(tf::placeholder_with_default(1, {}) + 1).defined());
}

TEST_F(Graph, TensorsEvaluateInTheDefaultSession) {
  const Tensor y = tf::constant(2.F) + 1;
  EXPECT_THAT([&] { tf::np::array(y); }, throws<tf::FailedPreconditionError>("no default session"));
  const tf::Session session;
  const auto running = session.as_default();
  EXPECT_EQ(tf::get_default_session(), session);
  EXPECT_EQ(session.graph(), graph);
  EXPECT_TRUE(is_close(tf::np::array(y), 3));
  EXPECT_TRUE(is_close((x + y).eval({{x, {{1, 2}}}}), {{4, 5}}));
}

TEST_F(Graph, SessionsSeeAChangedEdge) {
  for (const tf::Backend backend : {tf::Backend::native, tf::Backend::tensorflow}) {
    const auto chosen = tf::use_backend(backend);
    const Tensor sum = tf::constant(1) + tf::constant(2);
    const Tensor result = sum * 10;
    const tf::Session session;
    EXPECT_TRUE(is_close(session.run(result), 30));
    Operation(sum).update_input(1, tf::constant(3) + 2);
    EXPECT_TRUE(is_close(session.run(result), 60));
    EXPECT_TRUE(is_close(tf::get_static_value(result), 60));
    EXPECT_THAT([&] { Operation(sum).update_input(0, result); }, throws<tf::InvalidArgumentError>("cycle"));
    EXPECT_THAT([&] { Operation(sum).update_input(0, x); }, throws<tf::InvalidArgumentError>("to stay int32()"));
  }
}

TEST_F(Graph, CanForbidFeedsAndFetches) {
  const Tensor y = tf::constant(1) + 1;
  const tf::Session session;
  session.run(y, {{y, 5}});
  graph.prevent_feeding(y);
  EXPECT_FALSE(graph.is_feedable(y));
  EXPECT_THAT([&] { session.run(y, {{y, 5}}); }, throws<tf::InvalidArgumentError>("may not be fed"));
  EXPECT_TRUE(graph.is_fetchable(y));
  graph.prevent_fetching(y);
  EXPECT_THAT([&] { session.run(y); }, throws<tf::InvalidArgumentError>("may not be fetched"));
}

TEST_F(Graph, ItsSeedRestartsInEachSession) {
  tf::random::set_seed(7);
  EXPECT_EQ(graph.seed(), 7);
  const Tensor noise = tf::random::normal({4});
  const tf::Session session;
  const Tensor first = session.run(noise);
  EXPECT_FALSE(is_close(session.run(noise), first));
  EXPECT_TRUE(is_close(tf::Session().run(noise), first));
}

}  // namespace
