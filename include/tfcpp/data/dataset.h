#pragma once

#include <memory>

#include "tfcpp/data/iterator.h"
#include "tfcpp/data/options.h"

namespace tfcpp::data {

template <class T = Tensor>
class DatasetOf;

/// A recipe for a sequence of elements. Copies are cheap, and a transformation leaves its input as it was.
///
/// This class knows nothing of the elements' C++ type. Its sources return a `DatasetOf`, which does, and so can be
/// iterated and take lambdas. Where Python takes a number or a scalar tensor, so does an `Operand`.
class Dataset {
 public:
  Dataset(Tensor variant_tensor, ElementSpec element_spec)
      : variant_(std::move(variant_tensor)), spec_(std::make_shared<const ElementSpec>(std::move(element_spec))) {}

  /// One element. Several arguments are a tuple, here and in `from_tensor_slices` and `zip`.
  template <class... Parts>
  static auto from_tensors(const Parts&... parts) {
    return typed<Whole<Parts...>>(flat_tensors(detail::to_flat(Whole<Parts...>(parts...))));
  }
  /// An element for each position on the first axis.
  template <class... Parts>
  static auto from_tensor_slices(const Parts&... parts) {
    return typed<Whole<Parts...>>(flat_slices(detail::to_flat(Whole<Parts...>(parts...))));
  }
  /// The elements that `generator()` returns, until it returns an empty optional. Each pass calls its own copy.
  /// It may instead return such a callable, which is then made anew for each pass.
  template <class F>
  static auto from_generator(F generator, const ElementSpec& output_signature);

  static DatasetOf<> range(const Operand& stop);
  static DatasetOf<> range(const Operand& start, const Operand& stop, const Operand& step = 1,
                           const RangeOptions& options = {});
  static DatasetOf<> counter(const Operand& start = 0, const Operand& step = 1, const RangeOptions& options = {});
  /// Endless int64 numbers below 2^32.
  static DatasetOf<> random(const RandomOptions& options = {});
  static DatasetOf<> list_files(const Filenames& file_pattern, const ListFilesOptions& options = {});

  template <class... Ts>
  static DatasetOf<std::tuple<Ts...>> zip(const DatasetOf<Ts>&... datasets) {
    return typed<std::tuple<Ts...>>(flat_zip(detail::to_flat(std::tie(datasets...))));
  }
  template <class T>
  static DatasetOf<std::map<std::string, T>> zip(const std::map<std::string, DatasetOf<T>>& datasets) {
    return typed<std::map<std::string, T>>(flat_zip(detail::to_flat(datasets)));
  }
  template <class T>
  static DatasetOf<T> sample_from_datasets(const std::vector<DatasetOf<T>>& datasets,
                                           const SampleOptions& options = {}) {
    return typed<T>(flat_sample({datasets.begin(), datasets.end()}, options));
  }
  /// Takes each next element from the dataset whose position `choice_dataset` gives.
  template <class T>
  static DatasetOf<T> choose_from_datasets(const std::vector<DatasetOf<T>>& datasets, const Dataset& choice_dataset,
                                           const ChooseOptions& options = {}) {
    return typed<T>(flat_choose({datasets.begin(), datasets.end()}, choice_dataset, options));
  }

  const ElementSpec& element_spec() const { return *spec_; }
  /// The tensor that raw ops take.
  const Tensor& variant_tensor() const { return variant_; }
  /// The number of elements, `INFINITE_CARDINALITY` or `UNKNOWN_CARDINALITY`.
  Tensor cardinality() const;
  /// The number of elements, which must be finite and known.
  std::int64_t len() const;
  /// This dataset with elements of type `T`. Reading one that does not fit `T` is an error.
  template <class T>
  DatasetOf<T> as() const {
    return typed<T>(*this);
  }

  /// Fails at the end of a pass if there was another number of elements, and makes that number known.
  Dataset assert_cardinality(const Operand& expected) const;
  Dataset batch(const Operand& batch_size, const BatchOptions& options = {}) const;
  /// Keeps the elements of the first whole pass: in memory, or in files whose names start with `filename`.
  Dataset cache(const std::string& filename = "") const;
  Dataset concatenate(const Dataset& dataset) const;
  /// Leaves out each element that fails.
  Dataset ignore_errors() const;
  Dataset padded_batch(const Operand& batch_size, const PaddedBatchOptions& options = {}) const;
  /// Has another thread work this many elements ahead.
  Dataset prefetch(const Operand& buffer_size) const;
  /// A tensor of partly unknown shape becomes a ragged one.
  Dataset ragged_batch(const Operand& batch_size, const RaggedBatchOptions& options = {}) const;
  /// A count of -1 is for ever, and in `skip` and `take` it is all.
  Dataset repeat(const Operand& count = -1) const;
  Dataset shard(const Operand& num_shards, const Operand& index) const;
  Dataset shuffle(const Operand& buffer_size, const ShuffleOptions& options = {}) const;
  Dataset skip(const Operand& count) const;
  Dataset take(const Operand& count) const;
  Dataset unbatch() const;
  /// Of int32, int64 or string tensors.
  Dataset unique() const;

 protected:
  using Element = detail::FlatElement;
  using Function = detail::ElementFunction;
  using Generator = std::function<std::optional<Element>()>;

  template <class T>
  static DatasetOf<T> typed(const Dataset& dataset) {
    return DatasetOf<T>(dataset);
  }

  // A function of two arguments takes them as one tuple.
  Dataset flat_map_elements(const Function& function, const MapOptions& options) const;
  Dataset flat_filter(const Function& predicate) const;
  Dataset flat_take_while(const Function& predicate) const;
  Dataset flat_flat_map(const Function& function) const;
  Dataset flat_interleave(const Function& function, const InterleaveOptions& options) const;
  Dataset flat_enumerate(const Operand& start) const;
  Dataset flat_window(const Operand& size, const WindowOptions& options) const;
  Dataset flat_scan(const Element& initial_state, const Function& function) const;
  Element flat_reduce(const Element& initial_state, const Function& function) const;
  Dataset flat_group_by_window(const Function& key, const Function& reduce, const Function& window_size) const;
  Dataset flat_bucket(const Function& length, const std::vector<std::int64_t>& boundaries,
                      const std::vector<std::int64_t>& batch_sizes, const BucketOptions& options) const;
  std::vector<Tensor> flat_single_element() const;

 private:
  template <class First, class... Rest>
  struct WholeOf {
    using type = std::conditional_t<sizeof...(Rest) == 0, First, std::tuple<First, Rest...>>;
  };
  template <class... Parts>
  using Whole = typename WholeOf<std::conditional_t<std::same_as<Parts, Variable>, Tensor, Parts>...>::type;

  static Dataset flat_tensors(const Element& element);
  static Dataset flat_slices(const Element& element);
  static Dataset flat_generator(const std::function<Generator()>& start, const ElementSpec& spec);
  static Dataset flat_zip(const Element& datasets);
  static Dataset flat_sample(std::vector<Dataset> datasets, const SampleOptions& options);
  static Dataset flat_choose(const std::vector<Dataset>& datasets, const Dataset& choices,
                             const ChooseOptions& options);

  Tensor variant_;
  std::shared_ptr<const ElementSpec> spec_;
  std::shared_ptr<const std::vector<std::vector<Tensor>>> shuffle_inputs_;  // For a `repeat` that follows a `shuffle`.
  std::shared_ptr<const struct ParallelMap> parallel_map_;                  // For a `batch` that follows one.
};

/// A dataset whose elements are `T`: a tensor of any kind or a dataset, or tuples, vectors and maps of them.
///
/// A function that it is given is traced at once and not kept, as `tf::function` traces. It takes a tuple's parts as
/// separate arguments, or the element whole.
template <class T>
class DatasetOf : public Dataset {
 public:
  using value_type = T;
  using Dataset::Dataset;
  explicit DatasetOf(const Dataset& dataset) : Dataset(dataset) {}

  /// Each of these starts a new pass.
  IteratorOf<T> iter() const { return IteratorOf<T>(Iterator(*this)); }
  Cursor<T> begin() const { return Cursor<T>(iter()); }
  std::default_sentinel_t end() const { return {}; }

  template <class F>
  DatasetOf<detail::ElementResult<F, T>> map(F map_func, const MapOptions& options = {}) const {
    return typed<detail::ElementResult<F, T>>(flat_map_elements(detail::on_flat<T>(map_func), options));
  }
  template <class F>
  DatasetOf filter(F predicate) const {
    return typed<T>(flat_filter(detail::on_flat<T>(predicate)));
  }
  template <class F>
  DatasetOf take_while(F predicate) const {
    return typed<T>(flat_take_while(detail::on_flat<T>(predicate)));
  }
  /// `map_func` returns a dataset, here and in `interleave`.
  template <class F>
  auto flat_map(F map_func) const {
    return detail::ElementResult<F, T>(flat_flat_map(detail::on_flat<T>(map_func)));
  }
  template <class F>
  auto interleave(F map_func, const InterleaveOptions& options = {}) const {
    return detail::ElementResult<F, T>(flat_interleave(detail::on_flat<T>(map_func), options));
  }
  DatasetOf<std::tuple<Tensor, T>> enumerate(const Operand& start = 0) const {
    return typed<std::tuple<Tensor, T>>(flat_enumerate(start));
  }
  /// Each element has a dataset in place of each tensor.
  auto window(const Operand& size, const WindowOptions& options = {}) const {
    return typed<typename detail::WithLeaves<data::DatasetOf, T>::type>(flat_window(size, options));
  }
  /// `scan_func(state, element)` returns a pair of the next state and the element to give.
  template <class State, class F>
  auto scan(const State& initial_state, F scan_func) const {
    using Result = std::tuple_element_t<1, std::invoke_result_t<F&, const State&, const T&>>;
    return typed<Result>(flat_scan(detail::to_flat(initial_state), detail::on_flat<std::tuple<State, T>>(scan_func)));
  }
  /// `reduce_func(state, element)` returns the next state.
  template <class State, class F>
  State reduce(const State& initial_state, F reduce_func) const {
    const Element last =
        flat_reduce(detail::to_flat(initial_state), detail::on_flat<std::tuple<State, T>>(reduce_func));
    return detail::from_flat<State>(last.spec, last.components);
  }
  /// Gathers elements by their int64 key, and gives what `reduce_func(key, dataset)` makes of each `window_size` of
  /// them. That is a number, or a function of the key.
  template <class Key, class Reduce, class Size>
  auto group_by_window(Key key_func, Reduce reduce_func, Size window_size) const {
    if constexpr (std::integral<Size>) {
      return group_by_window(key_func, reduce_func, [=](const Tensor&) { return Literal(window_size).to_tensor(); });
    } else {
      using Group = std::tuple<Tensor, DatasetOf>;
      return detail::ElementResult<Reduce, Group>(flat_group_by_window(
          detail::on_flat<T>(key_func), detail::on_flat<Group>(reduce_func), detail::on_flat<Tensor>(window_size)));
    }
  }
  /// Pads and batches elements of like length. There is one more batch size than there are boundaries.
  template <class F>
  DatasetOf bucket_by_sequence_length(F element_length_func, const std::vector<std::int64_t>& bucket_boundaries,
                                      const std::vector<std::int64_t>& bucket_batch_sizes,
                                      const BucketOptions& options = {}) const {
    return typed<T>(
        flat_bucket(detail::on_flat<T>(element_length_func), bucket_boundaries, bucket_batch_sizes, options));
  }
  template <class F>
  auto apply(F transformation_func) const {
    return transformation_func(*this);
  }
  /// It is an error if there is not exactly one.
  T get_single_element() const { return detail::from_flat<T>(element_spec(), flat_single_element()); }

  // `Dataset` describes these.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): they only put the type back.
  DatasetOf assert_cardinality(const Operand& expected) const {
    return typed<T>(Dataset::assert_cardinality(expected));
  }
  DatasetOf batch(const Operand& batch_size, const BatchOptions& options = {}) const {
    return typed<T>(Dataset::batch(batch_size, options));
  }
  DatasetOf cache(const std::string& filename = "") const { return typed<T>(Dataset::cache(filename)); }
  DatasetOf concatenate(const Dataset& dataset) const { return typed<T>(Dataset::concatenate(dataset)); }
  DatasetOf ignore_errors() const { return typed<T>(Dataset::ignore_errors()); }
  DatasetOf padded_batch(const Operand& batch_size, const PaddedBatchOptions& options = {}) const {
    return typed<T>(Dataset::padded_batch(batch_size, options));
  }
  DatasetOf prefetch(const Operand& buffer_size) const { return typed<T>(Dataset::prefetch(buffer_size)); }
  /// Each tensor becomes a `RaggedTensor`, which converts back where it has no ragged axis.
  auto ragged_batch(const Operand& batch_size, const RaggedBatchOptions& options = {}) const {
    return typed<typename detail::WithLeaves<detail::AsRagged, T>::type>(Dataset::ragged_batch(batch_size, options));
  }
  DatasetOf repeat(const Operand& count = -1) const { return typed<T>(Dataset::repeat(count)); }
  DatasetOf shard(const Operand& num_shards, const Operand& index) const {
    return typed<T>(Dataset::shard(num_shards, index));
  }
  DatasetOf shuffle(const Operand& buffer_size, const ShuffleOptions& options = {}) const {
    return typed<T>(Dataset::shuffle(buffer_size, options));
  }
  DatasetOf skip(const Operand& count) const { return typed<T>(Dataset::skip(count)); }
  DatasetOf take(const Operand& count) const { return typed<T>(Dataset::take(count)); }
  DatasetOf unbatch() const { return typed<T>(Dataset::unbatch()); }
  DatasetOf unique() const { return typed<T>(Dataset::unique()); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

template <class F>
auto Dataset::from_generator(F generator, const ElementSpec& output_signature) {
  using Returned = std::invoke_result_t<F&>;
  if constexpr (std::is_invocable_v<Returned&>) {
    const auto start = [make = std::make_shared<F>(std::move(generator))]() -> Generator {
      return [next = std::shared_ptr<Returned>(new Returned((*make)()))] {
        const auto value = (*next)();
        return value ? std::optional(detail::to_flat(*value)) : std::nullopt;
      };
    };
    return typed<typename std::invoke_result_t<Returned&>::value_type>(flat_generator(start, output_signature));
  } else {
    static_assert(nest::Optional<Returned>, "A generator returns a std::optional, which is empty at the end");
    return from_generator([generator = std::move(generator)] { return generator; }, output_signature);
  }
}

}  // namespace tfcpp::data
