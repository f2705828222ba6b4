#include "lite/buffers.h"

#include <sys/mman.h>

#include <climits>

namespace tfcpp::lite {
namespace {

/// By LiteRT's number for the type.
constexpr std::array kDTypes{invalid,  float32,   int32,  uint8,   int64,   string,     bool_,
                             int16,    complex64, int8,   float16, float64, complex128, uint64,
                             resource, variant,   uint32, uint16,  invalid, bfloat16};

std::size_t bytes_of(const TensorSpec& spec) {
  if (!is_plain(spec.dtype))
    throw UnimplementedError("Only numbers and bools pass to and from LiteRT, not ", spec.dtype);
  return spec.shape.num_elements() * size_of(spec.dtype);
}

}  // namespace

DType dtype_of_element(int element) { return element < std::ssize(kDTypes) ? kDTypes.at(element) : invalid; }

Shape shape_of(const litert::Layout& layout) {
  return Dims(layout.dimensions.begin(),
              layout.dimensions.begin() + std::min<std::size_t>(layout.rank, litert::Layout::max_rank));
}

litert::Layout layout_of(const Shape& shape) {
  if (std::cmp_greater(shape.rank(), litert::Layout::max_rank) || !shape.is_fully_defined() ||
      shape.num_elements() > INT_MAX)
    throw InvalidArgumentError("LiteRT takes up to 8 axes and 2^31 elements, got the shape ", shape);
  litert::Layout layout{.rank = static_cast<std::uint32_t>(shape.rank())};
  std::ranges::transform(shape, layout.dimensions.begin(), [](std::int64_t size) { return static_cast<int>(size); });
  return layout;
}

LentMemory::LentMemory(const TensorSpec& spec, Buffer memory, std::size_t bytes)
    : memory_(std::move(memory)), bytes_(bytes) {
  const litert::Api& api = litert::api();
  const litert::TensorType type{static_cast<int>(std::ranges::find(kDTypes, spec.dtype) - kDTypes.begin()),
                                layout_of(spec.shape)};
  handle_ = {litert::get<litert::Handle>(api.CreateTensorBufferFromHostMemory, &type, memory_.data(), bytes, nullptr),
             api.DestroyTensorBuffer};
}

LentMemory LentMemory::copy_of(const Tensor& input) {
  const std::size_t bytes = bytes_of(input.spec()) + Buffer::alignment;
  const Buffer memory = Buffer::allocate(bytes);
  std::ranges::copy(input.bytes(), static_cast<std::byte*>(memory.data()));
  return {input.spec(), memory, bytes};
}

LentMemory LentMemory::for_any_size(DType dtype) {
  const std::size_t bytes = bytes_of({{INT_MAX}, dtype});
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    throw ResourceExhaustedError("An output of LiteRT needs ", bytes >> 30U, " GiB of address space");
  return {{{1}, dtype},
          Buffer::borrow(memory, std::shared_ptr<void>(memory, [bytes](void* start) { munmap(start, bytes); })),
          bytes};
}

LentMemory LentMemory::for_exactly(const TensorSpec& spec) {
  return {spec, Buffer::allocate(bytes_of(spec)), bytes_of(spec)};
}

Tensor LentMemory::copy_out(const TensorSpec& spec) const {
  if (bytes_of(spec) > bytes_)
    throw InternalError("LiteRT made an output of ", spec, ", which is larger than its memory");
  Tensor copy = Tensor::uninitialized(spec.dtype, spec.shape);
  std::copy_n(static_cast<const std::byte*>(memory_.data()), bytes_of(spec), copy.mutable_bytes().begin());
  return copy;
}

}  // namespace tfcpp::lite
