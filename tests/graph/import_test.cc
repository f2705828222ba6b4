#include <filesystem>
#include <fstream>
#include <numeric>

#include "support/expect.h"
#include "tfcpp/dispatch/graph_function.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/raw_ops.h"

namespace {

using testing::ElementsAre;
using tf::Operation;
using tf::Tensor;

/// y = -(x + 2), after `gate`, colocated with x.
tf::GraphDef example() {
  const tf::Graph graph;
  const auto scope = graph.as_default();
  const Tensor x = tf::placeholder(tf::float32, {}, {"x"});
  const Tensor sum = tf::add(x, tf::constant(2.F, {.name = "two"}), {"sum"});
  const auto after = tf::control_dependencies({tf::no_op({"gate"})});
  const auto near = graph.colocate_with(x);
  tf::negative(sum, {"y"});
  return graph.as_graph_def();
}

TEST(Import, PrefixesAndUniquifiesNames) {
  const tf::Graph graph;
  const auto scope = graph.as_default();
  const auto y_of = [&](const tf::ImportOptions& options) {
    return tf::import_graph_def(example(), options).imported.at("y");
  };
  EXPECT_EQ(y_of({}).name(), "y");
  EXPECT_THAT(y_of({}).node_def().input, ElementsAre("sum_1", "^gate_1"));
  EXPECT_THAT(y_of({.prefix = "p"}).colocation_groups(), ElementsAre("p/x"));
  EXPECT_EQ(y_of({.prefix = "p"}).name(), "p_1/y");

  const std::size_t count = graph.get_operations().size();
  EXPECT_THAT([&] { y_of({.prefix = "p", .uniquify_names = false}); }, throws<tf::InvalidArgumentError>("'p/x'"));
  EXPECT_THAT([&] { y_of({.prefix = "q", .return_outputs = {"typo:0"}}); }, throws<tf::NotFoundError>("'typo'"));
  EXPECT_EQ(graph.get_operations().size(), count);
}

TEST(Import, MapsInputsAndControlDependencies) {
  const tf::Graph graph;
  const auto scope = graph.as_default();
  const Tensor five = tf::constant(5.F);
  const Operation own_gate = tf::no_op({"own_gate"});
  const Operation first = tf::no_op({"first"});
  const auto results =
      graph.import_graph_def(example(), {.input_map = {{"x:0", five}, {"absent:0", five}, {"two:3", five}, {"y", five}},
                                         .control_map = {{"gate", own_gate}, {"nothing", own_gate}},
                                         .control_dependencies = {first},
                                         .return_outputs = {"x:0", "sum:0"},
                                         .return_operations = {"x", "y", "two"}});
  EXPECT_EQ(results.outputs[0].id(), five.id());
  EXPECT_EQ(results.operations[0].type(), "Placeholder");
  EXPECT_THAT(results.operations[1].control_inputs(), ElementsAre(own_gate));
  EXPECT_THAT(results.operations[2].control_inputs(), ElementsAre(first));
  EXPECT_THAT(results.missing_unused_input_mappings, testing::UnorderedElementsAre("absent:0", "two:3", "^nothing"));
  EXPECT_TRUE(is_close(tf::Session().run(results.outputs[1]), 7));
  EXPECT_THAT([&] { graph.import_graph_def(example(), {.input_map = {{"x:0", tf::constant(1)}}}); },
              throws<tf::InvalidArgumentError>("tf::cast"));
}

TEST(Import, TakesNodesInAnyOrderAndRefusesBrokenOnes) {
  std::vector<tf::NodeDef> nodes = example().nodes();
  std::ranges::reverse(nodes);
  const auto import = [&] {
    return tf::Graph().import_graph_def(example().with_nodes(nodes), {.return_outputs = {"y:0"}}).outputs[0];
  };
  const Tensor y = import();
  EXPECT_TRUE(is_close(tf::Session(Operation(y).graph()).run(y, {{"x:0", 1}}), -3));

  nodes[0].input = {"y"};
  EXPECT_THAT(import, throws<tf::InvalidArgumentError>("cycle"));
  nodes[0].input = {"lost"};
  EXPECT_THAT(import, throws<tf::InvalidArgumentError>("'lost', which is not in the GraphDef"));
  nodes[0].input = {"sum:4"};
  EXPECT_THAT(import, throws<tf::NotFoundError>("none numbered 4"));
  nodes[0] = {.name = "y", .op = "Unheard"};
  EXPECT_THAT(import, throws<tf::NotFoundError>("'Unheard'"));
}

TEST(Import, RunsATensorFlow1Loop) {
  const auto node = [](const char* name, const char* op, std::vector<std::string> inputs,
                       tf::Attrs attrs = {{"T", tf::int32}}) {
    return tf::NodeDef{name, op, std::move(inputs), "", std::move(attrs)};
  };
  const auto number = [](int value) { return tf::Attrs{{"dtype", tf::int32}, {"value", tf::constant(value)}}; };
  const auto doubling = tf::GraphDef().with_nodes(
      {node("start", "Const", {}, number(1)),
       node("enter", "Enter", {"start"}, {{"T", tf::int32}, {"frame_name", "loop"}}),
       node("merge", "Merge", {"enter", "next"}, {{"T", tf::int32}, {"N", 2}}),
       node("limit", "Const", {"^merge"}, number(100)), node("less", "Less", {"merge", "limit"}),
       node("cond", "LoopCond", {"less"}, {}), node("switch", "Switch", {"merge", "cond"}),
       node("body", "Identity", {"switch:1"}), node("twice", "AddV2", {"body", "body"}),
       node("next", "NextIteration", {"twice"}), node("exit", "Exit", {"switch"})});
  const tf::Graph graph;
  const tf::Session session(graph);
  for (const char* prefix : {"a", "b"}) {
    EXPECT_TRUE(is_close(
        session.run(graph.import_graph_def(doubling, {.prefix = prefix, .return_outputs = {"exit:0"}}).outputs[0]),
        128));
  }
  EXPECT_THAT(graph.get_operation_by_name("b/merge").node_def().input, ElementsAre("b/enter", "b/next"));
}

TEST(GraphDef, TravelsAsBinaryAndTextFiles) {
  const auto folder = std::filesystem::path(testing::TempDir()) / ("tfcpp_graph_files_" + std::to_string(getpid()));
  const tf::Scope clean_up([&] { std::filesystem::remove_all(folder); });
  for (const bool as_text : {true, false}) {
    const auto path = tf::io::write_graph(example(), folder / "new", "graph", {.as_text = as_text});
    EXPECT_EQ(tf::io::read_graph(path).to_bytes(), example().to_bytes());
    std::filesystem::resize_file(path, std::filesystem::file_size(path) - 3);
    EXPECT_THAT([&] { tf::io::read_graph(path); }, throws<tf::DataLossError>(path));
  }
  std::ofstream(folder / "typed") << "\xEF\xBB\xBF# by hand\r\nnode { name: 'a' op: 'NoOp' experimental_debug_info { "
                                     "original_node_names: 'b' } }\r\n";
  EXPECT_EQ(tf::io::read_graph(folder / "typed").nodes().at(0).name, "a");
  EXPECT_THAT([&] { tf::io::read_graph(folder / "absent"); }, throws<tf::NotFoundError>("absent"));
}

TEST(GraphDef, CanCarryStaticShapes) {
  const tf::Graph graph;
  const auto scope = graph.as_default();
  tf::identity(tf::placeholder(tf::float32), {"y"}).set_shape({3});
  EXPECT_EQ(tf::Graph().import_graph_def(graph.as_graph_def({.add_shapes = true})).imported.at("y").output().shape(),
            tf::Shape({3}));
}

TEST(GraphFunction, IsCalledEagerlyOrFromAGraph) {
  const auto imported = tf::Graph().import_graph_def(example(), {.return_outputs = {"sum:0", "y:0"}});
  const tf::ConcreteFunction negate = tf::function_from_graph({imported.outputs[0]}, {imported.outputs[1]});
  EXPECT_TRUE(is_close(negate({tf::constant(4.F)})[0], -4));
  EXPECT_THAT([&] { tf::function_from_graph({}, imported.outputs); },
              throws<tf::InvalidArgumentError>("placeholder 'x'"));

  const tf::Graph graph;
  const auto scope = graph.as_default();
  const Tensor inlined = negate({tf::constant(5.F)})[0];
  tf::raw_ops::PartitionedCall({inlined}, {tf::float32}, negate, {.name = "call"});
  const tf::Graph copy;
  copy.import_graph_def(tf::GraphDef::from_bytes(graph.as_graph_def().to_bytes()));
  for (const tf::Backend backend : {tf::Backend::native, tf::Backend::tensorflow}) {
    const auto chosen = tf::use_backend(backend);
    EXPECT_TRUE(is_close(tf::Session(copy).run("call:0"), 5));
  }
}

TEST(GraphFunction, SharesItsGraphsVariables) {
  const tf::Graph graph;
  const auto scope = graph.as_default();
  const tf::Variable total(0.F);
  const Tensor x = tf::placeholder(tf::float32, {});
  const tf::ConcreteFunction accumulate = tf::function_from_graph({x}, {total.assign_add(x)});
  const tf::Session session;
  session.run(total.initializer());
  EXPECT_TRUE(is_close(session.run(accumulate(accumulate({tf::constant(3.F)}))[0]), 6));
}

TEST(Lifetime, AnyOrderOfDestructionIsSafe) {
  struct Parts {
    std::optional<tf::Graph> graph{std::in_place};
    std::optional<tf::ImportResults> results =
        graph->import_graph_def(example(), {.return_outputs = {"y:0"}, .return_operations = {"sum"}});
    std::optional<tf::Session> session{*graph};
    std::optional<Operation> operation = results->operations[0];
    std::optional<Tensor> tensor = results->outputs[0];
    std::optional<Tensor> value = session->run(*tensor, {{"x:0", 1}});
  };
  std::array<int, 6> order{};
  std::iota(order.begin(), order.end(), 0);
  int count = 0;
  do {
    // libtensorflow's sessions are slow to start, so they take a sample of the orders.
    const auto chosen = tf::use_backend(count++ % 7 == 0 ? tf::Backend::tensorflow : tf::Backend::native);
    Parts p;
    const std::weak_ptr<const void> graph_memory = p.tensor->shared_data();
    for (const int part : order) {
      int index = 0;
      const auto destroy = [&](auto&... each) { ((index++ == part ? each.reset() : void()), ...); };
      destroy(p.graph, p.results, p.session, p.operation, p.tensor, p.value);
      ASSERT_TRUE(!p.graph || p.graph->contains("y"));
      ASSERT_TRUE(!p.results || p.results->outputs[0].name() == "y:0");
      ASSERT_TRUE(!p.session || p.session->run("y:0", {{"x:0", 2}}).item<float>() == -4);
      ASSERT_TRUE(!p.operation || p.operation->inputs()[0].name() == "x:0");
      ASSERT_TRUE(!p.tensor || Operation(*p.tensor).graph().contains("sum"));
      ASSERT_TRUE(!p.value || p.value->item<float>() == -3);
    }
    ASSERT_TRUE(graph_memory.expired());
  } while (std::ranges::next_permutation(order).found);
}

}  // namespace
