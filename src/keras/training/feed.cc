#include "keras/training/feed.h"

#include "keras/support/checks.h"
#include "keras/support/seeds.h"
#include "tfcpp/data/dataset.h"
#include "tfcpp/distribute/distribute.h"

namespace tfcpp::keras {
namespace {

using Kind = data::ElementSpec::Kind;

/// The form of a dataset's batches, with undefined tensors.
Samples form_of(const data::ElementSpec& element, const std::string& what) {
  const auto refuse = [&] {
    return InvalidArgumentError(what,
                                ": expected a dataset of x, (x, y) or (x, y, sample_weight), each a dense tensor ",
                                "or a tuple or map of them, got ", element);
  };
  const auto leaf = [&](const data::ElementSpec& spec) {
    if (spec.kind != Kind::tensor) throw refuse();
    if (spec.shape.rank() == 0)
      throw InvalidArgumentError(what, ": expected a dataset of batches, got ", element, ". Call its `batch` first");
    return Tensor();
  };
  const auto group = [&](const data::ElementSpec& spec) -> Tensors {
    if (spec.kind != Kind::tuple && spec.kind != Kind::map) return leaf(spec);
    std::vector<Tensor> list;
    std::map<std::string, Tensor> dict;
    for (std::size_t i = 0; i < spec.items.size(); ++i) {
      list.push_back(leaf(spec.items[i]));
      if (spec.kind == Kind::map) dict[spec.keys[i]] = list.back();
    }
    return spec.kind == Kind::map ? Tensors(dict) : Tensors(list);
  };
  if (element.kind != Kind::tuple) return {.x = group(element)};
  if (element.items.size() > 3) throw refuse();
  const auto part = [&](std::size_t i) { return i < element.items.size() ? group(element.items[i]) : Tensors(); };
  return {part(0), part(1), part(2)};
}

Samples filled(Samples form, const std::vector<Tensor>& components) {
  auto next = components.begin();
  for (Tensors* part : {&form.x, &form.y, &form.sample_weight}) {
    for (Tensor& tensor : *part) tensor = *next++;
  }
  return form;
}

}  // namespace

Feed::Feed(const Batches& batches, bool shuffle, Steps steps, const std::string& steps_name)
    : position_{.seed = shuffle ? draw_shuffle_seed() : 0}, limit_(steps), count_(batches.count()) {
  require_positive(steps.value_or(1), steps_name);
  start_pass_ = [batches, shuffle](const Position& position) -> Pass {
    Batches pass = batches;
    if (shuffle) pass.shuffle(static_cast<std::uint64_t>(position.seed) + position.pass);
    return [pass = std::move(pass), next = std::int64_t{0}](bool is_wanted) mutable -> std::optional<Samples> {
      if (next == pass.count()) return std::nullopt;
      const std::int64_t batch = next++;
      return is_wanted ? pass[batch] : Samples();
    };
  };
}

Feed::Feed(const data::Dataset& dataset, const std::string& what, Steps steps, const std::string& steps_name)
    : limit_(steps), is_dataset_(true), what_(what) {
  require_eager(what);
  require_positive(steps.value_or(1), steps_name);
  const Samples form = form_of(dataset.element_spec(), what);
  const auto count = dataset.cardinality().item<std::int64_t>();
  if (count == data::INFINITE_CARDINALITY && !steps)
    throw InvalidArgumentError(what, ": the dataset is infinite, so it needs ", steps_name);
  if (count >= 0) count_ = count;
  start_pass_ = [dataset, form, what](const Position& /*position*/) -> Pass {
    return [iterator = data::Iterator(dataset), form, what](bool /*is_wanted*/) -> std::optional<Samples> {
      const auto components = iterator.next_components();
      if (!components) return std::nullopt;
      Samples batch = filled(form, *components);
      count_samples(batch, what);
      return batch;
    };
  };
}

Feed::Steps Feed::steps() const { return limit_ && count_ ? std::min(limit_, count_) : limit_ ? limit_ : count_; }

void Feed::divide_among_ranks() {
  is_divided_ = distribute::size() > 1;
  if (!is_divided_) return;
  position_.seed = distribute::broadcast(Tensor::copy_of(std::array{position_.seed})).item<std::int64_t>();
  if (count_ && distribute::shards_data()) count_ = (*count_ + distribute::size() - 1) / distribute::size();
}

/// The ranks take turns, so that together they train on what one would with a batch that many times as large.
std::optional<Samples> Feed::next_of_this_rank() {
  std::int64_t own = 0;
  for (int turn = 0; turn < (distribute::shards_data() ? distribute::size() : 1); ++turn) {
    const bool is_own = !distribute::shards_data() || turn == distribute::rank();
    const bool is_wanted = is_own || !stand_in_;
    std::optional<Samples> batch = next_(is_wanted);
    if (!batch) break;
    if (is_own) own = count_samples(*batch, what_);
    if (is_wanted) stand_in_ = std::move(batch);
  }
  if (!stand_in_) return std::nullopt;
  const auto all = distribute::all_reduce(Tensor::copy_of(std::array{own})).item<std::int64_t>();
  if (all == 0) return std::nullopt;
  share_ = static_cast<double>(own) / static_cast<double>(all);
  return stand_in_;
}

std::optional<Samples> Feed::take() {
  if (!next_) next_ = start_pass_(position_);
  std::optional<Samples> batch = peeked_       ? std::exchange(peeked_, std::nullopt)
                                 : is_divided_ ? next_of_this_rank()
                                               : next_(true);
  if (batch) ++position_.taken;
  if (position_.taken == 0) throw InvalidArgumentError(what_, ": the dataset has no batches");
  return batch;
}

void Feed::rewind() {
  if (next_) position_ = {.seed = position_.seed, .pass = position_.pass + 1};
  next_ = nullptr;
  peeked_.reset();
}

void Feed::run_epoch(std::int64_t first, const std::function<bool(std::int64_t, const Samples&)>& step) {
  for (std::int64_t done = first; !limit_ || done < *limit_;) {
    if (const std::optional<Samples> batch = take()) {
      if (!step(done++, *batch)) return;
      continue;
    }
    rewind();
    if (done > 0) return;
  }
}

Samples Feed::peek() {
  while (!(peeked_ = take())) rewind();
  --position_.taken;
  return *peeked_;
}

void Feed::seek(const Position& position) {
  if (!is_dataset_) {
    rewind();
    position_ = {.seed = position.seed, .pass = position.pass};
  }
  // Each iterator moves a dataset's shuffling on.
  while (position_.pass < position.pass) {
    take();
    rewind();
  }
  while (position_.taken < position.taken && take()) {
  }
}

}  // namespace tfcpp::keras
