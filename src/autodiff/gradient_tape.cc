#include "tfcpp/autodiff/gradient_tape.h"

#include "autodiff/backward.h"

namespace tfcpp {

GradientTape::GradientTape(const GradientTapeOptions& options)
    : tape_(Tape::start(options.watch_accessed_variables)), persistent_(options.persistent) {}

GradientTape::~GradientTape() { tape_->finish(); }

void GradientTape::watch(const Sources& sources) {
  for (const Source& source : sources) tape_->watch(source.tensor);
}

Scope GradientTape::stop_recording() {
  ++tape_->pauses;
  return Scope([tape = tape_] { --tape->pauses; });
}

std::vector<Tensor> GradientTape::gradient(const Tensor& target, const Sources& sources,
                                           const GradientOptions& options) {
  if (tape_->finished()) {
    throw FailedPreconditionError(
        "This tape has already given its gradient. Make it with {.persistent = true} to ask more than once");
  }
  // An op that was recorded for another input says nothing complete about a source that nobody watched.
  const auto watched = [&](const Tensor& source) { return tape_->watches(source); };
  const Scope paused = stop_recording();
  std::vector<Tensor> gradients =
      autodiff::backward(tape_->ops(), std::array{autodiff::Target{target, options.output_gradients}}, sources,
                         options.unconnected_gradients, watched);
  if (!persistent_) tape_->finish();
  return gradients;
}

}  // namespace tfcpp
