// The losses that layers add while they are called. Each thread has its own, so calls need no lock.
#include <algorithm>
#include <set>

#include "keras/layer/state.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

struct AddedLoss {
  const Layer* layer;
  std::weak_ptr<const int> life;  // Tells a dead layer from a new one at its address.
  Tensor loss;
};

thread_local std::vector<AddedLoss> added;

}  // namespace

void Layer::add_loss(const Tensor& loss) const { added.push_back({this, state_->life, loss}); }

void forget_losses(const Layer& layer) {
  if (added.empty()) return;
  std::set<const Layer*> inside;
  for_each_layer(layer, [&](const Layer& inner) { inside.insert(&inner); });
  std::erase_if(added, [&](const AddedLoss& entry) { return entry.life.expired() || inside.contains(entry.layer); });
}

std::vector<Tensor> Layer::losses() const {
  std::vector<Tensor> losses;
  for_each_layer(*this, [&](const Layer& inner) {
    for (const AddedLoss& entry : added) {
      if (entry.layer == &inner && !entry.life.expired()) losses.push_back(entry.loss);
    }
  });
  for (const Variable& weight : trainable_weights()) {
    if (const auto regularizer = weight_info(weight).regularizer) losses.push_back((*regularizer)(weight.value()));
  }
  return losses;
}

}  // namespace tfcpp::keras
