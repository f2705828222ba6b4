#include <algorithm>
#include <iostream>

#include "cli/commands.h"
#include "cli/specs.h"

namespace tfcpp::cli {
namespace {

constexpr std::size_t kListWidth = 90;

Json signature_json(const Signature& signature) {
  const std::vector<OpUse> uses = signature.ops();
  Json ops = Json::array();
  for (const OpUse& use : uses) ops.push_back({{"type", use.type}, {"count", use.count}, {"native", use.native}});
  return {{"inputs", specs_json(signature.inputs())},
          {"outputs", specs_json(signature.outputs())},
          {"native", std::ranges::all_of(uses, &OpUse::native)},
          {"ops", ops}};
}

/// Such as "Conv2D (53), Mean", in wrapped lines.
void print_ops(const char* title, const std::vector<OpUse>& uses, bool native) {
  std::vector<std::vector<std::string>> lines;
  for (const OpUse& use : uses) {
    if (use.native != native) continue;
    const std::string item = use.count == 1 ? use.type : detail::concat(use.type, " (", use.count, ")");
    if (!lines.empty()) lines.back()[0] += ", ";
    if (lines.empty() || lines.back()[0].size() + item.size() > kListWidth) lines.emplace_back(1);
    lines.back()[0] += item;
  }
  std::cout << "  " << title << (lines.empty() ? ": none\n" : ":\n");
  print_table(lines, "    ");
}

void print_signature(const Signature& signature) {
  std::cout << "\nSignature " << printable(signature.key()) << '\n';
  print_specs(signature.inputs(), signature.outputs(), "  ");
  const std::vector<OpUse> uses = signature.ops();
  if (uses.empty()) return;
  print_ops("Native ops", uses, true);
  print_ops("Ops that need libtensorflow", uses, false);
}

}  // namespace

void show(const ModelArguments& model, bool as_json) {
  const LoadedModel loaded = model.load();
  std::vector<Signature> signatures;
  for (const std::string& key : model.signature.empty() ? loaded.signature_keys() : std::vector{model.signature})
    signatures.push_back(loaded.signature(key));

  if (as_json) {
    Json by_key = Json::object();
    for (const Signature& signature : signatures) by_key[signature.key()] = signature_json(signature);
    std::cout << json_text(
        {{"format", loaded.format()}, {"parameters", loaded.parameter_count()}, {"signatures", by_key}});
    return;
  }
  print_table({{"Format", loaded.format()}, {"Parameters", with_commas(loaded.parameter_count())}});
  std::ranges::for_each(signatures, print_signature);
  if (signatures.empty()) std::cout << "\nIt has no signatures.\n";
}

}  // namespace tfcpp::cli
