#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras {

/// What the objects of the model file that this thread is reading or writing have in common.
class FileScope {
 public:
  /// For writing `model`.
  explicit FileScope(const Layer& model);
  /// For reading.
  explicit FileScope(bool safe_mode) : safe_mode_(safe_mode) {}
  FileScope(const FileScope&) = delete;
  FileScope& operator=(const FileScope&) = delete;
  ~FileScope() { current = outer_; }

  /// Adds to `saved` what a layer of one's own was built for, and a mark if the layer is in several places.
  static void annotate(const Configurable& object, Config& saved);
  /// The layer that an earlier part of the file described with the same mark, or null.
  static std::shared_ptr<Configurable> find_shared(const Config& saved);
  static void record(const std::shared_ptr<Configurable>& object, const Config& saved);
  static bool is_safe_mode() { return current != nullptr && current->safe_mode_; }

  /// Builds the layers that no graph has called, from the shapes that the file gives.
  void build_rest() const;

 private:
  static inline thread_local FileScope* current = nullptr;

  FileScope* outer_ = std::exchange(current, this);
  bool safe_mode_ = false;
  std::map<const Layer*, std::size_t> marks_;
  std::map<std::string, std::shared_ptr<Layer>> shared_;
  std::vector<std::pair<std::shared_ptr<Layer>, Config>> unbuilt_;  // The innermost first.
};

}  // namespace tfcpp::keras
