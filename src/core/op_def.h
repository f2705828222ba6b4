#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tfcpp/core/attr.h"

namespace tfcpp {

namespace proto {
class OpDef;
}

/// An op's inputs or outputs, with lists flattened.
using Tensors = SmallVector<Tensor, 3>;
using DTypes = SmallVector<DType, 8>;

/// One of an op's inputs or outputs, which may be a list of tensors.
struct ArgDef {
  std::string name;
  DType type = invalid;
  std::string type_attr;
  std::string number_attr;
  std::string type_list_attr;
  bool is_ref = false;

  bool is_list() const { return !number_attr.empty() || !type_list_attr.empty(); }
  /// How many tensors it stands for, given complete attributes.
  std::size_t count(const Attrs& attrs) const;
};

struct AttrDef {
  std::string name;
  std::size_t type = 0;  // An alternative of `AttrValue::Variant`.
  AttrValue default_value;
  std::vector<DType> allowed_types;
  std::vector<std::string> allowed_strings;
  std::optional<std::int64_t> minimum;  // Of an integer, or of a list's length.
};

/// An op's schema.
struct OpDef {
  OpDef(const proto::OpDef& message, int position);

  const AttrDef* find_attr(std::string_view attr) const;

  /// Every attribute of a call: those `given`, those that the input types imply, and the defaults.
  /// Throws if the call breaks the schema.
  Attrs complete_attrs(std::span<const DType> input_types, const Attrs& given) const;
  Attrs complete_attrs(std::span<const Tensor> tensors, const Attrs& given) const;
  /// Sets the attribute that gives the length of the input `arg`, or checks it against `list` if it is set.
  void imply_list_attr(const ArgDef& arg, std::span<const Tensor> list, Attrs& given) const;
  DTypes output_types(const Attrs& complete) const;

  /// False for a custom op, and for one that only the engine has.
  bool is_compiled_in() const { return index >= 0; }

  std::string name;
  int index;  // In the compiled-in schema, or -1 for an op that was loaded at run time.
  std::vector<ArgDef> inputs;
  std::vector<ArgDef> outputs;
  std::vector<AttrDef> attrs;
  bool is_stateful;
};

}  // namespace tfcpp
