// An LSTM learns a verse of a nursery rhyme letter by letter, and recites it from its first words.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

namespace {

constexpr int kWindow = 12;

tf::Tensor as_numbers(const std::string& text) {
  return tf::constant(std::vector<std::int32_t>(text.begin(), text.end()));
}

}  // namespace

int main() {
  keras::set_random_seed(1);
  const std::string verse =
      "twinkle, twinkle, little star, how i wonder what you are! up above the world so high, like a diamond in the "
      "sky.";
  const tf::Tensor letters = as_numbers(verse);
  const auto windows =
      keras::utils::timeseries_dataset_from_array(letters, letters[tf::slice(kWindow, tf::none)], kWindow);

  const auto model = keras::sequential({keras::input({kWindow}, {.dtype = tf::int32}), layers::embedding(128, 16),
                                        layers::lstm(64), layers::dense(128)});
  model->compile({
      .optimizer = keras::optimizers::adam({.learning_rate = 0.01}),
      .loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true}),
      .metrics = {"accuracy"},
  });
  model->fit(windows, {.epochs = 200, .verbose = 0});

  std::string text = verse.substr(0, kWindow);
  while (text.size() < verse.size()) {
    const tf::Tensor logits = model->predict_on_batch(as_numbers(text.substr(text.size() - kWindow))[tf::newaxis]);
    constexpr double kTemperature = 0.2;
    text += static_cast<char>(tf::random::categorical(logits / kTemperature, 1).item<std::int64_t>());
  }
  std::puts(text.c_str());
}
