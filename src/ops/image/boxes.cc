#include "ops/arguments.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::image {

Tensor draw_bounding_boxes(const Tensor& images, const Operand& boxes, const Operand& colors,
                           const NameOptions& options) {
  return raw_ops::DrawBoundingBoxesV2(images, boxes.to_tensor(float32), colors.to_tensor(float32), options);
}

Tensor non_max_suppression(const Tensor& boxes, const Tensor& scores, const Operand& max_output_size,
                           const SuppressionOptions& options) {
  return raw_ops::NonMaxSuppressionV3(boxes, scores, as_int32(max_output_size),
                                      options.iou_threshold.to_tensor(boxes.dtype()),
                                      options.score_threshold.to_tensor(boxes.dtype()), {options.name});
}

Tensor non_max_suppression_overlaps(const Tensor& overlaps, const Tensor& scores, const Operand& max_output_size,
                                    const OverlapsOptions& options) {
  return raw_ops::NonMaxSuppressionWithOverlaps(overlaps, scores, as_int32(max_output_size),
                                                options.overlap_threshold.to_tensor(float32),
                                                options.score_threshold.to_tensor(float32), {options.name});
}

ScoredSelection non_max_suppression_with_scores(const Tensor& boxes, const Tensor& scores,
                                                const Operand& max_output_size, const SoftSuppressionOptions& options) {
  const DType dtype = boxes.dtype();
  const auto chosen = raw_ops::NonMaxSuppressionV5(
      boxes, scores, as_int32(max_output_size), options.iou_threshold.to_tensor(dtype),
      options.score_threshold.to_tensor(dtype), options.soft_nms_sigma.to_tensor(dtype), {.name = options.name});
  return {chosen.selected_indices, chosen.selected_scores};
}

PaddedSelection non_max_suppression_padded(const Tensor& boxes, const Tensor& scores, const Operand& max_output_size,
                                           const PaddedSuppressionOptions& options) {
  if (boxes.rank() > 2) {
    if (!options.pad_to_max_output_size)
      throw InvalidArgumentError("non_max_suppression_padded: a batch of boxes needs pad_to_max_output_size");
    const auto one = [&](const std::pair<Tensor, Tensor>& image) {
      return non_max_suppression_padded(image.first, image.second, max_output_size, options);
    };
    return map_fn(one, std::pair(boxes, scores));
  }
  const Tensor real_scores = where(reduce_any(boxes > 0, {.axis = -1}), cast(scores, float32), kAnyScore);
  // The op suppresses only above its threshold.
  const Tensor threshold = nextafter(options.iou_threshold.to_tensor(float32), 0);
  const auto [indices, count] = raw_ops::NonMaxSuppressionV4(
      cast(boxes, float32), real_scores, as_int32(max_output_size), threshold,
      options.score_threshold.to_tensor(float32), {options.pad_to_max_output_size, options.name});
  return {indices, count};
}

Detections combined_non_max_suppression(const Tensor& boxes, const Tensor& scores,
                                        const Operand& max_output_size_per_class, const Operand& max_total_size,
                                        const CombinedSuppressionOptions& options) {
  const auto [kept, kept_scores, classes, count] = raw_ops::CombinedNonMaxSuppression(
      boxes, scores, as_int32(max_output_size_per_class), as_int32(max_total_size),
      options.iou_threshold.to_tensor(float32), options.score_threshold.to_tensor(float32),
      {options.pad_per_class, options.clip_boxes, options.name});
  return {kept, kept_scores, classes, count};
}

}  // namespace tfcpp::image
