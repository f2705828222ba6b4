#include "tfcpp/ops/strings.h"

#include "support/cases.h"

namespace cases {
namespace {

INPUT(points);

}  // namespace

const std::vector<Case> table{
    CASE("tf.strings.lower(strings)", tf::strings::lower(strings)),
    CASE("tf.strings.upper(strings, 'utf-8')", tf::strings::upper(strings, {"utf-8"})),
    CASE("tf.strings.strip([' a ', 'b'])", tf::strings::strip({" a ", "b"})),
    CASE("tf.strings.length('abc')", tf::strings::length("abc")),
    CASE("tf.strings.length(strings, 'UTF8_CHAR')", tf::strings::length(strings, {"UTF8_CHAR"})),
    CASE("tf.strings.length(strings, 'WORD')", tf::strings::length(strings, {"WORD"})).refused(),
    CASE("tf.strings.substr(strings[1], -2, int_scalar, 'UTF8_CHAR')",
         tf::strings::substr(strings[1], -2, int_scalar, {"UTF8_CHAR"})),
    CASE("tf.strings.substr(string_scalar, [0, 4], [2, 9])", tf::strings::substr(string_scalar, {0, 4}, {2, 9})),
    CASE("tf.strings.substr(strings, 5, 1)", tf::strings::substr(strings, 5, 1)).refused(),
    CASE(R"(tf.strings.regex_replace(strings, '([lo])', r'<\1>'))",
         tf::strings::regex_replace(strings, "([lo])", R"(<\1>)")),
    CASE("tf.strings.regex_replace(strings, 'l', string_scalar, False)",
         tf::strings::regex_replace(strings, "l", string_scalar, {false})),
    CASE("tf.strings.regex_replace(strings, '(', '')", tf::strings::regex_replace(strings, "(", "")).refused(),
    CASE("tf.strings.regex_full_match(strings, 'H.*|[0-9]+')", tf::strings::regex_full_match(strings, "H.*|[0-9]+")),
    CASE("tf.strings.join([strings, 'x', string_scalar], '-')",
         tf::strings::join({strings, "x", string_scalar}, {"-"})),
    CASE("tf.strings.join(['a', 'b'])", tf::strings::join({"a", "b"})),
    CASE("tf.strings.reduce_join(strings)", tf::strings::reduce_join(strings)),
    CASE("tf.strings.reduce_join(strings, -2, True, '+')", tf::strings::reduce_join(strings, {-2, true, "+"})),
    CASE("tf.strings.reduce_join(tf.strings.split(strings), -1, separator='_').to_tensor()",
         tf::strings::reduce_join(tf::strings::split(strings), {.axis = -1, .separator = "_"}).to_tensor()),
    CASE("tf.strings.reduce_join(tf.strings.split(strings[0]), 1, True)",
         tf::strings::reduce_join(tf::strings::split(strings[0]), {1, true})),
    CASE("tf.strings.reduce_join(tf.strings.split(strings), separator='_')",
         tf::strings::reduce_join(tf::strings::split(strings), {.separator = "_"})),
    CASE("tf.strings.format('{} and {}', [ints, scalar], summarize=1)",
         tf::strings::format("{} and {}", {ints, scalar}, {.summarize = 1})),
    CASE("tf.strings.format('{} {}', [ints])", tf::strings::format("{} {}", {ints})).refused(),
    CASE("tf.strings.as_string(vec, 2, width=7, fill='0')",
         tf::strings::as_string(vec, {.precision = 2, .width = 7, .fill = "0"})),
    CASE("tf.strings.to_number(['1.5', '-2e3'])", tf::strings::to_number({"1.5", "-2e3"})),
    CASE("tf.strings.to_number(strings[1, 0], tf.int64)", tf::strings::to_number(strings(1, 0), {tf::int64})),
    CASE("tf.strings.to_number(strings)", tf::strings::to_number(strings)).refused(),
    CASE("tf.strings.to_hash_bucket(strings, 99)", tf::strings::to_hash_bucket(strings, 99)),
    CASE("tf.strings.to_hash_bucket_fast(strings, 99)", tf::strings::to_hash_bucket_fast(strings, 99)),
    CASE("tf.strings.to_hash_bucket_strong(strings, 99, [1, 2])",
         tf::strings::to_hash_bucket_strong(strings, 99, {1, 2})),

    CASE("tf.strings.split(string_scalar)", tf::strings::split(string_scalar)),
    CASE("tf.strings.split('a/b/c.png', '/')[-2] + '!'",
         tf::strings::join({tf::strings::split("a/b/c.png", {"/"})[-2], "!"})),
    CASE("tf.strings.split(strings[0], ',', 2)", tf::strings::split(strings[0], {",", 2})),
    CASE("tf.strings.split(strings)", tf::strings::split(strings)),
    CASE("tf.strings.split(strings[0, :0])", tf::strings::split(strings(0, tf::slice(0, 0)))),
    CASE("tf.strings.split(tf.strings.split(strings[0]), 'o')",
         tf::strings::split(tf::strings::split(strings[0]), {"o"})),
    CASE("tf.strings.bytes_split(['ab', '', 'c'])", tf::strings::bytes_split({"ab", "", "c"})),
    CASE("tf.strings.ngrams(strings, 2)", tf::strings::ngrams(strings, 2)),
    CASE("tf.strings.ngrams(strings[1], [1, 3], '|', ('<', '>'))",
         tf::strings::ngrams(strings[1], {1, 3}, {"|", {"<", ">"}})),
    CASE("tf.strings.ngrams(tf.strings.split(strings), 3, pad_values='_', padding_width=1)",
         tf::strings::ngrams(tf::strings::split(strings), 3, {.pad_values = {"_"}, .padding_width = 1})),
    CASE("tf.strings.ngrams(strings, 0)", tf::strings::ngrams(strings, 0)).refused(),

    CASE("tf.strings.unicode_decode(strings, 'UTF-8')", tf::strings::unicode_decode(strings, "UTF-8")),
    CASE(R"(tf.strings.unicode_decode(b'a\xff\x01', 'UTF-8', 'replace', 63, True))",
         tf::strings::unicode_decode("a\xff\x01", "UTF-8", {"replace", 63, true})),
    CASE(R"(tf.strings.unicode_decode(b'a\xff', 'UTF-8', 'strict'))",
         tf::strings::unicode_decode("a\xff", "UTF-8", {"strict"}))
        .refused(),
    CASE("tf.strings.unicode_decode_with_offsets(strings[1], 'UTF-8')",
         tf::strings::unicode_decode_with_offsets(strings[1], "UTF-8")),
    CASE("tf.strings.unicode_encode(points, 'UTF-8')", tf::strings::unicode_encode(points, "UTF-8")),
    CASE("tf.strings.unicode_encode(points[0], 'UTF-16-BE')", tf::strings::unicode_encode(points[0], "UTF-16-BE")),
    CASE("tf.strings.unicode_encode(tf.strings.unicode_decode(strings, 'UTF-8'), 'UTF-8')",
         tf::strings::unicode_encode(tf::strings::unicode_decode(strings, "UTF-8"), "UTF-8")),
    CASE("tf.strings.unicode_split(strings[1], 'UTF-8')", tf::strings::unicode_split(strings[1], "UTF-8")),
    CASE("tf.strings.unicode_transcode(strings, 'UTF-8', 'UTF-32-BE')",
         tf::strings::unicode_transcode(strings, "UTF-8", "UTF-32-BE")),
    CASE("tf.strings.unicode_script(points)", tf::strings::unicode_script(points)),
};

}  // namespace cases
