#include "sweep/calls.h"

#include <random>
#include <set>

#include "tfcpp/raw_ops.h"
#include "tfcpp/tfcpp.h"

namespace tfcpp::sweep {
namespace {

using Ints = std::vector<std::int64_t>;

/// A tensor whose elements count up from `first` by `step`.
struct Input {
  Ints dims;
  std::int64_t first = 1;
  std::int64_t step = 0;
  DType wrong_dtype = invalid;
};

struct Call {
  std::vector<Input> inputs;
  Attrs attrs;
};

template <class T>
bool is(const AttrDef& attr) {
  return attr.type == AttrValue::Variant(std::in_place_type<T>).index();
}

Tensor make_tensor(const OpDef& op, const Input& input, DType dtype) {
  if (dtype == resource)
    return Variable(make_tensor(op, input, input.wrong_dtype == invalid ? float32 : float64)).handle();
  if (dtype == variant) {
    return op.name.find("List") != std::string::npos
               ? raw_ops::TensorListFromTensor(make_tensor(op, input, float32), constant(-1))
               : data::Dataset::range(3).variant_tensor();
  }
  Tensor tensor = Tensor::uninitialized(input.wrong_dtype == invalid ? dtype : input.wrong_dtype,
                                        Dims(input.dims.begin(), input.dims.end()));
  if (tensor.dtype() == string) {
    std::ranges::fill(tensor.mutable_values<std::string>(), input.first == 0 ? "" : "1");
    return tensor;
  }
  Ints numbers(tensor.size());
  std::ranges::generate(numbers,
                        [next = input.first, &input]() mutable { return std::exchange(next, next + input.step); });
  if (!dtype_name(tensor.dtype()).starts_with('q'))
    return cast(Tensor::copy_of(numbers, tensor.shape()), tensor.dtype());
  std::ranges::fill(tensor.mutable_bytes(), std::byte{1});
  return tensor;
}

std::string describe(const AttrValue& value) {
  const auto text = []<class T>(const T& item) -> std::string {
    if constexpr (std::same_as<T, Ints> || std::same_as<T, std::vector<DType>> || std::same_as<T, std::vector<Shape>>)
      return '[' + detail::join(item) + ']';
    else if constexpr (std::is_scalar_v<T> || std::same_as<T, std::string> || std::same_as<T, Shape>)
      return detail::concat(item);
    else
      return "...";
  };
  return std::visit(text, value.variant());
}

class Search {
 public:
  Search(const OpDef& op, int seed, const Attempt& attempt) : op_(op), attempt_(attempt), random_(seed) {}

  /// Changes one thing at a time, and keeps a change that gives an error which is new.
  std::optional<Call> find_sound_call() {
    constexpr int kRestarts = 4;
    constexpr int kChanges = 60;
    std::set<std::string> errors;
    for (int restart = 0; restart < kRestarts; ++restart) {
      rank_ = pick<int>({1, 2, 2, 3, 4, 4, 5});
      Call call = first_guess();
      for (int change = 0; change < kChanges; ++change) {
        Call next = call;
        if (change > 0) vary(next);
        const std::string error = run(next);
        if (error.empty()) return next;
        if (errors.insert(error).second) call = next;
      }
    }
    return std::nullopt;
  }

  void try_mistakes(const Call& sound) {
    for (std::size_t i = 0; i < sound.inputs.size(); ++i) {
      for (const Input& mistake : mistakes_in(sound.inputs[i])) {
        Call call = sound;
        call.inputs[i] = mistake;
        run(call);
      }
    }
    for (std::size_t axis = 0; axis < 5; ++axis) {
      Call call = sound;
      for (Input& input : call.inputs) {
        if (axis < input.dims.size()) input.dims[axis] = 0;
      }
      run(call);
    }
    for (const AttrDef& attr : op_.attrs) {
      for (const std::int64_t number : {0, -1, 9, -9}) {
        Call call = sound;
        if (is<std::int64_t>(attr) && !is_count(attr)) call.attrs.set(attr.name, number);
        if (is<Ints>(attr)) call.attrs.set(attr.name, number == -1 ? Ints() : Ints{1, number, number, 1});
        if (is<std::int64_t>(attr) || is<Ints>(attr)) run(call);
      }
    }
  }

 private:
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }

  bool is_count(const AttrDef& attr) const {
    return std::ranges::count(op_.inputs, attr.name, &ArgDef::number_attr) > 0;
  }

  static std::vector<Input> mistakes_in(const Input& sound) {
    std::vector<Input> all;
    const auto reshaped = [&](const Ints& dims) { all.emplace_back(sound).dims = dims; };
    for (const Ints& dims : {Ints{}, {0}, {3}, {2, 2}, {2, 2, 2, 2, 2, 2}}) reshaped(dims);
    if (!sound.dims.empty()) reshaped({sound.dims.begin() + 1, sound.dims.end()});
    all.emplace_back(sound).dims.push_back(2);
    for (std::size_t axis = 0; axis < sound.dims.size(); ++axis) {
      for (const std::int64_t size : {0, 7}) all.emplace_back(sound).dims[axis] = size;
    }
    for (const std::int64_t first : {0, -1, 9, -9}) all.emplace_back(sound).first = first;
    all.emplace_back(sound).wrong_dtype = int8;
    return all;
  }

  Input any_input(DType dtype) {
    const Ints whole(rank_, 2);
    if (dtype == int32 || dtype == int64)
      return {pick<Ints>({{}, {}, {2}, {rank_}, {rank_}, {2, 2}, {rank_, 2}, whole}), pick<int>({0, 1, 2, 2}),
              pick<int>({0, 0, 1})};
    return {pick<Ints>({whole, whole, whole, whole, {}, {}, {2}, {2, 2}, {2, 4}}), pick<int>({0, 1, 1})};
  }

  AttrValue any_value(const AttrDef& attr) {
    const auto allows = [&](DType dtype) {
      return attr.allowed_types.empty() || std::ranges::count(attr.allowed_types, dtype) > 0;
    };
    const DType dtype = allows(float32) && random_() % 8 != 0 ? float32
                        : attr.allowed_types.empty()          ? int64
                                                              : pick(attr.allowed_types);
    if (is<DType>(attr)) return dtype;
    if (is<std::vector<DType>>(attr)) return std::vector{dtype};
    if (is<std::int64_t>(attr))
      return std::max<std::int64_t>(attr.minimum.value_or(0), is_count(attr) ? 1 : pick<int>({0, 1, 2}));
    if (is<Ints>(attr)) return Ints(pick<int>({rank_, rank_, 2, 3, 4, 5}), 1);
    if (is<bool>(attr)) return random_() % 2 == 0;
    if (is<float>(attr)) return 0.5F;
    if (is<std::string>(attr)) return attr.allowed_strings.empty() ? "1" : pick(attr.allowed_strings);
    if (is<Shape>(attr)) return Shape{2};
    if (is<std::vector<Shape>>(attr)) return std::vector{Shape{}};
    if (is<std::vector<float>>(attr)) return std::vector{0.5F};
    if (is<std::vector<std::string>>(attr)) return std::vector{"1"};
    return constant(1.F);
  }

  static DType dtype_of_argument(const ArgDef& arg, const Attrs& attrs) {
    if (!arg.type_list_attr.empty()) return attrs.get<std::vector<DType>>(arg.type_list_attr)[0];
    return arg.type_attr.empty() ? arg.type : attrs.get<DType>(arg.type_attr);
  }

  Call first_guess() {
    Call call;
    for (const AttrDef& attr : op_.attrs) {
      const bool is_free = attr.default_value.empty() || is<std::vector<DType>>(attr) || is_count(attr);
      call.attrs.set(attr.name, is_free ? any_value(attr) : attr.default_value);
    }
    for (const ArgDef& arg : op_.inputs) call.inputs.push_back(any_input(dtype_of_argument(arg, call.attrs)));
    return call;
  }

  void vary(Call& call) {
    const std::size_t choice = random_() % (2 * op_.inputs.size() + op_.attrs.size());
    if (choice < 2 * op_.inputs.size()) {
      call.inputs[choice / 2] = any_input(dtype_of_argument(op_.inputs[choice / 2], call.attrs));
    } else if (const AttrDef& attr = op_.attrs[choice - 2 * op_.inputs.size()];
               !is<std::string>(attr) || !attr.allowed_strings.empty()) {
      call.attrs.set(attr.name, any_value(attr));
    }
  }

  std::string run(const Call& call) {
    std::string description;
    for (std::size_t i = 0; i < call.inputs.size(); ++i) {
      const auto& [dims, first, step, wrong_dtype] = call.inputs[i];
      description += detail::concat(op_.inputs[i].name, '[', detail::join(dims, ","), "]=", first,
                                    step == 0 ? "" : "..", wrong_dtype == invalid ? " " : "(mistyped) ");
    }
    for (const auto& [name, value] : call.attrs) {
      if (describe(value) != describe(op_.find_attr(name)->default_value) || op_.find_attr(name)->default_value.empty())
        description += detail::concat(name, '=', describe(value), ' ');
    }
    return attempt_(description, [&] {
      std::vector<Tensor> inputs;
      for (std::size_t i = 0; i < call.inputs.size(); ++i) {
        const ArgDef& arg = op_.inputs[i];
        inputs.insert(inputs.end(), arg.count(call.attrs),
                      make_tensor(op_, call.inputs[i], dtype_of_argument(arg, call.attrs)));
      }
      execute(op_.name, inputs, call.attrs);
    });
  }

  const OpDef& op_;
  const Attempt& attempt_;
  std::minstd_rand random_;
  int rank_ = 0;
};

}  // namespace

bool can_sweep(const OpDef& op) {
  for (const char* word :
       {"Abort", "Collective", "DataService", "DbWriter", "DistributedSave", "Nccl", "Print", "Recv", "RegisterDataset",
        "Rpc", "Send", "Stage", "Unstage", "MapPeek", "TPU", "Unbatch", "Mutex"}) {
    if (op.name.find(word) != std::string::npos) return false;
  }
  const auto is_function = [](const AttrDef& attr) {
    return is<FunctionRef>(attr) || is<std::vector<FunctionRef>>(attr);
  };
  return op.inputs.size() + op.attrs.size() > 0 && std::ranges::none_of(op.attrs, is_function) &&
         std::ranges::none_of(op.inputs, &ArgDef::is_ref) && std::ranges::none_of(op.outputs, &ArgDef::is_ref);
}

bool try_mistakes(const OpDef& op, int seed, const Attempt& attempt) {
  constexpr int kSoundCalls = 3;
  Search search(op, seed, attempt);
  bool found = false;
  for (int i = 0; i < kSoundCalls; ++i) {
    const std::optional<Call> sound = search.find_sound_call();
    if (sound) search.try_mistakes(*sound);
    found = found || sound;
  }
  return found;
}

}  // namespace tfcpp::sweep
