#include "tfcpp/core/attr.h"

#include <array>

namespace tfcpp {

AttrValue::AttrValue() = default;
AttrValue::AttrValue(const AttrValue&) = default;
AttrValue::AttrValue(AttrValue&&) noexcept = default;
AttrValue& AttrValue::operator=(const AttrValue&) = default;
AttrValue& AttrValue::operator=(AttrValue&&) noexcept = default;
AttrValue::~AttrValue() = default;

std::string AttrValue::type_name(std::size_t index) {
  static constexpr std::array names{"bool", "int", "float", "string", "type", "shape", "tensor", "func"};
  if (index == 0) return "nothing";
  const std::string item = names[(index - 1) % names.size()];
  return index > names.size() ? "list(" + item + ")" : item;
}

void AttrValue::throw_mismatch(std::string_view name, std::size_t expected) const {
  throw InvalidArgumentError("Attribute '", name, "' holds ", type_name(value_.index()), ", not ", type_name(expected));
}

Attrs::Attrs(std::initializer_list<Entry> entries) {
  for (const Entry& entry : entries) set(entry.name, entry.value);
}

void Attrs::set(std::string_view name, AttrValue value) {
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  if (found != entries_.end()) {
    found->value = std::move(value);
    return;
  }
  if (entries_.empty()) entries_.reserve(4);
  entries_.push_back({std::string(name), std::move(value)});
}

const AttrValue* Attrs::find(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  return found == entries_.end() ? nullptr : &found->value;
}

const AttrValue& Attrs::at(std::string_view name) const {
  if (const AttrValue* value = find(name)) return *value;
  throw NotFoundError("There is no attribute '", name,
                      "' among: ", detail::join(std::views::transform(entries_, &Entry::name)));
}

}  // namespace tfcpp
