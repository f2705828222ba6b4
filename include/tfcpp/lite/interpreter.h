#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tfcpp/core/tensor.h"

/// TensorFlow Lite models, run by Google's LiteRT library. That is opened at first use, from `TFCPP_LITERT_LIBRARY` or
/// as `libLiteRt.so`.
namespace tfcpp::lite {

class Model;

/// A stored integer `q` stands for `scale * (q - zero_point)`. The lists are empty if the tensor is not quantised, and
/// have one entry unless it is quantised along an axis.
struct QuantizationParameters {
  std::vector<float> scales{};
  std::vector<std::int64_t> zero_points{};
  int quantized_dimension = 0;
};

struct TensorDetails {
  std::string name;
  /// What `set_tensor`, `get_tensor` and `resize_tensor_input` take.
  int index;
  Shape shape;
  /// With -1 where the size is meant to vary.
  Shape shape_signature;
  DType dtype;
  QuantizationParameters quantization_parameters;
};

/// One signature of a model. It keeps the model alive, and any thread may call it. Calls take turns.
class SignatureRunner {
 public:
  SignatureRunner(std::shared_ptr<Model> model, std::size_t position) : model_(std::move(model)), position_(position) {}

  /// The model is resized for the inputs.
  std::map<std::string, Tensor> operator()(const std::map<std::string, Tensor>& inputs) const;
  std::map<std::string, TensorDetails> get_input_details() const;
  std::map<std::string, TensorDetails> get_output_details() const;

 private:
  std::shared_ptr<Model> model_;
  std::size_t position_;
};

struct SignatureNames {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

struct InterpreterOptions {
  /// By default, `config::threads()`.
  std::optional<int> num_threads{};
};

struct ResizeOptions {
  /// Lets only the sizes change that are -1 in the `shape_signature`.
  bool strict = false;
};

/// Python's `tf.lite.Interpreter`. One thread at a time may use it.
class Interpreter {
 public:
  explicit Interpreter(const std::filesystem::path& model_path, const InterpreterOptions& options = {});
  /// The bytes are copied.
  explicit Interpreter(std::span<const std::byte> model_content, const InterpreterOptions& options = {});
  explicit Interpreter(std::shared_ptr<Model> model);

  std::vector<TensorDetails> get_input_details() const;
  std::vector<TensorDetails> get_output_details() const;
  /// It takes effect in `allocate_tensors`.
  void resize_tensor_input(int input_index, const Shape& tensor_size, const ResizeOptions& options = {});
  /// Comes before the first `set_tensor`, and after a resize. Inputs of a new shape start as zeros.
  void allocate_tensors();
  void set_tensor(int tensor_index, const Tensor& value);
  void invoke();
  /// An input, or an output of the last `invoke`. It never changes afterwards.
  Tensor get_tensor(int tensor_index) const;

  std::map<std::string, SignatureNames> get_signature_list() const;
  /// The key may be left out if there is only one.
  SignatureRunner get_signature_runner(const std::string& signature_key = {}) const;
  /// The elements of its floating-point and quantised constants.
  std::int64_t parameter_count() const;

 private:
  std::size_t input_position(int index) const;
  void require_allocated(const char* what) const;

  std::shared_ptr<Model> model_;
  std::vector<TensorDetails> input_details_;
  std::vector<TensorDetails> output_details_;
  std::vector<Tensor> inputs_;
  std::vector<Tensor> outputs_;
  bool is_allocated_ = false;
};

}  // namespace tfcpp::lite
