#include "engine/prepared_weights.h"

#include "core/cache_key.h"

namespace tfcpp::engine {

void PreparedWeights::load_variable(std::size_t index, VariableStorage& variable) {
  const VariableUse& use = ir_.variables[index];
  const int slot = schedule_.variable_slots[index];
  const int step = schedule_.packing_steps[index];
  if (step == kNone || !variable.is_initialized()) {
    if (!use.written && slots_.versions[slot] != variable.version()) prologue_is_current_ = false;
    if (use.read) slots_.fill(slot, variable.buffer(), variable.version());
    return;
  }
  const Packed& packed = packed_[schedule_.steps[step].first_packing];
  if (packed.version == variable.version()) return;
  const bool is_first = std::exchange(slots_.versions[slot], variable.version()) == kUnknownVersion;
  bool may_put_away = false;
  repack(step, 0, [&] {
    // A variable that has changed will probably change again, and whatever changes it needs it as it is.
    may_put_away = is_first && variable.buffer().is_exclusive();
    return variable.buffer().data();
  });
  if (!may_put_away) return;
  variable.put_away(
      [held = packed.shared, unpack = schedule_.steps[step].kernel.packings[0].unpack, bytes = ir_.bytes(use.initial)] {
        Buffer buffer = Buffer::allocate(bytes);
        unpack(static_cast<const std::byte*>(held->buffers[0].data()), buffer.data());
        return buffer;
      });
}

void PreparedWeights::append_identity(std::string& key, int slot) const {
  append_key(key, slots_.versions[slot]);
  if (slots_.versions[slot] == kConstantVersion) append_key(key, slots_.addresses[slot]);
}

void PreparedWeights::refresh_prologue(RunOp run_op) {
  for (std::size_t i = 0; !prologue_is_current_ && i < ir_.prologue.size(); ++i) {
    const Node& node = ir_.prologue[i];
    const Step& step = schedule_.prologue[i];
    std::string key = node.label;
    append_key(key, node.attrs);
    Tensors inputs;
    for (const Place& place : step.inputs) {
      const TensorSpec& spec = ir_.values[node.inputs[inputs.size()]].spec;
      append_key(key, spec);
      append_identity(key, place.slot);
      inputs.push_back({spec.dtype, spec.shape, slots_.buffers[place.slot]});
    }
    prologue_results_[i] = derive(key, [&] {
      std::vector<Buffer> buffers;
      for (const Tensor& result : run_op(*node.op, inputs, node.attrs, node.device)) buffers.push_back(result.buffer());
      return buffers;
    });
    const auto& [buffers, first_version] = *prologue_results_[i];
    for (std::size_t n = 0; n < buffers.size(); ++n) slots_.keep(step.outputs[n].slot, buffers[n], first_version + n);
  }
  prologue_is_current_ = true;
}

void PreparedWeights::refresh_packings(std::size_t step) {
  const Step& own = schedule_.steps[step];
  for (std::size_t i = 0; i < own.kernel.packings.size(); ++i) {
    const Place& place = own.inputs[own.kernel.packings[i].input];
    const std::uint64_t version = slots_.versions[place.slot];
    if (version == kUnknownVersion || version != packed_[own.first_packing + i].version)
      repack(step, i, [&] { return slots_.addresses[place.slot] + place.offset; });
  }
}

void PreparedWeights::repack(std::size_t step, std::size_t index, const std::function<const void*()>& source) {
  const Step& own = schedule_.steps[step];
  const kernels::Packing& packing = own.kernel.packings[index];
  const int slot = own.inputs[packing.input].slot;
  Packed& packed = packed_[own.first_packing + index];
  packed.version = kUnknownVersion;  // In case packing fails.

  const auto pack_into = [&](const Buffer& buffer) {
    packing.pack(source(), static_cast<std::byte*>(buffer.data()));
    return buffer;
  };
  Buffer buffer;
  if (ir_.is_steady(ir_.nodes[step].inputs[packing.input]) && !packing.layout.empty()) {
    std::string key = packing.layout;
    append_identity(key, slot);
    packed.shared = nullptr;
    packed.shared = derive(key, [&] { return std::vector{pack_into(Buffer::allocate(packing.bytes))}; });
    buffer = packed.shared->buffers[0];
  } else {
    if (packed.own.data() == nullptr) packed.own = Buffer::allocate(packing.bytes);
    buffer = pack_into(packed.own);
  }
  addresses_[own.first_packing + index] = static_cast<const std::byte*>(buffer.data());
  packed.version = slots_.versions[slot];
}

}  // namespace tfcpp::engine
