#pragma once

#include "core/variable_storage.h"
#include "engine/derived.h"
#include "engine/slots.h"

namespace tfcpp::engine {

/// The results of a plan's prologue and its packed inputs, which are made again only when what they come from changes.
class PreparedWeights {
 public:
  PreparedWeights(const Ir& ir, const Schedule& schedule, Slots& slots)
      : ir_(ir),
        schedule_(schedule),
        slots_(slots),
        prologue_results_(ir.prologue.size()),
        packed_(schedule.packing_count),
        addresses_(schedule.packing_count) {}

  /// Gives the run `Ir::variables[index]`, which the caller has locked. One that is needed only in packed form is
  /// packed now, and then frees its own memory, so that a model's weights are held once.
  void load_variable(std::size_t index, VariableStorage& variable);
  void refresh_prologue(RunOp run_op);
  void refresh_packings(std::size_t step);

  const std::byte* const* packed_addresses() const { return addresses_.data(); }

 private:
  struct Packed {
    std::uint64_t version = kUnknownVersion;  // Of the input.
    std::shared_ptr<const Derived> shared;    // For weights.
    Buffer own;                               // For anything else.
  };

  /// Appends what tells the weights in `slot` from all others that are in use.
  void append_identity(std::string& key, int slot) const;
  /// `source` is called only if nobody has this packing yet.
  void repack(std::size_t step, std::size_t index, const std::function<const void*()>& source);

  const Ir& ir_;
  const Schedule& schedule_;
  Slots& slots_;
  std::vector<std::shared_ptr<const Derived>> prologue_results_;
  bool prologue_is_current_ = false;
  std::vector<Packed> packed_;
  std::vector<const std::byte*> addresses_;
};

}  // namespace tfcpp::engine
