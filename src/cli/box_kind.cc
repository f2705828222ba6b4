#include "cli/box_kind.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace tfcpp::cli {
namespace {

/// Between spaces.
constexpr std::string_view kElementwise =
    " Abs Add AddN AddV2 BiasAdd Cast Ceil ClipByValue Cos Div DivNoNan Elu Equal Erf Erfc Exp Floor FloorDiv FloorMod"
    " FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 Greater GreaterEqual LeakyRelu Less LessEqual Log Log1p"
    " LogicalAnd LogicalNot LogicalOr Maximum Minimum Mul Neg NotEqual Pow RealDiv Reciprocal Relu Relu6 Round Rsqrt"
    " Select SelectV2 Selu Sigmoid Sign Sin Softplus Softsign Sqrt Square SquaredDifference Sub Tanh ";
constexpr std::string_view kReductions = " All Any ArgMax ArgMin LogSoftmax Max Mean Min Prod Softmax Sum TopKV2 ";

// These match any part of a type.
constexpr std::array kProducts{"Conv1D", "Conv2", "Conv3", "Einsum", "MatMul"};
constexpr std::array kWriters{"Apply", "Assign", "CountUpTo", "ResourceScatter"};
constexpr std::array kMovements{"Broadcast", "Concat", "ExpandDims", "Gather", "Pack",    "Pad",
                                "Reshape",   "Slice",  "Space",      "Split",  "Squeeze", "Tile",
                                "Reverse",   "List",   "Transpose",  "Unpack"};

}  // namespace

BoxKind kind_of_op(const std::string& type) {
  const auto is_in = [&](std::string_view list) { return list.find(' ' + type + ' ') != std::string_view::npos; };
  const auto has = [&](const char* part) { return type.find(part) != std::string::npos; };
  if (is_in(kElementwise)) return BoxKind::elementwise;
  if (is_in(kReductions) || has("Pool")) return BoxKind::reduction;
  if (std::ranges::any_of(kWriters, has)) return BoxKind::state;
  if (std::ranges::any_of(kProducts, has)) return BoxKind::product;
  return std::ranges::any_of(kMovements, has) ? BoxKind::movement : BoxKind::other;
}

}  // namespace tfcpp::cli
