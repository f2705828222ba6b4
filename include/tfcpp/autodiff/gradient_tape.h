#pragma once

#include <concepts>
#include <memory>
#include <vector>

#include "tfcpp/core/options.h"
#include "tfcpp/core/scope.h"
#include "tfcpp/dispatch/variable.h"

namespace tfcpp {

class Tape;

/// A tensor or a variable that a gradient is taken with respect to.
struct Source {
  Source(const Tensor& source) : tensor(source), value(source.spec()) {}
  Source(const Variable& source) : tensor(source.handle()), value{source.shape(), source.dtype()} {}

  Tensor tensor;
  TensorSpec value;
};

/// A list of sources: `{w, b}`, or a vector of tensors or variables.
class Sources : public std::vector<Source> {
 public:
  Sources(std::initializer_list<Source> sources) : vector(sources) {}
  template <std::convertible_to<Source> T>
  Sources(const std::vector<T>& sources) : vector(sources.begin(), sources.end()) {}
};

struct UnconnectedGradientsSet {
  enum Value : std::uint8_t { none, zero };
  static constexpr std::array<std::string_view, 2> names{"none", "zero"};
  static constexpr std::string_view what = "unconnected_gradients";
};
using UnconnectedGradients = Choice<UnconnectedGradientsSet>;

struct GradientOptions {
  /// The gradient that arrives at the target. Unset, it is ones.
  Tensor output_gradients{};
  /// What a source gets if the target does not depend on it: an undefined tensor, or zeros.
  UnconnectedGradients unconnected_gradients = UnconnectedGradients::none;
};

struct GradientTapeOptions {
  /// Whether `gradient` may be called more than once.
  bool persistent = false;
  bool watch_accessed_variables = true;
};

/// Records the calling thread's ops from its construction, until it is destroyed or has given its one gradient.
/// A tape never records its own gradient: open another around it for a second derivative.
class GradientTape {
 public:
  explicit GradientTape(const GradientTapeOptions& options = {});
  GradientTape(const GradientTape&) = delete;
  GradientTape& operator=(const GradientTape&) = delete;
  ~GradientTape();

  void watch(const Sources& sources);
  template <std::convertible_to<Source> T>
  void watch(const T& source) {
    watch(Sources{source});
  }

  /// Ops are not recorded until the scope ends.
  Scope stop_recording();

  /// The gradient of the sum of `target` with respect to each source.
  std::vector<Tensor> gradient(const Tensor& target, const Sources& sources, const GradientOptions& options = {});
  template <std::convertible_to<Source> T>
  Tensor gradient(const Tensor& target, const T& source, const GradientOptions& options = {}) {
    return gradient(target, Sources{source}, options)[0];
  }

 private:
  std::shared_ptr<Tape> tape_;
  bool persistent_;
};

}  // namespace tfcpp
