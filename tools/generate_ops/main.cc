// Writes the raw ops and their schema, from libtensorflow's registry. Usage: generate_ops OUTPUT_FOLDER
#include <tensorflow/c/c_api.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "core/proto/graph.pb.h"
#include "wrapper.h"

namespace {

namespace fs = std::filesystem;

void write(const fs::path& path, const std::string& text) {
  fs::create_directories(path.parent_path());
  std::ofstream file(path);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << "// Generated from libtensorflow's op registry by tools/generate_ops.\n" << text << std::flush;
}

std::vector<tfcpp::proto::OpDef> registered_ops() {
  const std::unique_ptr<TF_Buffer, decltype(&TF_DeleteBuffer)> buffer(TF_GetAllOpList(), TF_DeleteBuffer);
  tfcpp::proto::OpList list;
  list.ParseFromArray(buffer->data, static_cast<int>(buffer->length));
  list.DiscardUnknownFields();
  std::vector ops(list.op().begin(), list.op().end());
  std::ranges::sort(ops, {}, &tfcpp::proto::OpDef::name);
  return ops;
}

void generate(const fs::path& folder) {
  using tfcpp::detail::concat;
  using tfcpp::generate::string_literal;
  std::string declarations;
  std::string definitions;
  std::string entries;
  int index = 0;
  for (const auto& message : registered_ops()) {
    const tfcpp::OpDef op(message, index++);
    entries +=
        concat("    Entry{", string_literal(op.name), "sv, ", string_literal(message.SerializeAsString()), "sv},\n");
    if (op.name.starts_with('_')) continue;  // Internal to TensorFlow. `tf::execute` still reaches them.
    const auto wrapper = tfcpp::generate::wrapper_for(op);
    declarations += wrapper.declaration;
    definitions += wrapper.definition;
  }
  write(
      folder / "include/tfcpp/raw_ops.h",
      "#pragma once\n\n#include <limits>\n\n#include \"tfcpp/graph/operation.h\"\n#include \"tfcpp/core/options.h\"\n\n"
      "namespace tfcpp::raw_ops {\n\n" +
          declarations + "}  // namespace tfcpp::raw_ops\n");
  write(folder / "raw_ops.cc",
        "#include \"tfcpp/raw_ops.h\"\n\n#include \"ops/raw_call.h\"\n\nnamespace tfcpp::raw_ops {\n\n" + definitions +
            "}  // namespace tfcpp::raw_ops\n");
  write(folder / "schema_entries.cc",
        "#include \"core/schema.h\"\n\nusing namespace std::string_view_literals;\n\n"
        "std::span<const tfcpp::schema::Entry> tfcpp::schema::entries() {\n  static constexpr Entry table[] = {\n" +
            entries + "  };\n  return table;\n}\n");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: generate_ops OUTPUT_FOLDER");
  generate(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
