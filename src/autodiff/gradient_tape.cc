#include "tfcpp/autodiff/gradient_tape.h"

#include "autodiff/backward.h"
#include "autodiff/jacobian.h"

namespace tfcpp {

GradientTape::GradientTape(const GradientTapeOptions& options)
    : tape_(Tape::start(options.watch_accessed_variables)), options_(options) {}

GradientTape::~GradientTape() { tape_->finish(); }

void GradientTape::watch(const Sources& sources) {
  for (const Source& source : sources) tape_->watch(source.tensor);
}

std::vector<Variable> GradientTape::watched_variables() const { return autodiff::variables_of(*tape_); }

Scope GradientTape::stop_recording() {
  ++tape_->pauses;
  return Scope([tape = tape_] { --tape->pauses; });
}

void GradientTape::reset() {
  tape_->finish();
  tape_ = Tape::start(options_.watch_accessed_variables);
}

template <class Walk>
auto GradientTape::answer(Walk walk) {
  if (tape_->finished()) {
    throw FailedPreconditionError(
        "This tape has already given its gradient. Make it with {.persistent = true} to ask more than once");
  }
  const Scope paused = stop_recording();
  auto result = walk(*tape_);
  if (!options_.persistent) tape_->finish();
  return result;
}

std::vector<Gradient> GradientTape::sparse_gradient(const Tensor& target, const Sources& sources,
                                                    const GradientOptions& options) {
  const autodiff::Target seeded{target, options.output_gradients};
  return answer(
      [&](Tape& tape) { return autodiff::backward(tape, {&seeded, 1}, sources, options.unconnected_gradients); });
}

std::vector<Tensor> GradientTape::gradient(const Tensor& target, const Sources& sources,
                                           const GradientOptions& options) {
  const Scope paused = stop_recording();
  return autodiff::to_dense(sparse_gradient(target, sources, options));
}

std::vector<Tensor> GradientTape::jacobian(const Tensor& target, const Sources& sources,
                                           const JacobianOptions& options) {
  return answer([&](Tape& tape) { return autodiff::jacobian(tape, target, sources, options.unconnected_gradients); });
}

Tensor GradientTape::batch_jacobian(const Tensor& target, const Source& source, const JacobianOptions& options) {
  return answer(
      [&](Tape& tape) { return autodiff::batch_jacobian(tape, target, source, options.unconnected_gradients); });
}

}  // namespace tfcpp
