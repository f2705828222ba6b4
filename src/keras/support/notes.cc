// What Python keeps in attributes of a tensor: its mask, and the logits that it came from.
#include <memory>

#include "keras/support/tensors.h"
#include "tfcpp/keras/call_options.h"

namespace tfcpp::keras {
namespace {

/// Rides on a tensor as the deleter of a second owner of its data, so the tensor keeps its identity for tapes.
struct Notes {
  Tensor plain;
  Buffer shared;  // Makes a write to the tensor copy it, and so drop the notes.
  Tensor mask{};
  Tensor logits{};
  std::string activation{};

  void operator()(detail::TensorData* /*data*/) { *this = {}; }
};

const Notes* find_notes(const Tensor& tensor) { return std::get_deleter<Notes>(tensor.shared_data()); }

template <class Change>
Tensor annotated(const Tensor& tensor, Change change) {
  const Notes* earlier = find_notes(tensor);
  Notes notes = earlier != nullptr ? *earlier : Notes{tensor, tensor.shared_data()->buffer};
  change(notes);
  return Tensor(std::shared_ptr<detail::TensorData>(tensor.shared_data().get(), std::move(notes)));
}

}  // namespace

Tensor with_mask(const Tensor& tensor, const Tensor& mask) {
  if (!tensor.defined() || mask_of(tensor).id() == mask.id()) return tensor;
  return annotated(tensor, [&](Notes& notes) { notes.mask = mask; });
}

Tensor mask_of(const Tensor& tensor) {
  const Notes* notes = find_notes(tensor);
  return notes != nullptr ? notes->mask : Tensor();
}

Tensor remember_logits(const Tensor& probabilities, const Tensor& logits, std::string_view activation) {
  return annotated(probabilities, [&](Notes& notes) {
    notes.logits = logits;
    notes.activation = activation;
  });
}

Tensor remembered_logits(const Tensor& probabilities, std::string_view activation) {
  const Notes* notes = find_notes(probabilities);
  return notes != nullptr && notes->activation == activation ? notes->logits : Tensor();
}

}  // namespace tfcpp::keras
