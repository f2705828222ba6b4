// Each kind of summary, as the tensor that its TensorBoard plugin reads.
#include "tfcpp/summary/summary.h"

#include <cmath>

#include "core/proto_convert.h"
#include "core/text_format.h"
#include "core/thread_state.h"
#include "core/utf8.h"
#include "graph/export.h"
#include "summary/recording.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/ops/io.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::summary {
namespace {

/// What one kind of summary takes, and what it makes of that.
struct Kind {
  const char* plugin;
  const char* expected;
  bool (*takes)(DType);
  Shape shape;
  std::function<Tensor(const Tensor&)> convert;
  std::string plugin_content{};

  void check(const Tensor& data) const {
    if (!takes(data.dtype()) || !data.shape().is_compatible_with(shape))
      throw InvalidArgumentError("expected ", expected, ", got ", data.spec());
  }
};

bool is_real(DType dtype) { return is_floating(dtype) || is_integer(dtype) || dtype == bool_; }

Tensor write(const Kind& kind, const std::string& name, const Tensor& data, const LazyScalar& step,
             const std::string& description) {
  // A mistake shows even while nothing is recorded.
  detail::explaining("Cannot write summary", name, [&] {
    require_utf8(name + description, "its name and description");
    kind.check(data);
  });
  const std::string scope = executing_eagerly() ? "" : get_default_graph().get_name_scope();
  const std::string tag = scope.empty() ? name : scope + '/' + name;
  return record(tag, data, step, [kind, tag, description](const Tensor& known, proto::Event& event) {
    kind.check(known);
    proto::Summary::Value& value = *event.mutable_summary()->add_value();
    value.set_tag(tag);
    *value.mutable_tensor() = to_proto(kind.convert(known));
    value.mutable_metadata()->set_summary_description(description);
    value.mutable_metadata()->mutable_plugin_data()->set_plugin_name(kind.plugin);
    value.mutable_metadata()->mutable_plugin_data()->set_content(kind.plugin_content);
  });
}

/// A row for each bucket: its left edge, its right edge and its count.
Tensor count_into_buckets(const Tensor& data, int buckets) {
  std::vector<double> values = cast(data, float64).to_vector<double>();
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  Tensor table = Tensor::uninitialized(float64, {buckets, 3});
  const std::span<double> cells = table.mutable_values<double>();
  std::ranges::fill(cells, 0);
  if (values.empty() || buckets == 0) return table;

  const auto [least, greatest] = std::ranges::minmax(values);
  const double width = (greatest - least) / buckets;
  for (std::int64_t i = 0; i < buckets; ++i) {
    cells[3 * i] = i > 0 ? cells[3 * i - 2] : least;
    cells[3 * i + 1] = i + 1 < buckets ? least + width * static_cast<double>(i + 1) : greatest;
  }
  for (const double value : values) {
    const double position = (value - least) / width;  // NaN if all are equal, which go in the last bucket.
    ++cells[3 * (position < buckets ? static_cast<std::int64_t>(position) : buckets - 1) + 2];
  }
  return table;
}

int require_count(int count, const char* option) {
  if (count < 0) throw InvalidArgumentError("Expected a summary's ", option, " to be 0 or more, got ", count);
  return count;
}

Tensor as_bytes(const Tensor& image) {
  if (image.dtype() != uint8 && !is_floating(image.dtype()))
    throw InvalidArgumentError("expected uint8 or floats, got ", image.dtype());
  return tfcpp::image::convert_image_dtype(image, uint8, {.saturate = true});
}

/// The width, the height, and then a PNG file for each image.
Tensor encode_images(const Tensor& batch, std::int64_t most) {
  const Shape& shape = batch.shape();
  if (shape[1] == 0 || shape[2] == 0 || shape[3] < 1 || shape[3] > 4)
    throw InvalidArgumentError("expected images that have pixels, of 1 to 4 channels, got shape ", shape);
  std::vector parts{std::to_string(shape[2]), std::to_string(shape[1])};
  for (std::int64_t i = 0; i < std::min(most, shape[0]); ++i)
    parts.push_back(io::encode_png(as_bytes(batch[i])).item<std::string>());
  return Tensor::copy_of(parts);
}

/// A row for each clip: a WAV file, and an empty label.
Tensor encode_clips(const Tensor& batch, int sample_rate, std::int64_t most) {
  const std::int64_t count = std::min(most, batch.shape()[0]);
  std::vector<std::string> cells(2 * count);
  for (std::int64_t i = 0; i < count; ++i)
    cells[2 * i] = tfcpp::audio::encode_wav(cast(batch[i], float32), sample_rate).item<std::string>();
  return Tensor::copy_of(cells, Shape{count, 2});
}

}  // namespace

Tensor scalar(const std::string& name, const Operand& data, const SummaryOptions& options) {
  const Kind kind{"scalars", "a real scalar", is_real, {}, [](const Tensor& x) { return cast(x, float32); }};
  return write(kind, name, data.to_tensor(), options.step, options.description);
}

Tensor text(const std::string& name, const Tensor& data, const SummaryOptions& options) {
  const Kind kind{"text", "strings", [](DType dtype) { return dtype == string; }, Shape::unknown(), std::identity()};
  return write(kind, name, data, options.step, options.description);
}

Tensor text(const std::string& name, const std::string& data, const SummaryOptions& options) {
  return text(name, Literal(data).to_tensor(), options);
}

Tensor histogram(const std::string& name, const Operand& data, const HistogramOptions& options) {
  const int buckets = require_count(options.buckets, "buckets");
  const Kind kind{"histograms", "real numbers", is_real, Shape::unknown(),
                  [buckets](const Tensor& x) { return count_into_buckets(x, buckets); }};
  return write(kind, name, data.to_tensor(), options.step, options.description);
}

Tensor image(const std::string& name, const Tensor& data, const MediaOptions& options) {
  const int most = require_count(options.max_outputs, "max_outputs");
  const Kind kind{"images",
                  "numbers of shape [batch, height, width, channels]",
                  is_real,
                  {-1, -1, -1, -1},
                  [most](const Tensor& x) { return encode_images(x, most); }};
  return write(kind, name, data, options.step, options.description);
}

Tensor audio(const std::string& name, const Tensor& data, int sample_rate, const MediaOptions& options) {
  constexpr const char* kEncodedAsWav = "\x10\x0b";  // An AudioPluginData message.
  const int most = require_count(options.max_outputs, "max_outputs");
  const Kind kind{"audio",
                  "floats of shape [batch, frames, channels]",
                  is_floating,
                  {-1, -1, -1},
                  [=](const Tensor& x) { return encode_clips(x, sample_rate, most); },
                  kEncodedAsWav};
  return write(kind, name, data, options.step, options.description);
}

Tensor graph(const GraphDef& graph_data) {
  const Scope eager = eager_scope();
  return record("graph", constant(0), 0,
                [&](const Tensor&, proto::Event& event) { event.set_graph_def(graph_data.to_bytes()); });
}

Tensor graph(const Graph& graph_data) { return graph(graph_data.as_graph_def({.add_shapes = true})); }

Tensor graph(const ConcreteFunction& graph_data) {
  proto::GraphDef message;
  message.mutable_versions()->set_producer(graph::kProducerVersion);
  const auto add = [&](const graph::Node& node) {
    graph::write_node(graph::describe_node(node), *message.add_node(), *message.mutable_library());
  };
  for (const graph::Output* parameter : graph_data.graph().parameters()) add(*parameter->node);
  for (const graph::Node* node : graph_data.graph().body()) add(*node);
  return graph(GraphDef(std::move(message)));
}

Tensor experimental::write_raw_pb(const Tensor& tensor, const StepOptions& options) {
  return record("write_raw_pb", tensor, options.step, [](const Tensor& known, proto::Event& event) {
    for (const std::string& bytes : known.values<std::string>()) {
      proto::Summary part;
      parse_bytes(bytes, part, "summary");
      event.mutable_summary()->MergeFrom(part);
    }
  });
}

}  // namespace tfcpp::summary
