#include "kernels/shorten.h"

#include <algorithm>
#include <numeric>

namespace tfcpp::kernels {
namespace {

using Instruction = Expression::Instruction;

std::vector<int> count_uses(const Expression& expression) {
  std::vector<int> uses(expression.input_count + expression.instructions.size());
  for (const int result : expression.results) ++uses[result];
  for (const Instruction& instruction : expression.instructions) {
    for (const int operand : instruction.operands) ++uses[operand];
  }
  return uses;
}

/// Nothing that is left has a use for the instructions that lose their loop.
void drop_copies(Expression& expression) {
  const Loop copy = find_loop("Identity", float32, float32);
  std::vector<int> source(expression.input_count + expression.instructions.size());
  std::iota(source.begin(), source.end(), 0);
  for (int term = expression.input_count; Instruction& instruction : expression.instructions) {
    for (int& operand : instruction.operands) operand = source[operand];
    if (instruction.loop == copy && std::ranges::count(expression.results, term) == 0)
      source[term] = std::exchange(instruction, {}).operands[0];
    ++term;
  }
}

void pair_up(Expression& expression) {
  const std::vector<int> uses = count_uses(expression);
  for (Instruction& second : expression.instructions) {
    for (std::size_t side = 0; side < 2 && second.operands.size() == 2; ++side) {
      const int term = second.operands[side];
      if (term < expression.input_count || uses[term] > 1) continue;
      Instruction& first = expression.instructions[term - expression.input_count];
      const Loop both = find_paired_loop(first.loop, second.loop, side);
      if (both == nullptr) continue;
      second = {both, float32, {first.operands[0], first.operands.back(), second.operands[1 - side]}};
      first = {};
    }
  }
}

}  // namespace

Expression shortened(Expression expression) {
  if (expression.instructions.size() == 1) return expression;
  drop_copies(expression);
  pair_up(expression);

  std::vector<int> renumbered(expression.input_count);
  std::iota(renumbered.begin(), renumbered.end(), 0);
  for (auto& [loop, dtype, operands] : std::exchange(expression.instructions, {})) {
    for (int& operand : operands) operand = renumbered[operand];
    renumbered.push_back(loop != nullptr ? expression.add(loop, dtype, operands) : -1);
  }
  for (int& result : expression.results) result = renumbered[result];
  return expression;
}

}  // namespace tfcpp::kernels
