#include "tfcpp/data/data.h"

#include <fstream>

#include "support/cases.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/ragged_tensor.h"

namespace cases {
namespace {

using tf::Tensor;
using tf::data::AUTOTUNE;
using tf::data::Dataset;
using tf::io::FixedLenFeature;
using tf::io::FixedLenSequenceFeature;
using tf::io::VarLenFeature;
using Named = std::map<std::string, Tensor>;
using In = const Tensor&;

INPUT(examples);
INPUT(sequences);

template <class D>
Results described(const D& dataset) {
  return std::tuple(tf::v1::data::get_output_shapes(dataset), dataset.cardinality(), dataset);
}

template <class D>
Results twice(const D& dataset) {
  return std::tuple(dataset, dataset);
}

tf::data::DatasetOf<> rising() {
  return Dataset::range(1, 8).map([](In n) { return tf::range(n); });
}

std::string file(const std::string& name, const std::string& text) {
  std::ofstream(name) << text;
  return name;
}

std::string csv_table() {
  std::string text = "id,x,text,big\n";
  for (int i = 0; i < 300; ++i)
    text += tf::detail::concat(i, ',', i / 4.0, R"(,"a "")", i, R"("", b",)", i % 3 != 0 ? "" : "5000000000", '\n');
  return file("table.csv", text);
}

auto parts(const tf::io::ParsedFeatures& features) { return std::tuple(features.dense, features.sparse); }

const auto repeated = [](In n) { return Dataset::from_tensors(n).repeat(n); };
const auto length = [](In x) { return tf::size(x); };

}  // namespace

#define DATASET(python, ...) CASE("described(" python ")", described(__VA_ARGS__)).eager_only()
#define PASSES(python, ...) CASE("twice(" python ")", twice(__VA_ARGS__)).eager_only()

// clang-format off
const std::vector<Case> table{
    CASE("AUTOTUNE, tf.data.INFINITE_CARDINALITY, tf.data.UNKNOWN_CARDINALITY", std::tuple(tf::data::AUTOTUNE, tf::data::INFINITE_CARDINALITY, tf::data::UNKNOWN_CARDINALITY)).eager_only(),
    CASE("len(Dataset.range(7).batch(2))", tf::data::Dataset::range(7).batch(2).len()).eager_only(),
    CASE("len(Dataset.range(7).repeat())", Dataset::range(7).repeat().len()).refused(),
    CASE("Dataset.range(7).repeat().cardinality()", Dataset::range(7).repeat().cardinality()),
    CASE("tf.compat.v1.data.get_output_types(Dataset.from_tensors((mat, ids)))", tf::v1::data::get_output_types(Dataset::from_tensors(mat, ids))).eager_only(),
    CASE("Dataset.from_tensors({'a': (ids, mat)}).element_spec['a'][1].shape", Dataset::from_tensors(std::map{std::pair(std::string("a"), std::tuple(ids, mat))}).element_spec()["a"][1].shape).eager_only(),

    DATASET("Dataset.from_tensors(strings)", Dataset::from_tensors(strings)),
    DATASET("Dataset.from_tensor_slices((floats, (bools, strings)))", Dataset::from_tensor_slices(floats, std::pair(bools, strings))),
    DATASET("Dataset.from_tensor_slices({'b': halves, 'a': complexes})", Dataset::from_tensor_slices(Named{{"b", halves}, {"a", complexes}})),
    DATASET("Dataset.from_tensor_slices(empty)", Dataset::from_tensor_slices(empty)),
    DATASET("Dataset.from_tensor_slices(scalar)", Dataset::from_tensor_slices(scalar)).refused(),
    DATASET("Dataset.from_tensor_slices((mat, vec))", Dataset::from_tensor_slices(mat, vec)).refused(),
    DATASET("Dataset.range(9, -2, -3, output_type=tf.float32)", Dataset::range(9, -2, -3, {.output_type = tf::float32})),
    DATASET("Dataset.range(0, 3, 0)", Dataset::range(0, 3, 0)).refused(),
    DATASET("Dataset.counter(5, -2).take(4)", Dataset::counter(5, -2).take(4)),
    CASE("Dataset.counter(5, 3).cardinality()", Dataset::counter(5, 3).cardinality()),
    PASSES("Dataset.random(seed=4).take(3)", Dataset::random({.seed = 4}).take(3)),
    PASSES("Dataset.random(4, True).take(3)", Dataset::random({.seed = 4, .rerandomize_each_iteration = true}).take(3)),
    DATASET("Dataset.from_generator(lambda: ((n, [1.0] * n) for n in range(3)), output_signature=(tf.TensorSpec([], tf.int32), tf.TensorSpec([None])))",
            Dataset::from_generator([n = -1]() mutable { return ++n < 3 ? std::optional(std::pair(tf::constant(n), tf::ones({n}))) : std::nullopt; }, {tf::TensorSpec{{}, tf::int32}, tf::TensorSpec{{-1}}})),
    DATASET("Dataset.zip(Dataset.range(9), Dataset.from_tensor_slices((ids, ids)))", Dataset::zip(Dataset::range(9), Dataset::from_tensor_slices(ids, ids))),
    DATASET("Dataset.zip({'b': Dataset.range(2), 'a': Dataset.range(4, 9)})", Dataset::zip(std::map<std::string, tf::data::DatasetOf<>>{{"b", Dataset::range(2)}, {"a", Dataset::range(4, 9)}})),
    DATASET("Dataset.sample_from_datasets([Dataset.range(9), Dataset.range(20, 29)], seed=1)", Dataset::sample_from_datasets(std::vector{Dataset::range(9), Dataset::range(20, 29)}, {.seed = 1})),
    DATASET("Dataset.sample_from_datasets([Dataset.range(9), Dataset.range(1), Dataset.range(20, 29)], [0.8, 0, 0.2], 1, True)",
            Dataset::sample_from_datasets(std::vector{Dataset::range(9), Dataset::range(1), Dataset::range(20, 29)}, {{0.8, 0, 0.2}, 1, true})),
    DATASET("Dataset.choose_from_datasets([Dataset.range(2), Dataset.range(5, 9)], Dataset.range(2).repeat())", Dataset::choose_from_datasets(std::vector{Dataset::range(2), Dataset::range(5, 9)}, Dataset::range(2).repeat())),

    DATASET("Dataset.range(9).skip(2).take(5).repeat(2).shard(3, 1).prefetch(AUTOTUNE)", Dataset::range(9).skip(2).take(5).repeat(2).shard(3, 1).prefetch(AUTOTUNE)),
    DATASET("Dataset.range(9).shard(3, 3)", Dataset::range(9).shard(3, 3)).refused(),
    DATASET("Dataset.from_tensor_slices(mat).concatenate(Dataset.from_tensor_slices(mat2))", Dataset::from_tensor_slices(mat).concatenate(Dataset::from_tensor_slices(mat2))),
    DATASET("Dataset.from_tensors(mat).concatenate(Dataset.range(2))", Dataset::from_tensors(mat).concatenate(Dataset::range(2))).refused(),
    DATASET("Dataset.from_tensor_slices(ids).unique().enumerate(4)", Dataset::from_tensor_slices(ids).unique().enumerate(4)),
    DATASET("Dataset.from_tensor_slices(ids).enumerate()", Dataset::from_tensor_slices(ids).enumerate()),
    DATASET("Dataset.range(4).unique().apply(tf.data.experimental.assert_cardinality(4))", Dataset::range(4).unique().apply([](const auto& d) { return d.assert_cardinality(4); })),

    PASSES("Dataset.range(20).shuffle(7, seed=3)", Dataset::range(20).shuffle(7, {.seed = 3})),
    PASSES("Dataset.range(20).shuffle(30)", Dataset::range(20).shuffle(30)),
    PASSES("Dataset.range(20).shuffle(7, 0, False)", Dataset::range(20).shuffle(7, {.seed = 0, .reshuffle_each_iteration = false})),
    PASSES("Dataset.range(10).shuffle(4, seed=3).repeat(3).batch(4)", Dataset::range(10).shuffle(4, {.seed = 3}).repeat(3).batch(4)),
    PASSES("Dataset.range(5).shuffle(5).repeat().take(12)", Dataset::range(5).shuffle(5).repeat().take(12)),
    PASSES("Dataset.range(5).shuffle(5).repeat(1).batch(5).repeat(2)", Dataset::range(5).shuffle(5).repeat(1).batch(5).repeat(2)),
    PASSES("Dataset.range(10).repeat(2).shuffle(15).shuffle(3)", Dataset::range(10).repeat(2).shuffle(15).shuffle(3)),
    PASSES("Dataset.range(10).shuffle(10).cache()", Dataset::range(10).shuffle(10).cache()),
    PASSES("Dataset.range(10).shuffle(10).cache('cached')", Dataset::range(10).shuffle(10).cache("cached")),

    DATASET("Dataset.from_tensor_slices((mat, ids[:3])).batch(2)", Dataset::from_tensor_slices(mat, ids[tf::slice(0, 3)]).batch(2)),
    DATASET("Dataset.range(7).batch(3, True, 2)", Dataset::range(7).batch(3, {.drop_remainder = true, .num_parallel_calls = 2})),
    DATASET("Dataset.range(7).batch(0)", Dataset::range(7).batch(0)).refused(),
    DATASET("rising().batch(2)", rising().batch(2)).refused(),
    DATASET("Dataset.from_tensors(floats).unbatch().unbatch()", Dataset::from_tensors(floats).unbatch().unbatch()),
    DATASET("rising().padded_batch(3)", rising().padded_batch(3)),
    DATASET("rising().padded_batch(3, [9], np.int64(-1), True)", rising().padded_batch(3, {.padded_shapes = {{9}}, .padding_values = {-1}, .drop_remainder = true})),
    DATASET("rising().map(lambda x: (x, tf.fill(tf.shape(x), 'a'))).padded_batch(4)", rising().map([](In x) { return std::tuple(x, tf::fill(tf::shape(x), tf::constant("a"))); }).padded_batch(4)),
    DATASET("rising().padded_batch(3, [2])", rising().padded_batch(3, {.padded_shapes = {{2}}})).refused(),
    DATASET("rising().enumerate().ragged_batch(3)", rising().enumerate().ragged_batch(3)),
    DATASET("rising().ragged_batch(2).map(lambda r: r * 2)", rising().ragged_batch(2).map([](const tf::RaggedTensor& r) { return r * 2; })),
    DATASET("Dataset.from_tensor_slices(rising().ragged_batch(9).get_single_element()).batch(4).unbatch()", Dataset::from_tensor_slices(rising().ragged_batch(9).get_single_element()).batch(4).unbatch()),
    DATASET("rising().bucket_by_sequence_length(tf.size, [3, 6], [2, 2, 1])", rising().bucket_by_sequence_length(length, {3, 6}, {2, 2, 1})),
    DATASET("rising().bucket_by_sequence_length(tf.size, [4, 9], [2, 3, 1], padding_values=np.int64(7), pad_to_bucket_boundary=True, drop_remainder=True)",
            rising().bucket_by_sequence_length(length, {4, 9}, {2, 3, 1}, {.padding_values = {7}, .pad_to_bucket_boundary = true, .drop_remainder = true})),
    DATASET("rising().bucket_by_sequence_length(tf.size, [4], [2, 3], pad_to_bucket_boundary=True)", rising().bucket_by_sequence_length(length, {4}, {2, 3}, {.pad_to_bucket_boundary = true})).refused(),
    DATASET("Dataset.range(7).bucket_by_sequence_length(lambda n: tf.cast(n, tf.int32), [3], [2, 3], no_padding=True)", Dataset::range(7).bucket_by_sequence_length([](In n) { return n; }, {3}, {2, 3}, {.no_padding = true})),

    DATASET("Dataset.from_tensor_slices((floats, ints)).map(lambda x, n: {'sum': tf.reduce_sum(x), 'n': n * 2})",
            Dataset::from_tensor_slices(floats, ints).map([](In x, In n) { return Named{{"sum", tf::reduce_sum(x)}, {"n", n * 2}}; })),
    DATASET("Dataset.range(50).map(lambda n: (n, vec), AUTOTUNE).batch(50)", Dataset::range(50).map([](In n) { return std::tuple(n, vec); }, {.num_parallel_calls = AUTOTUNE}).batch(50)),
    DATASET("Dataset.range(-2, 3).map(lambda n: 6 // n).ignore_errors()", Dataset::range(-2, 3).map([](In n) { return tf::floordiv(6, n); }).ignore_errors()),
    DATASET("Dataset.range(9).filter(lambda n: n % 2 == 0).take_while(lambda n: n < 7)", Dataset::range(9).filter([](In n) { return n % 2 == 0; }).take_while([](In n) { return n < 7; })),
    DATASET("Dataset.range(9).filter(lambda n: n)", Dataset::range(9).filter([](In n) { return n; })).refused(),
    DATASET("Dataset.range(4).flat_map(lambda n: Dataset.range(n).map(lambda i: 10 * n + i))", Dataset::range(4).flat_map([](In n) { return Dataset::range(n).map([&](In i) { return 10 * n + i; }); })),
    DATASET("Dataset.range(6).interleave(lambda n: Dataset.from_tensors(n).repeat(n), 3, 2)", Dataset::range(6).interleave(repeated, {.cycle_length = 3, .block_length = 2})),
    DATASET("Dataset.range(6).interleave(lambda n: Dataset.from_tensors(n).repeat(n), 2, 1, 2)", Dataset::range(6).interleave(repeated, {.cycle_length = 2, .num_parallel_calls = 2})),
    DATASET("Dataset.range(7).window(3)", Dataset::range(7).window(3)),
    DATASET("Dataset.from_tensor_slices({'a': ids, 'b': -ids}).window(2, 1, 2, True)", Dataset::from_tensor_slices(Named{{"a", ids}, {"b", -ids}}).window(2, {.shift = 1, .stride = 2, .drop_remainder = true})),
    DATASET("Dataset.range(6).window(3, 1).flat_map(lambda w: w.batch(3, True))", Dataset::range(6).window(3, {.shift = 1}).flat_map([](const auto& w) { return w.batch(3, {.drop_remainder = true}); })),
    DATASET("Dataset.range(6).window(2).map(lambda w: w.reduce(np.int64(0), tf.add))", Dataset::range(6).window(2).map([](const auto& w) { return w.reduce(tf::constant(0L), std::plus()); })),
    DATASET("Dataset.range(9).group_by_window(lambda n: n % 3, lambda key, w: w.batch(2), 2)", Dataset::range(9).group_by_window([](In n) { return n % 3; }, [](In, const auto& w) { return w.batch(2); }, 2)),
    DATASET("Dataset.range(4).scan(tf.zeros([0], tf.int64), lambda s, n: (tf.concat([s, [n]], 0), (s, n)))",
            Dataset::range(4).scan(tf::zeros({0}, {.dtype = tf::int64}), [](In s, In n) { return std::pair(tf::concat({s, n[tf::newaxis]}, 0), std::tuple(s, n)); })),
    CASE("Dataset.from_tensor_slices(mat).map(lambda x: x * scalar).reduce(vec, tf.add)", Dataset::from_tensor_slices(mat).map([](In x) { return x * scalar; }).reduce(vec, std::plus())),
    CASE("Dataset.from_tensor_slices(ids).batch(9).get_single_element()", Dataset::from_tensor_slices(ids).batch(9).get_single_element()),
    CASE("Dataset.from_tensor_slices(ids).get_single_element()", Dataset::from_tensor_slices(ids).get_single_element()).refused(),
    CASE("iter(Dataset.from_tensor_slices(mat).skip(1)).get_next()", Dataset::from_tensor_slices(mat).skip(1).iter().get_next()),

    DATASET("tf.data.TextLineDataset([file('a.txt', '1\\r\\n\\n3'), file('b.txt', 'é\\n')])", tf::data::TextLineDataset({file("a.txt", "1\r\n\n3"), file("b.txt", "é\n")})),
    DATASET("tf.data.TextLineDataset(Dataset.list_files('?.txt', False), num_parallel_reads=2)", tf::data::TextLineDataset(Dataset::list_files("?.txt", {.shuffle = false}), {.num_parallel_reads = 2})),
    PASSES("Dataset.list_files([file(f'./{c}.x', '') for c in 'abcd'], seed=2)", Dataset::list_files({file("./a.x", ""), file("./b.x", ""), file("./c.x", ""), file("./d.x", "")}, {.seed = 2})),
    CASE("Dataset.list_files('*.none').cardinality()", Dataset::list_files("*.none").cardinality()).refused(),
    DATASET("tf.data.FixedLengthRecordDataset(file('c.bin', 'haabbccff'), 2, 1, 2)", tf::data::FixedLengthRecordDataset(file("c.bin", "haabbccff"), 2, {.header_bytes = 1, .footer_bytes = 2})),
    DATASET("tf.data.experimental.CsvDataset(table(), [tf.int32, tf.float64, '', tf.constant(-1, tf.int64)], header=True).batch(200)", tf::data::experimental::CsvDataset(csv_table(), {tf::int32, tf::float64, "", -1L}, {.header = true}).batch(200)),
    DATASET("tf.data.experimental.CsvDataset(file('d.csv', '1|NA|\"\\n||\\n3|4|x'), [0.5, '?'], None, None, False, '|', False, 'NA', exclude_cols=[0])",
            tf::data::CsvDataset(file("d.csv", "1|NA|\"\n||\n3|4|x"), {0.5, "?"}, {.field_delim = '|', .use_quote_delim = false, .na_value = "NA", .exclude_cols = {0}})),
    DATASET("tf.data.experimental.CsvDataset(file('e.csv', '1,\"a\\nb\",2, c\\n'), ['', ''], select_cols=[1, 3])", tf::data::CsvDataset(file("e.csv", "1,\"a\nb\",2, c\n"), {"", ""}, {.select_cols = {1, 3}})),
    DATASET("tf.data.experimental.make_csv_dataset(table(), 70, label_name='id', num_epochs=2, shuffle_buffer_size=50, shuffle_seed=1).map(lambda x, y: (dict(x), y))",
            tf::data::experimental::make_csv_dataset(csv_table(), 70, "id", {.num_epochs = 2, .shuffle_buffer_size = 50, .shuffle_seed = 1})),
    DATASET("tf.data.experimental.make_csv_dataset(table(), 200, list('abcd'), select_columns=['d', 'a'], shuffle=False).map(dict).take(2)",
            tf::data::make_csv_dataset(csv_table(), 200, {.column_names = {"a", "b", "c", "d"}, .select_columns = {"d", "a"}, .shuffle = false}).take(2)),

    CASE("split(tf.io.parse_example(examples, {'id': tf.io.FixedLenFeature([], tf.int64), 'point': tf.io.FixedLenFeature([2, 1], tf.float32, [7, 8]), 'word': tf.io.VarLenFeature(tf.string), 'tokens': tf.io.FixedLenSequenceFeature([2], tf.int64, True, -1)}))",
         parts(tf::io::parse_example(examples, {{"id", tf::io::FixedLenFeature{{}, tf::int64}}, {"point", FixedLenFeature{{2, 1}, tf::float32, {{7, 8}}}}, {"word", tf::io::VarLenFeature{tf::string}}, {"tokens", tf::io::FixedLenSequenceFeature{{2}, tf::int64, true, -1}}}))),
    CASE("tf.io.parse_example(examples, {'point': tf.io.FixedLenFeature([2], tf.float32)})", tf::io::parse_example(examples, {{"point", FixedLenFeature{{2}}}}).dense).refused(),
    CASE("tf.io.parse_example(examples, {'id': tf.io.FixedLenFeature([], tf.int32)})", tf::io::parse_example(examples, {{"id", FixedLenFeature{{}, tf::int32}}}).dense).refused(),
    CASE("tf.io.parse_single_example(examples[1], {'id': tf.io.FixedLenFeature([], tf.int64)})", tf::io::parse_single_example(examples[1], {{"id", FixedLenFeature{{}, tf::int64}}})["id"]),
    DATASET("Dataset.from_tensor_slices(examples).map(lambda e: tf.io.parse_single_example(e, {'id': tf.io.FixedLenFeature([], tf.int64), 'tokens': tf.io.VarLenFeature(tf.int64)})).batch(3).unbatch().batch(2)",
            Dataset::from_tensor_slices(examples).map([](In e) { return tf::io::parse_single_example(e, {{"id", FixedLenFeature{{}, tf::int64}}, {"tokens", VarLenFeature{tf::int64}}}); }).batch(3).unbatch().batch(2).map(parts)),
    CASE("tf.io.parse_sequence_example(sequences, {'id': tf.io.FixedLenFeature([], tf.int64)}, {'steps': tf.io.FixedLenSequenceFeature([2], tf.int64), 'none': tf.io.FixedLenSequenceFeature([], tf.string, True)})", [] {
           const auto [context, lists, lengths] = tf::io::parse_sequence_example(sequences, {{"id", FixedLenFeature{{}, tf::int64}}}, {{"steps", FixedLenSequenceFeature{{2}, tf::int64}}, {"none", FixedLenSequenceFeature{{}, tf::string, true}}});
           return std::tuple(context.dense, lists.dense, lengths);
         }()),
    CASE("tf.io.parse_single_sequence_example(sequences[0], None, {'steps': tf.io.VarLenFeature(tf.int64)})", std::get<1>(tf::io::parse_single_sequence_example(sequences[0], {}, {{"steps", VarLenFeature{tf::int64}}})).sparse),
    CASE("examples[1]", tf::train::Example{{{"id", tf::train::Int64List{-(1L << 40)}}, {"point", tf::train::FloatList{2, -1}}, {"word", tf::train::BytesList{"two"}}}}.SerializeToString()).eager_only(),
    CASE("sequences[0]", tf::train::SequenceExample::FromString(sequences[0].item<std::string>()).SerializeToString()).eager_only(),
};
// clang-format on

}  // namespace cases
