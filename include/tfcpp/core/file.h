#pragma once

#include <string>
#include <string_view>

#include "tfcpp/core/error.h"

/// The file handling that every format shares.
namespace tfcpp::detail {

/// Throws the error that belongs to an `errno` value. `context`, if given, comes before the reason.
[[noreturn]] void throw_errno(int number, std::string_view context = {});

/// Runs `action`, and says in its errors what was being done to what.
template <class Action>
auto explaining(std::string_view doing, std::string_view name, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    throw_error(error.code(), concat(doing, " '", name, "': ", error.what()));
  }
}

std::string read_file(const std::string& path);
/// Makes the folders that a file at `path` needs.
void make_folder_for(const std::string& path);

/// A new file beside `target`, which is removed unless it takes the target's place. No reader sees half a file.
class Replacement {
 public:
  explicit Replacement(const std::string& target);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  /// For a library that wants to write the file itself.
  const std::string& path() const { return path_; }
  void append(std::string_view bytes) const;
  void commit() const;

 private:
  [[noreturn]] void fail() const;

  std::string target_;
  std::string path_;
  int descriptor_;
};

void replace_file(const std::string& path, std::string_view bytes);

}  // namespace tfcpp::detail
