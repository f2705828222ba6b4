#pragma once

#include <concepts>
#include <memory>
#include <vector>

#include "tfcpp/autodiff/indexed_slices.h"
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

struct JacobianOptions {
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

  /// In the order in which it met them.
  std::vector<Variable> watched_variables() const;

  /// Ops are not recorded until the scope ends.
  Scope stop_recording();
  /// Forgets all that it has recorded and watched, and records anew.
  void reset();

  /// The gradient of the sum of `target` with respect to each source.
  std::vector<Tensor> gradient(const Tensor& target, const Sources& sources, const GradientOptions& options = {});
  template <std::convertible_to<Source> T>
  Tensor gradient(const Tensor& target, const T& source, const GradientOptions& options = {}) {
    return gradient(target, Sources{source}, options)[0];
  }

  /// The same, but a source that was only gathered from keeps its gradient as `IndexedSlices`, as in Python.
  std::vector<Gradient> sparse_gradient(const Tensor& target, const Sources& sources,
                                        const GradientOptions& options = {});
  template <std::convertible_to<Source> T>
  Gradient sparse_gradient(const Tensor& target, const T& source, const GradientOptions& options = {}) {
    return sparse_gradient(target, Sources{source}, options)[0];
  }

  /// The gradient of each element of `target`. Its shape is the target's followed by the source's.
  std::vector<Tensor> jacobian(const Tensor& target, const Sources& sources, const JacobianOptions& options = {});
  template <std::convertible_to<Source> T>
  Tensor jacobian(const Tensor& target, const T& source, const JacobianOptions& options = {}) {
    return jacobian(target, Sources{source}, options)[0];
  }

  /// The Jacobian of each `target[i]` with respect to `source[i]`, stacked. No row may depend on another.
  Tensor batch_jacobian(const Tensor& target, const Source& source, const JacobianOptions& options = {});

 private:
  template <class Walk>
  auto answer(Walk walk);

  std::shared_ptr<Tape> tape_;
  GradientTapeOptions options_;
};

}  // namespace tfcpp
