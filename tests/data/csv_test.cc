#include "tfcpp/data/csv.h"

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/core/file.h"

namespace {

using tf::data::MakeCsvOptions;

class Csv : public ::testing::Test {
 protected:
  std::string file(const std::string& text, const std::string& name = "table.csv") const {
    tf::detail::replace_file(folder_ / name, text);
    return folder_ / name;
  }

  /// Every column of the files, in one batch.
  static tf::data::Columns read(const tf::data::Filenames& files, MakeCsvOptions options = {}) {
    options.num_epochs = 1;
    options.shuffle = false;
    return tf::data::make_csv_dataset(files, 999, options).get_single_element();
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Csv, OtherWaysToSaveATableGiveTheSameRows) {
  const std::vector<std::string> texts{
      "id,name,size\n1,\"Zoë, B\",1.5\n2,Al,-2\n",
      "\xEF\xBB\xBFid,name,size\r\n1,\"Zoë, B\",1.5\r\n2,Al,-2",
      "\nid,name,size\r1,\"Zoë, B\",1.5\r\r   \n2,Al,-2\n\n,,\n,,\n",
      "id;name;size\n1;Zoë, B;1.5\n2;Al;-2\n",
      "sep=|\nid|name|size\n1|Zoë, B|1.5\n2|Al|-2\n",
      "id \tname \tsize \n1\tZoë, B\t 15e-1 \n+2\tAl\t-2\n",
      "id, name, size\n1, \"Zoë, B\", 1.5\n2, Al, -2\n",
      "\"id\",\"name\",\"size\",\n\"1\",\"Zoë, B\",\"1.5\",\n\"2\",\"Al\",\"-2\",\n",
      "SIZE,note,Name,ID\n1.5,,\"Zoë, B\",1\n-2,,Al,2\n",
      // The first of these, gzipped.
      std::string(
          "\x1F\x8B\x08\x00\x00\x00\x00\x00\x02\x03\xCB\x4C\xD1\xC9\x4B\xCC\x4D\xD5\x29\xCE\xAC\x4A\xE5\x32\xD4\x51"
          "\x8A\xCA\x3F\xBC\x5A\x47\xC1\x49\x49\xC7\x50\xCF\x94\xCB\x48\xC7\x31\x47\x47\xD7\x88\x0B\x00\xF2\x46\x4F"
          "\x26\x25\x00\x00\x00",
          57),
  };
  for (const std::string& text : texts) {
    const auto columns = read(file(text), {.select_columns = {"id", "name", "size"}});
    EXPECT_TRUE(is_close(columns.at("id"), tf::constant({1, 2}))) << text;
    EXPECT_TRUE(is_close(columns.at("name"), tf::constant({"Zoë, B", "Al"}))) << text;
    EXPECT_TRUE(is_close(columns.at("size"), tf::constant({1.5, -2}))) << text;
  }
  EXPECT_THAT([&] { read(file(texts.back().substr(0, 30))); }, throws<tf::DataLossError>("damaged"));
  EXPECT_TRUE(is_close(read({file("a,b\n1,2\n", "1.csv"), file("b;a\n4;3\n", "2.csv")}).at("a"), {1, 3}));
  EXPECT_TRUE(is_close(read(file("Report\n\na\n1\n\n2\n\n"), {.skip_lines = 1}).at("a"), {1, 0, 2}));
  EXPECT_TRUE(is_close(read(file("a\n\xE9\n"), {.require_utf8 = false}).at("a"), {"\xE9"}));
  EXPECT_TRUE(is_close(read(file("a\n1\n2\n3\nx\n"), {.column_defaults = {{"a", ""}}}).at("a"), {"1", "2", "3", "x"}));
}

TEST_F(Csv, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "line 1: expected a header"},
      {"a,b\n\"x\ny\",2\n3\n", "line 4: expected 2 fields, as on line 1, got 1"},
      {"a,b\n1,5,\n", "line 2: expected 2 fields, as on line 1, got 3"},
      {"Report,,\na,b,c\n", "skip_lines"},
      {"a,a\n1,2\n", "line 1: two columns are named 'a'"},
      {"a,b\n1,\"x\n2,y\n", "line 2: a quote opens here and never closes"},
      {"a,b\n1,\"x\"y\n", "line 2: text follows the closing quote"},
      {"a,b\n1,\xE9\n", "line 2: field 2 is not UTF-8"},
      {"\xFF\xFE", "line 1: the file is in UTF-16"},
      {"a;b\n1;2,5\n", "line 2: field 2 (b) is '2,5', not a plain number"},
      {"a\n1\n2\nN/A\n3\n", "line 4: field 1 (a) is 'N/A', not a plain number"},
  };
  for (const auto& [text, message] : cases) {
    const std::string path = file(text);
    EXPECT_THAT([&] { read(path); }, throws<tf::InvalidArgumentError>(message));
  }
  EXPECT_THAT([&] { read(file("a\n1\n"), {.select_columns = {"b"}}); }, throws<tf::Error>("no column 'b' among: a"));
  EXPECT_THAT([&] { tf::data::CsvDataset("/no/file", {0}).begin(); }, throws<tf::NotFoundError>("/no/file"));
  EXPECT_THAT([&] { tf::data::CsvDataset("", {tf::bool_}); }, throws<tf::Error>("CSV column 1 to be int32"));
}

TEST_F(Csv, ABadRowFailsInItsTurnAndAlone) {
  const auto iterator = tf::data::CsvDataset(file("1,2\n3000000000,2\n,2\n4\n5,\n"), {tf::int32, 7}).iter();
  const auto next = [&] { return tf::stack(iterator.get_next()); };
  EXPECT_TRUE(is_close(next(), {1, 2}));
  EXPECT_THAT(next, throws<tf::InvalidArgumentError>("table.csv', line 2: field 1 is '3000000000', which is no int32"));
  EXPECT_THAT(next, throws<tf::InvalidArgumentError>("line 3: field 1 is empty, and has no default"));
  EXPECT_THAT(next, throws<tf::InvalidArgumentError>("line 4: expected 2 fields"));
  EXPECT_TRUE(is_close(next(), {5, 7}));
  EXPECT_TRUE(is_close(read(file("a,b\n1,2\n3\n4,5\n"), {.ignore_errors = true}).at("a"), {1, 4}));
}

}  // namespace
