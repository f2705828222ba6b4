#pragma once

#include <string_view>

/// Each op that runs functions has one type for functions with state, and one for those without.
namespace tfcpp {

inline bool is_call_op(std::string_view type) { return type == "PartitionedCall" || type == "StatefulPartitionedCall"; }
inline bool is_branch_op(std::string_view type) { return type == "If" || type == "StatelessIf"; }
inline bool is_case_op(std::string_view type) { return type == "Case" || type == "StatelessCase"; }
inline bool is_loop_op(std::string_view type) { return type == "While" || type == "StatelessWhile"; }

}  // namespace tfcpp
