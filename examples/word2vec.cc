// Learns word vectors by skip-grams with negative sampling, in which words that are used alike end up close.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

int main() {
  keras::set_random_seed(1);
  const tf::Tensor sentences =
      tf::constant({"The cat eats fresh fish", "The dog eats fresh meat", "A cat chases birds outside",
                    "A dog chases birds outside", "That car needs more fuel", "That bus needs more fuel",
                    "One car crosses old bridges", "One bus crosses old bridges"});
  const auto vectorize = layers::text_vectorization();
  vectorize->adapt(sentences);
  const std::vector<std::string> words = vectorize->get_vocabulary();
  const auto count = std::ssize(words);

  // Each word with each neighbour, and then four times with any word.
  const tf::Tensor ids = vectorize(sentences);
  const tf::Tensor left = tf::reshape(ids(tf::all, tf::slice(0, -1)), {-1});
  const tf::Tensor right = tf::reshape(ids(tf::all, tf::slice(1, tf::none)), {-1});
  const tf::Tensor targets = tf::tile(tf::concat({left, right}, 0), {100});
  const tf::Tensor neighbours = tf::tile(tf::concat({right, left}, 0), {100});
  const tf::Tensor others = tf::random::uniform({targets.size(), 4}, {.maxval = count, .dtype = tf::int64});
  const tf::Tensor contexts = tf::concat({neighbours(tf::all, tf::newaxis), others}, 1);

  const auto vectors = layers::embedding(count, 8);
  const keras::KerasTensor target = keras::input({}, {.dtype = tf::int64});
  const keras::KerasTensor context = keras::input({5}, {.dtype = tf::int64});
  const auto model =
      keras::model({target, context}, layers::dot({1, 2})({vectors(target), layers::embedding(count, 8)(context)}));
  model->compile({.optimizer = "adam", .loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true})});
  model->fit({targets, contexts}, tf::zeros_like(targets), {.epochs = 10, .verbose = 0});

  const tf::Tensor directions = tf::linalg::l2_normalize(vectors->weights()[0], {.axis = 1});
  for (const char* word : {"cat", "car"}) {
    const tf::Tensor likeness =
        tf::linalg::matvec(directions, directions[std::ranges::find(words, word) - words.begin()]);
    std::printf("%s is like %s\n", word,
                words[tf::math::top_k(likeness, {.k = 2}).indices.at<std::int32_t>({1})].c_str());
  }
}
