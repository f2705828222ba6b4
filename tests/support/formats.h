#pragma once

#include "tfcpp/tfcpp.h"

/// Every kind of file that tfcpp writes and reads. Each holds one vector of numbers.
namespace tfcpp::testing {

struct Format {
  std::string file;
  std::function<void(const std::string& path, const Tensor& numbers)> save;
  std::function<Tensor(const std::string& path, std::int64_t count)> load;
};

/// A model whose output for 1 is `numbers`.
inline keras::Handle<keras::Model> model_of(const Tensor& numbers) {
  const auto model = keras::sequential({keras::input({1}), keras::layers::dense(numbers.size(), {.use_bias = false})});
  model->compile({.optimizer = "adam", .loss = "mse"});
  model->set_weights({reshape(numbers, {1, -1})});
  return model;
}

inline Tensor output_of(const auto& model) { return model(ones({1, 1}))[0]; }

inline std::vector<Format> formats() {
  using Path = const std::string&;
  return {
      {"array.npy", np::save, [](Path path, auto) { return np::load(path); }},
      {"arrays.npz", [](Path path, const Tensor& x) { np::savez_compressed(path, {{"x", x}}); },
       [](Path path, auto) { return np::load_npz(path).at("x"); }},
      {"model.keras", [](Path path, const Tensor& x) { model_of(x)->save(path); },
       [](Path path, auto) { return output_of(keras::load_model(path)); }},
      {"model.weights.h5", [](Path path, const Tensor& x) { model_of(x)->save_weights(path); },
       [](Path path, std::int64_t count) {
         const auto model = model_of(zeros({count}));
         model->load_weights(path);
         return output_of(model);
       }},
      {"checkpoint", [](Path path, const Tensor& x) { train::Checkpoint({{"x", Variable(x)}}).write(path); },
       [](Path path, std::int64_t count) {
         const Variable x(zeros({count}));
         train::Checkpoint({{"x", x}}).read(path).assert_consumed();
         return x.value();
       }},
      {"saved_model", [](Path path, const Tensor& x) { model_of(x)->export_saved_model(path); },
       [](Path path, auto) { return output_of(load(path)); }},
      {"frozen.pb",
       [](const std::filesystem::path& path, const Tensor& x) {
         const Graph graph;
         const Scope building = graph.as_default();
         multiply(placeholder(float32, {1, 1}), x);
         io::write_graph(graph.as_graph_def(), path.parent_path(), path.filename(), {.as_text = false});
       },
       [](Path path, auto) { return output_of(load(path)); }},
      {"session",
       [](Path path, const Tensor& x) {
         const Graph graph;
         const Scope building = graph.as_default();
         identity(Variable(zeros(x.shape())).value(), {"x"});
         const Session session(graph);
         session.run(v1::global_variables()[0].assign(x));
         v1::Saver().save(session, path, {.write_state = false});
       },
       [](Path path, auto) {
         const Graph graph;
         const Scope building = graph.as_default();
         const Session session(graph);
         v1::import_meta_graph(std::filesystem::path(path + ".meta"))->restore(session, path);
         return session.run(graph.get_tensor_by_name("x:0"));
       }},
      {"records.tfrecord",
       [](Path path, const Tensor& x) {
         io::TFRecordWriter(path).write({reinterpret_cast<const char*>(x.bytes().data()), x.bytes().size()});
       },
       [](Path path, auto) { return io::decode_raw(*data::TFRecordDataset(path).begin(), float32); }},
  };
}

}  // namespace tfcpp::testing
