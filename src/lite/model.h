#pragma once

#include <mutex>

#include "lite/buffers.h"
#include "tfcpp/lite/interpreter.h"

namespace tfcpp::lite {

inline bool is_model(std::string_view bytes) { return bytes.size() >= 8 && bytes.substr(4, 4) == "TFL3"; }

/// A file that LiteRT has compiled. Any thread may use it.
class Model {
 public:
  struct Port {
    std::string key;
    TensorDetails details;  // With the shape that the file gives.
    bool is_constant;
  };
  struct Signature {
    std::string key;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
  };

  Model(std::string_view bytes, const InterpreterOptions& options);

  /// At least one. A file without any gets "serving_default", whose keys are its tensors' names.
  const std::vector<Signature>& signatures() const { return signatures_; }
  /// The position of the one that runs the first graph.
  std::size_t main() const { return main_; }
  std::int64_t parameter_count() const;

  /// A shape that a running op decides stays as it was.
  std::vector<Shape> output_shapes(std::size_t signature, const std::vector<Shape>& input_shapes);
  /// The inputs must have the signature's dtypes.
  std::vector<Tensor> run(std::size_t signature, const std::vector<Tensor>& inputs);

 private:
  struct State {
    std::vector<Shape> input_shapes;
    std::vector<LentMemory> inputs;
    std::vector<LentMemory> outputs;
  };

  void compile(int threads);
  void read_signatures();
  void resize(std::size_t signature, const std::vector<Shape>& input_shapes);
  std::vector<Shape> present_output_shapes(std::size_t signature, bool should_allocate) const;
  void check_with_messages(litert::Status status) const;

  Tensor bytes_;               // LiteRT reads the weights where they are.
  std::vector<State> states_;  // For each signature.
  litert::Owned model_{nullptr, nullptr};
  litert::Owned compiled_{nullptr, nullptr};
  std::vector<Signature> signatures_;
  std::size_t main_ = 0;
  std::mutex mutex_;
};

}  // namespace tfcpp::lite
