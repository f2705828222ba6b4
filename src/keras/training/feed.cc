#include "keras/training/feed.h"

#include "keras/support/checks.h"
#include "tfcpp/data/dataset.h"

namespace tfcpp::keras {
namespace {

using Kind = data::ElementSpec::Kind;

void check_element(const data::ElementSpec& spec, bool needs_targets, const std::string& what) {
  const std::vector<data::ElementSpec> parts = spec.kind == Kind::tuple ? spec.items : std::vector(1, spec);
  const auto is_tensor = [](const data::ElementSpec& part) { return part.kind == Kind::tensor; };
  if (parts.size() > 2 || (needs_targets && parts.size() < 2) || !std::ranges::all_of(parts, is_tensor)) {
    throw InvalidArgumentError(what, ": expected a dataset of ", needs_targets ? "" : "tensors or of ",
                               "(inputs, targets) pairs of tensors, got ", spec);
  }
  if (std::ranges::any_of(parts, [](const data::ElementSpec& part) { return part.shape.rank() == 0; }))
    throw InvalidArgumentError(what, ": expected a dataset of batches, got ", spec, ". Call its `batch` first");
}

}  // namespace

Feed::Feed(const Batches& batches, bool shuffle, Steps steps, const std::string& steps_name)
    : limit_(steps), count_(batches.count()) {
  require_positive(steps.value_or(1), steps_name);
  start_pass_ = [batches, shuffle]() -> Pass {
    Batches pass = batches;
    if (shuffle) pass.shuffle();
    return [pass = std::move(pass), next = std::int64_t{0}]() mutable {
      return next < pass.count() ? std::optional(pass[next++]) : std::nullopt;
    };
  };
}

Feed::Feed(const data::Dataset& dataset, bool needs_targets, const std::string& what, Steps steps,
           const std::string& steps_name)
    : limit_(steps), what_(what) {
  require_eager(what);
  require_positive(steps.value_or(1), steps_name);
  check_element(dataset.element_spec(), needs_targets, what);
  const auto count = dataset.cardinality().item<std::int64_t>();
  if (count == data::INFINITE_CARDINALITY && !steps)
    throw InvalidArgumentError(what, ": the dataset is infinite, so it needs ", steps_name);
  if (count >= 0) count_ = count;
  start_pass_ = [dataset, needs_targets, what]() -> Pass {
    return [iterator = data::Iterator(dataset), needs_targets, what]() -> std::optional<Samples> {
      const auto parts = iterator.next_components();
      if (!parts) return std::nullopt;
      // As one batch of tensors, for the checks that they get.
      return needs_targets ? Batches(Samples{parts->at(0), parts->at(1)}, INT64_MAX, what)[0]
                           : Batches(parts->at(0), INT64_MAX, what)[0];
    };
  };
}

Feed::Steps Feed::steps() const { return limit_ && count_ ? std::min(limit_, count_) : limit_ ? limit_ : count_; }

void Feed::run_epoch(const std::function<void(const Samples&)>& step) {
  for (std::int64_t done = 0; done != limit_;) {
    const bool is_new = !next_;
    if (is_new) next_ = start_pass_();
    if (const std::optional<Samples> batch = next_()) {
      step(*batch);
      ++done;
      continue;
    }
    rewind();
    if (is_new) throw InvalidArgumentError(what_, ": the dataset has no batches");
    if (!limit_) count_ = done;
    if (done > 0) return;
  }
}

}  // namespace tfcpp::keras
