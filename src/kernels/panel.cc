#include "kernels/panel.h"

#include "kernels/transpose.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/panel.cc"
#include <hwy/foreach_target.h>

#include "kernels/epilogue-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): as a template argument, a vector would lose its alignment.

// A tile's sums, a row of the panel and one broadcast must fit the registers: 32 with AVX-512, and otherwise 16.
constexpr int kMostVectors = kLanes == 16 ? 4 : 2;
constexpr int rows_for(int vectors) { return vectors * 2 > kMostVectors ? 6 : 8; }
constexpr std::int64_t kFloatsPerCacheLine = 16;

class RowCursor {
 public:
  HWY_INLINE explicit RowCursor(const PanelProduct& product) : layout_(product.layout), left_(product.left) {
    const std::int64_t line = product.rows.begin / layout_.rows_per_line;
    x_ = product.rows.begin % layout_.rows_per_line;
    y_ = line % layout_.lines_per_image;
    image_ = product.left_offset + line / layout_.lines_per_image * layout_.image_stride;
  }

  template <int Rows>
  HWY_INLINE void next(const float* (&rows)[Rows]) {
    if (x_ + Rows >= layout_.rows_per_line) return unrolled<Rows>([&](auto r) { rows[r] = next(); });
    const float* row = here();
    unrolled<Rows>([&](auto r) { rows[r] = row + r * layout_.row_stride; });
    x_ += Rows;
  }

  HWY_INLINE const float* next() {
    const float* row = here();
    if (++x_ < layout_.rows_per_line) return row;
    x_ = 0;
    if (++y_ < layout_.lines_per_image) return row;
    y_ = 0;
    image_ += layout_.image_stride;
    return row;
  }

 private:
  HWY_INLINE const float* here() const { return left_ + (image_ + y_ * layout_.line_stride + x_ * layout_.row_stride); }

  const RowLayout& layout_;
  const float* left_;
  std::int64_t x_, y_, image_;
};

constexpr bool kHasPairs = HWY_TARGET <= HWY_AVX3;

template <bool InPairs>
HWY_INLINE Vector multiply_add(Vector a, Vector b, Vector sum) {
#if HWY_TARGET <= HWY_AVX3
  // Highway has this instruction only in targets of its own, for which every kernel would be compiled once more.
  if constexpr (InPairs) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
  }
#endif
  return hn::MulAdd(a, b, sum);
}

/// Computes `Rows` rows from number `first` of the band, with all of their sums in registers.
template <int Rows, int Vectors, bool InPairs>
HWY_NOINLINE HWY_FLATTEN void multiply_tile(const PanelProduct& product, RowCursor& cursor, std::int64_t first,
                                            const float*& next_ahead) {
  const Floats d;
  float* const out = product.out + first * product.out_stride;
  const float* rows[Rows];
  Vector sums[Rows][Vectors];
  cursor.next(rows);
  if (product.accumulates) {
    for_each_column<Vectors>(product.columns, [&](auto v, auto access) HWY_ATTR {
      const float* from = out + v * kLanes;
      unrolled<Rows>([&](auto r) HWY_ATTR { sums[r][v] = access.load(advance(from, product.out_stride)); });
    });
  } else {
    unrolled<Rows * Vectors>([&](auto i) HWY_ATTR { sums[i / Vectors][i % Vectors] = hn::Zero(d); });
  }

  const float* panel = product.panel;
  const float* ahead = next_ahead;
  const std::int64_t ahead_step = ahead < std::to_address(product.ahead.end()) ? kFloatsPerCacheLine : 0;
  const std::int64_t step = product.layout.step;
  const std::int64_t panel_stride = product.panel_stride;
  // Loops that might not run at all would make the compiler keep a copy of the sums.
  auto run = product.runs.begin();
  do {
    std::int64_t at = run->offset;
    const std::int64_t end = at + run->length * step;
    do {
      if constexpr (Rows > 2) __builtin_prefetch(advance(ahead, ahead_step), 0, 2);
      Vector weights[Vectors];
      unrolled<Vectors>([&](auto v) HWY_ATTR { weights[v] = hn::LoadU(d, panel + v * kLanes); });
      unrolled<Rows>([&](auto r) HWY_ATTR {
        const Vector value = hn::Set(d, rows[r][at]);
        unrolled<Vectors>([&](auto v) HWY_ATTR { sums[r][v] = multiply_add<InPairs>(value, weights[v], sums[r][v]); });
      });
      panel += panel_stride;
    } while ((at += step) != end);
  } while (++run != product.runs.end());
  next_ahead = ahead;

  const Finish finish = product.finish.from(0, first * product.residual_stride);
  const std::int64_t out_stride = product.out_stride;
  const std::int64_t residual_stride = product.residual_stride;
  for_each_column<Vectors>(product.columns, [&](auto v, auto access) HWY_ATTR {
    const Finisher finisher(finish, v * kLanes, access);
    float* to = out + v * kLanes;
    std::int64_t residual = v * kLanes;
    unrolled<Rows>([&](auto r) HWY_ATTR {
      finisher.store(sums[r][v], advance(to, out_stride), advance(residual, residual_stride));
    });
  });
}

template <int Vectors, bool InPairs>
void multiply_rows(const PanelProduct& product) {
  constexpr int kRows = rows_for(Vectors);
  RowCursor cursor(product);
  const float* ahead = product.ahead.data();
  const std::int64_t count = product.rows.size();
  for (std::int64_t first = 0; first < count;) {
    // The last two tiles share their rows evenly, since a very short one cannot keep the multipliers busy.
    const std::int64_t left = count - first;
    const std::int64_t rows = left <= kRows ? left : left < 2 * kRows ? (left + 1) / 2 : kRows;
    unrolled<kRows>([&](auto r) HWY_ATTR {
      if (rows == r + 1) multiply_tile<r + 1, Vectors, InPairs>(product, cursor, first, ahead);
    });
    first += rows;
  }
}

void multiply(const PanelProduct& product) {
  unrolled<kMostVectors>([&](auto v) HWY_ATTR {
    if (ceil_div<std::int64_t>(product.columns, kLanes) == v + 1)
      (product.in_pairs ? multiply_rows<v + 1, kHasPairs> : multiply_rows<v + 1, false>)(product);
  });
}

void multiply_by_vector(const Matrix& left, Band rows, const float* vector, std::int64_t depth, const Finish& finish,
                        float* out, std::int64_t out_stride) {
  constexpr int kRows = 4;
  const Floats d;
  const Finisher finisher(finish, 0, Partial<Floats>{1});
  for (std::int64_t first = rows.begin; first < rows.end; first += kRows) {
    const auto row_of = [&](int r) { return std::min(first + r, rows.end - 1); };
    Vector sums[kRows];
    unrolled<kRows>([&](auto r) HWY_ATTR { sums[r] = hn::Zero(d); });
    for_each_vector(d, depth, [&](std::size_t i, auto access) HWY_ATTR {
      const Vector weight = access.load(vector + i);
      unrolled<kRows>([&](auto r) HWY_ATTR {
        sums[r] = hn::MulAdd(access.load(left.data + row_of(r) * left.row_stride + i), weight, sums[r]);
      });
    });
    unrolled<kRows>([&](auto r) HWY_ATTR {
      const std::int64_t at = (first + r) * out_stride;
      if (first + r < rows.end) finisher.store(hn::SumOfLanes(d, sums[r]), out + at, at);
    });
  }
}

HWY_FLATTEN void multiply_one_row(const float* row, std::int64_t depth, const float* packed, Band panels,
                                  const Finish& finish, float* out) {
  constexpr int kWidth = kMostVectors * kLanes;
  const Floats d;
  const float* weights = packed + panels.begin * kWidth * depth;
  for (std::int64_t column = panels.begin * kWidth; column < panels.end * kWidth; column += kWidth) {
    Vector sums[kMostVectors];
    unrolled<kMostVectors>([&](auto v) HWY_ATTR { sums[v] = hn::Zero(d); });
    for (std::int64_t at = 0; at < depth; ++at, weights += kWidth) {
      unrolled<kMostVectors>([&](auto v) HWY_ATTR {
        sums[v] = hn::MulAdd(hn::Set(d, row[at]), hn::LoadU(d, weights + v * kLanes), sums[v]);
      });
    }
    unrolled<kMostVectors>([&](auto v) HWY_ATTR {
      const std::int64_t first = column + v * kLanes;
      Finisher(finish, first, Whole<Floats>()).store(sums[v], out + first, first);
    });
  }
}

// NOLINTEND(modernize-avoid-c-arrays)

void pack(const Matrix& from, std::int64_t rows, std::int64_t columns, float* panel) {
  const auto [data, row_stride, column_stride] = from;
  const std::int64_t width = ceil_div<std::int64_t>(columns, kLanes) * kLanes;
  if (column_stride == 1) {
    for (const float* row = data; rows-- > 0; row += row_stride, panel += width) {
      for_each_vector(Floats(), columns, [&](std::size_t i, auto access) HWY_ATTR {
        hn::StoreU(access.load(row + i), Floats(), panel + i);
      });
    }
    return;
  }
  const std::int64_t block_rows = row_stride == 1 ? rows / 4 * 4 : 0;
  const std::int64_t block_columns = columns / 4 * 4;
  for (std::int64_t row = 0; row < block_rows; row += 4) {
    for (std::int64_t column = 0; column < block_columns; column += 4)
      transpose_4_by_4(data + column * column_stride + row, column_stride, panel + row * width + column, width);
  }
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = row < block_rows ? block_columns : 0; column < width; ++column)
      panel[row * width + column] = column < columns ? data[row * row_stride + column * column_stride] : 0;
  }
}

void pack_pairs(const Matrix& from, std::int64_t rows, std::int64_t columns, float* panel) {
  constexpr std::int64_t kRows = 16;
  const hn::RebindToUnsigned<Floats> words;
  const hn::Rebind<hwy::bfloat16_t, Floats> narrow;
  const auto rounded = [&](const float* values) HWY_ATTR {
    return hn::BitCast(words, hn::PromoteTo(Floats(), hn::DemoteTo(narrow, hn::LoadU(Floats(), values))));
  };
  const auto width = rounded_up<std::int64_t>(columns, kLanes);
  std::array<float, (kRows + 1) * kMostVectors * kLanes> plain;
  for (std::int64_t first = 0; first < rows; first += kRows) {
    const std::int64_t count = std::min(kRows, rows - first);
    pack({from.data + first * from.row_stride, from.row_stride, from.column_stride}, count, columns, plain.data());
    std::fill_n(&plain[count * width], width, 0.F);
    for (std::int64_t row = 0; row < count; row += 2) {
      for (const float* even = &plain[row * width]; even < &plain[(row + 1) * width]; even += kLanes, panel += kLanes)
        hn::StoreU(hn::BitCast(Floats(), hn::Or(hn::ShiftRight<16>(rounded(even)), rounded(even + width))), Floats(),
                   panel);
    }
  }
}

/// As with the products, the processor has an instruction that Highway would not use.
HWY_INLINE void round_run(const float* from, std::int64_t count, hwy::bfloat16_t* to) {
#if HWY_TARGET <= HWY_AVX3
  const hn::Repartition<std::uint16_t, Floats> halves;
  const auto rounded = [](Vector low, Vector high) HWY_ATTR {
    hn::Vec<decltype(halves)> both;
    asm("vcvtne2ps2bf16 %1, %2, %0" : "=v"(both.raw) : "v"(low.raw), "v"(high.raw));
    return both;
  };
  auto* out = reinterpret_cast<std::uint16_t*>(to);
  for (; count >= 2 * kLanes; count -= 2 * kLanes, from += 2 * kLanes, out += 2 * kLanes)
    hn::StoreU(rounded(hn::LoadU(Floats(), from), hn::LoadU(Floats(), from + kLanes)), halves, out);
  if (count == 0) return;
  const Vector high = count > kLanes ? hn::LoadN(Floats(), from + kLanes, count - kLanes) : hn::Zero(Floats());
  hn::StoreN(rounded(hn::LoadN(Floats(), from, count), high), halves, out, count);
#else
  round_to_bfloat16(from, count, to);
#endif
}

void round_rows(const PanelProduct& product, std::int64_t pairs, float* out) {
  RowCursor cursor(product);
  for (std::int64_t i = 0; i < product.rows.size(); ++i, out += pairs) {
    out[pairs - 1] = 0;
    const float* row = cursor.next();
    auto* next = reinterpret_cast<hwy::bfloat16_t*>(out);
    for (const Run& run : product.runs) round_run(row + run.offset, run.length, std::exchange(next, next + run.length));
  }
}

PanelRoutines make_panel_routines() {
  return {kLanes,     kMostVectors, rows_for(kMostVectors), multiply, multiply_by_vector, multiply_one_row, pack,
          pack_pairs, round_rows};
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {

HWY_EXPORT(make_panel_routines);

const PanelRoutines& panel_routines() {
  static const PanelRoutines routines = HWY_DYNAMIC_DISPATCH(make_panel_routines)();
  return routines;
}

}  // namespace tfcpp::kernels
#endif
