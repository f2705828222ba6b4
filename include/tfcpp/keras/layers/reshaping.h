#pragma once

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

struct FlattenOptions {
  /// Channels that come first are moved to the end, so that weights suit both orders.
  ChannelOrder data_format = backend::image_data_format();
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Makes each sample a vector.
class Flatten : public Layer {
 public:
  explicit Flatten(const FlattenOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  ChannelOrder order_;
};
Handle<Flatten> flatten(const FlattenOptions& options = {});

/// Gives each sample `target_shape`, in which one size may be -1.
class Reshape : public Layer {
 public:
  explicit Reshape(const std::vector<std::int64_t>& target_shape, const LayerOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  std::vector<std::int64_t> target_;
};
Handle<Reshape> reshape(const std::vector<std::int64_t>& target_shape, const LayerOptions& options = {});

/// Puts the axes after the batch in the order of `dims`, which counts them from 1.
class Permute : public Layer {
 public:
  explicit Permute(const std::vector<std::int64_t>& dims, const LayerOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  std::vector<std::int64_t> order_;
};
Handle<Permute> permute(const std::vector<std::int64_t>& dims, const LayerOptions& options = {});

/// Makes each vector a sequence of `n` copies.
class RepeatVector : public Layer {
 public:
  explicit RepeatVector(std::int64_t n, const LayerOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  std::int64_t n_;
};
Handle<RepeatVector> repeat_vector(std::int64_t n, const LayerOptions& options = {});

}  // namespace tfcpp::keras::layers
