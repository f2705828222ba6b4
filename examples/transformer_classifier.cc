// A transformer tells whether a sequence's first token comes again, which no bag of words could.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

namespace {

constexpr int kTokens = 12;
constexpr int kLength = 8;
constexpr int kWidth = 32;

class TokensAndPositions : public keras::Layer {
  tf::Tensor call(const tf::Tensor& tokens, const keras::CallOptions& /*options*/) override {
    return tokens_(tokens) + positions_(tf::range(kLength));
  }

  keras::Handle<keras::Layer> tokens_ = register_layer("tokens", layers::embedding(kTokens, kWidth));
  keras::Handle<keras::Layer> positions_ = register_layer("positions", layers::embedding(kLength, kWidth));
};

}  // namespace

int main() {
  keras::set_random_seed(1);
  const tf::Tensor x = tf::random::uniform({8000, kLength}, {.maxval = kTokens, .dtype = tf::int32});
  const tf::Tensor y = tf::cast(
      tf::reduce_any(x(tf::all, tf::slice(1, tf::none)) == x(tf::all, tf::slice(0, 1)), {.axis = 1}), tf::int32);

  const keras::KerasTensor tokens = keras::input({kLength}, {.dtype = tf::int32});
  keras::KerasTensor h = keras::make<TokensAndPositions>()(tokens);
  h = layers::layer_normalization()(h + layers::multi_head_attention(2, 16)(h, h));
  h = layers::layer_normalization()(h + layers::dense(kWidth)(layers::dense(64, {.activation = "gelu"})(h)));
  const auto model = keras::model(tokens, layers::dense(2)(h(tf::all, 0)));

  model->compile({
      .optimizer = "adam",
      .loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true}),
      .metrics = {"accuracy"},
  });
  const keras::History fitted = model->fit(x, y, {.epochs = 15, .validation_split = 0.1});
  std::printf("accuracy %.3f\n", fitted.history.at("val_accuracy").back());
}
