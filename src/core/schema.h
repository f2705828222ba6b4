#pragma once

#include <span>
#include <string_view>

#include "core/op_def.h"

/// The schemas of all ops. They are compiled in, so that looking one up never opens libtensorflow.
namespace tfcpp::schema {

struct Entry {
  std::string_view name;
  std::string_view serialized;
};

/// The compiled-in ops, sorted by name. The build generates this function.
std::span<const Entry> entries();

/// A compiled-in op, by its position. It is parsed at first use.
const OpDef& at(int index);
const OpDef* find(std::string_view name);
/// Throws if there is no such op.
const OpDef& get(std::string_view name);

/// Adds the ops of a serialized `OpList`, from a library that was loaded at run time.
void add(std::string_view op_list);

}  // namespace tfcpp::schema
