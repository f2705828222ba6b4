#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfcpp/core/tensor.h"

/// NumPy's files. A save either replaces the file whole or leaves it as it was.
namespace tfcpp::np {

/// Reads a .npy file. Byte strings lose their trailing NULs, as in NumPy, and Unicode strings become UTF-8.
Tensor load(const std::string& path);
/// Writes a .npy file. As in NumPy, ".npy" is added to a path that lacks it.
void save(const std::string& path, const Tensor& array);

/// Reads the arrays of a .npz file, by name: all of them, or those in `names`.
std::map<std::string, Tensor> load_npz(const std::string& path, const std::vector<std::string>& names = {});
/// Writes a .npz file. As in NumPy, ".npz" is added to a path that lacks it.
void savez(const std::string& path, const std::map<std::string, Tensor>& arrays);
void savez_compressed(const std::string& path, const std::map<std::string, Tensor>& arrays);

}  // namespace tfcpp::np
