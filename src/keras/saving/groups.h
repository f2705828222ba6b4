#pragma once

#include "keras/config/convert.h"

/// One item, a list or a dict, as files describe it.
namespace tfcpp::keras {

template <class T, class Write>
Config write_group(const Group<T>& group, Write write) {
  if (!group.is_list() && !group.is_dict()) return group.empty() ? Config() : write(group[0]);
  if (group.is_list()) return group.map(write).items();
  Config dict = Config::dict();
  for (const std::string& key : group.keys()) dict.set(key, write(group.at(key)));
  return dict;
}

/// Null in a list or a dict gives a default `T`.
template <class T, class IsLeaf, class Read>
Group<T> read_group(const Config& saved, IsLeaf is_leaf, Read read) {
  const Config& group = untagged(saved);
  if (group.is_null()) return {};
  if (is_leaf(group)) return read(group);
  std::vector<T> list;
  for (const Config& item : group.items()) {
    if (!item.is_null() && !is_leaf(untagged(item)))
      throw UnimplementedError("expected a tensor, or a flat list or dict of them, got ", saved);
    list.push_back(item.is_null() ? T() : read(untagged(item)));
  }
  if (group.is_list()) return list;
  std::map<std::string, T> dict;
  for (std::size_t i = 0; i < list.size(); ++i) dict[group.keys()[i]] = list[i];
  return dict;
}

}  // namespace tfcpp::keras
