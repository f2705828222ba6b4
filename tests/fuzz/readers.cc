#include "fuzz/readers.h"

#include <unistd.h>

#include <fstream>
#include <sstream>

#include "core/thread_state.h"
#include "keras/datasets/pickle.h"
#include "saving/table_writer.h"
#include "tfcpp/core/file.h"
#include "tfcpp/tfcpp.h"

namespace tfcpp::fuzz {
namespace {

namespace fs = std::filesystem;
namespace layers = keras::layers;
using detail::read_file;
using Seeds = std::vector<std::string>;
using namespace std::string_literals;

constexpr std::int64_t kMostElements = 4096;

/// A path in a folder that is removed at exit.
std::string scratch(const std::string& name) {
  static const fs::path folder = fs::temp_directory_path() / detail::concat("tfcpp-fuzz-", getpid());
  static const Scope removing([] { fs::remove_all(folder); });
  fs::create_directories(folder);
  return folder / name;
}

std::string as_file(const std::string& bytes) {
  const std::string path = scratch("input");
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

Tensor example_of(const TensorSpec& spec) {
  Dims dims;
  for (const std::int64_t size : spec.shape) dims.push_back(size < 0 ? 2 : size);
  if (Shape(dims).num_elements() > kMostElements) throw ResourceExhaustedError("too large to be quick");
  return ones(Shape(dims), {.dtype = spec.dtype});
}

std::vector<keras::Handle<keras::Model>> models() {
  const keras::KerasTensor words = keras::input({4}, {.dtype = int32});
  keras::KerasTensor h = layers::embedding(9, 4)(words);
  h = layers::layer_normalization()(h + layers::multi_head_attention(2, 3)(h, h));
  return {
      keras::sequential({keras::input({3}), layers::dense(2, {.activation = "gelu"}), layers::softmax()}),
      keras::sequential({keras::input({6, 6, 2}), layers::conv2d(3, 3, {.padding = "same", .activation = "relu"}),
                         layers::batch_normalization(), layers::zero_padding2d(), layers::depthwise_conv2d(3),
                         layers::max_pooling2d(), layers::conv2d_transpose(2, 2), layers::average_pooling2d(2),
                         layers::flatten()}),
      keras::sequential(
          {keras::input({3, 2}), layers::gru(2, {.return_sequences = true}), layers::bidirectional(layers::lstm(2))}),
      keras::model(words, layers::global_average_pooling1d()(layers::concatenate()({h, h}))),
  };
}

std::map<std::string, Tensor> arrays() {
  return {{"floats", ones({2, 3})}, {"flag", constant(true)}, {"texts", constant({"a", "bc"})}};
}

Seeds numpy_seeds() {
  np::savez(scratch("plain.npz"), arrays());
  np::savez_compressed(scratch("packed.npz"), arrays());
  Seeds seeds{read_file(scratch("plain.npz")), read_file(scratch("packed.npz"))};
  for (const auto& [name, array] : arrays()) {
    np::save(scratch("array.npy"), array);
    seeds.push_back(read_file(scratch("array.npy")));
  }
  return seeds;
}

void read_numpy(const std::string& bytes) {
  if (bytes.starts_with("PK"))
    np::load_npz(as_file(bytes));
  else
    np::load(as_file(bytes));
}

constexpr char kSeparator = '\xFE';
constexpr const char* kDataFile = ".data-00000-of-00001";

// A checksum would stop nearly every change of an index, so an input may also list its keys and values.
Seeds checkpoint_seeds() {
  std::vector<TrackedChild> children;
  for (const auto& [name, array] : arrays()) children.push_back({name, Variable(array)});
  const std::string prefix = train::Checkpoint(children).write(scratch("checkpoint"));
  std::string listed = "list";
  for (const auto& [key, value] : saving::parse_table(read_file(prefix + ".index")))
    listed += detail::concat(key, kSeparator, value, kSeparator);
  return {read_file(prefix + ".index"), listed};
}

void read_checkpoint(const std::string& bytes) {
  static const std::string data = (checkpoint_seeds(), read_file(scratch("checkpoint") + kDataFile));
  std::string index = bytes;
  if (bytes.starts_with("list")) {
    saving::Table table;
    std::istringstream listed(bytes.substr(4));
    for (std::string key; std::getline(listed, key, kSeparator);) std::getline(listed, table[key], kSeparator);
    index = saving::format_table(table);
  }
  const train::CheckpointReader reader(
      "c", {{"c.index", std::as_bytes(std::span(index))}, {"c"s + kDataFile, std::as_bytes(std::span(data))}});
  for (const auto& [name, shape] : reader.get_variable_to_shape_map()) reader.get_tensor(name);
}

Seeds graph_seeds() {
  Seeds seeds;
  for (const auto& model : models()) {
    model->export_saved_model(scratch("model"));
    seeds.push_back(load(scratch("model")).signature().freeze().to_bytes());
  }
  return seeds;
}

void run_graph(const std::string& bytes) {
  // A model is a program, which may loop for ever.
  const std::function<void()> stop_long_loops = [steps = 0]() mutable {
    if (++steps > 100) throw DeadlineExceededError("too long to be quick");
  };
  const Scope watching = scoped_set(thread_state().check_interrupt, &stop_long_loops);
  const Signature signature = load(std::as_bytes(std::span(bytes))).signature();
  NamedTensors inputs;
  for (const auto& [key, spec] : signature.inputs()) inputs[key] = example_of(spec);
  signature(inputs);
}

Seeds config_seeds() {
  Seeds seeds;
  for (const auto& model : models()) seeds.push_back(keras::serialize(*model).to_json());
  return seeds;
}

void run_config(const std::string& json) {
  const auto model = keras::deserialize<keras::Model>(keras::Config::parse(json));
  if (model->inputs().size() == 1) model(example_of(model->inputs()[0].spec()));
}

Seeds dataset_seeds() {
  return {
      "\0\0\x08\2\0\0\0\2\0\0\0\3abcdef"s,
      // As CIFAR-10 has it: a dict with a NumPy array and a list.
      "\x80\2}(U\4datacnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\0\x85U\1b\x87R(K\1K\1K\2\x86"
      "cnumpy\ndtype\nU\2u1K\0K\1\x87R(K\3U\1|NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\0tb\x89U\2xytbU\6labels]q\1(K\7eu."s};
}

void read_dataset(const std::string& bytes) {
  if (!bytes.starts_with('\x80')) {
    keras::datasets::read_idx(as_file(bytes));
    return;
  }
  const keras::datasets::Pickle pickle(bytes);
  pickle.text(pickle.array(pickle.at(pickle.root(), "data")).elements);
  pickle.integers(pickle.at(pickle.root(), "labels"));
}

}  // namespace

void Reader::survive(const std::string& bytes) const try {
  read(bytes);
} catch (const Error&) {           // NOLINT(bugprone-empty-catch)
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
}

const std::vector<Reader>& readers() {
  static const std::vector<Reader> all{{"npy", numpy_seeds, read_numpy},
                                       {"checkpoint", checkpoint_seeds, read_checkpoint},
                                       {"graph", graph_seeds, run_graph},
                                       {"config", config_seeds, run_config},
                                       {"datasets", dataset_seeds, read_dataset}};
  return all;
}

void keep_libtensorflow_closed() { setenv("TFCPP_TENSORFLOW_LIBRARY", "/absent", 1); }

}  // namespace tfcpp::fuzz
