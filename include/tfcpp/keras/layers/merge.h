#pragma once

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

/// The base of layers that make one tensor of a list. Tensors of different dtypes meet in the compute dtype.
class Merge : public Layer {
 protected:
  using Layer::Layer;
  Tensors convert_inputs(const Tensors& inputs) const override;
};

/// The shapes broadcast behind the batch axis. If all inputs have masks, the result keeps the steps that any keeps.
class ElementwiseMerge : public Merge {
 protected:
  explicit ElementwiseMerge(const LayerOptions& options) : Merge(options) {}
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
  std::vector<Tensor> compute_mask(const Tensors& inputs) const override;
  /// `inputs` have one rank.
  virtual Tensor merge(const std::vector<Tensor>& inputs) const = 0;
};

class Add : public ElementwiseMerge {
 public:
  explicit Add(const LayerOptions& options = {}) : ElementwiseMerge(options) {}

 protected:
  Tensor merge(const std::vector<Tensor>& inputs) const override;
};
Handle<Add> add(const LayerOptions& options = {});

class Subtract : public ElementwiseMerge {
 public:
  explicit Subtract(const LayerOptions& options = {}) : ElementwiseMerge(options) {}

 protected:
  Tensor merge(const std::vector<Tensor>& inputs) const override;
};
Handle<Subtract> subtract(const LayerOptions& options = {});

class Average : public ElementwiseMerge {
 public:
  explicit Average(const LayerOptions& options = {}) : ElementwiseMerge(options) {}

 protected:
  Tensor merge(const std::vector<Tensor>& inputs) const override;
};
Handle<Average> average(const LayerOptions& options = {});

// These three pass over an input's masked steps.

class Multiply : public ElementwiseMerge {
 public:
  explicit Multiply(const LayerOptions& options = {}) : ElementwiseMerge(options) {}

 protected:
  Tensor merge(const std::vector<Tensor>& inputs) const override;
};
Handle<Multiply> multiply(const LayerOptions& options = {});

class Maximum : public ElementwiseMerge {
 public:
  explicit Maximum(const LayerOptions& options = {}) : ElementwiseMerge(options) {}

 protected:
  Tensor merge(const std::vector<Tensor>& inputs) const override;
};
Handle<Maximum> maximum(const LayerOptions& options = {});

class Minimum : public ElementwiseMerge {
 public:
  explicit Minimum(const LayerOptions& options = {}) : ElementwiseMerge(options) {}

 protected:
  Tensor merge(const std::vector<Tensor>& inputs) const override;
};
Handle<Minimum> minimum(const LayerOptions& options = {});

struct ConcatenateOptions {
  int axis = -1;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
class Concatenate : public Merge {
 public:
  explicit Concatenate(const ConcatenateOptions& options = {});

 protected:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
  std::vector<Tensor> compute_mask(const Tensors& inputs) const override;

 private:
  int axis_;
};
Handle<Concatenate> concatenate(const ConcatenateOptions& options = {});

struct DotOptions {
  /// Makes the result a cosine.
  bool normalize = false;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// For each sample, the product of two tensors along one axis, or along an axis of each.
class Dot : public Merge {
 public:
  explicit Dot(const Axes& axes, const DotOptions& options = {});

 protected:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;

 private:
  std::vector<std::int64_t> axes_;
  bool normalize_;
};
Handle<Dot> dot(const Axes& axes, const DotOptions& options = {});

}  // namespace tfcpp::keras::layers
