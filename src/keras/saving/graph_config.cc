// A functional model's graph, as files describe it.
#include <algorithm>
#include <list>
#include <set>

#include "keras/config/builtin.h"
#include "keras/layer/state.h"
#include "keras/models/node.h"
#include "keras/operations/operation.h"
#include "keras/saving/groups.h"
#include "tfcpp/keras/functional.h"

namespace tfcpp::keras {
namespace {

/// In the lists of a model's ends, Python counts a functional model's own graph as its first call.
int calls_before(const Layer& layer) { return dynamic_cast<const Functional*>(&layer) != nullptr ? 1 : 0; }

class GraphWriter {
 public:
  explicit GraphWriter(const Functional& model) {
    std::vector<const Node*> nodes = model.nodes();
    std::ranges::sort(nodes, {}, &Node::serial);
    for (const Node* node : nodes) {
      std::vector<const Node*>& calls = calls_[&*node->layer];
      call_numbers_[node] = calls.size();
      calls.push_back(node);
    }
    // An operation's name is automatic, and may be that of one from a file.
    std::set<std::string> taken;
    for (const Layer::Child& child : model.children()) taken.insert(child.layer->name());
    for (const Handle<Layer>& step : model.operations()) {
      std::string& name = names_[&*step] = step->name();
      while (is_operation(*step) && !taken.insert(name).second) name += '_';
    }
  }

  Config entry(const Layer& layer) const {
    if (const auto* operation = dynamic_cast<const Operation*>(&layer)) {
      const KerasTensors& inputs = calls_.at(&layer)[0]->inputs;
      return operation->entry(names_.at(&layer), inputs.map([&](const KerasTensor& t) { return tensors(t); }).items());
    }
    Config saved = serialize(layer);
    saved.set("name", layer.name());
    Config& calls = saved.set("inbound_nodes", Config::list());
    for (const Node* node : calls_.at(&layer)) {
      if (!node->inputs.empty()) calls.append(call(*node));
    }
    return saved;
  }

  Config ends(const KerasTensors& tensors) const {
    return write_group(tensors, [&](const KerasTensor& end) { return history(end, calls_before(*end.layer())); });
  }

 private:
  Config history(const KerasTensor& source, int offset) const {
    return Config::list({names_.at(&*source.layer()), call_numbers_.at(&source.node()) + offset, source.index()});
  }

  Config tensors(const KerasTensors& group) const {
    return write_group(group, [&](const KerasTensor& source) {
      if (!source.defined()) return Config();
      const Config config = Config::dict({{"shape", to_config(source.shape())},
                                          {"dtype", to_config(source.dtype())},
                                          {"keras_history", history(source, 0)}});
      return Config::dict({{"class_name", kTensorTag}, {"config", config}});
    });
  }

  Config call(const Node& node) const {
    Config args = Config::list();
    Config kwargs = Config::dict();
    const auto keyword = [&](const std::string& name, const Config& value) {
      if (!value.is_null()) kwargs.set(name, value);
    };
    const KerasCallOptions& options = node.options;
    const std::vector<std::string> names = node.layer->input_names();
    if (names.empty()) {
      args.append(tensors(node.inputs));
      keyword("mask", tensors(options.mask));
    }
    for (std::size_t i = 0; i < std::min(names.size(), node.inputs.size()); ++i) {
      if (i < node.positional && names[i] != "count_weights")  // Python takes that one only by name.
        args.append(tensors(node.inputs[i]));
      else
        keyword(names[i], tensors(node.inputs[i]));
      if (i < options.mask.size()) keyword(names[i] + "_mask", tensors(options.mask[i]));
    }
    if (options.training.given()) keyword("training", static_cast<bool>(options.training));
    keyword("initial_state", tensors(options.initial_state));
    keyword("attention_mask", tensors(options.attention_mask));
    if (options.return_attention_scores) keyword("return_attention_scores", true);
    if (options.use_causal_mask) keyword("use_causal_mask", true);
    if (options.reverse) keyword("reverse", true);
    return Config::dict({{"args", args}, {"kwargs", kwargs}});
  }

  std::map<const Layer*, std::vector<const Node*>> calls_;
  std::map<const Node*, std::size_t> call_numbers_;
  std::map<const Layer*, std::string> names_;
};

Handle<Layer> read_step(const Config& saved) {
  const Config& module = saved["module"];
  if (!module.is_text() || !module.as_string().starts_with("keras.src.ops.")) return deserialize<Layer>(saved);
  const Config& calls = saved.at("inbound_nodes");
  if (calls.items().size() != 1) throw UnimplementedError("expected operation ", saved["name"], " to be called once");
  return make<Operation>(saved.at("class_name").as_string(), saved.at("config"), calls.at(0));
}

class GraphReader {
 public:
  explicit GraphReader(const Config& layers) {
    std::list<Entry*> unfinished;
    for (const Config& saved : layers.items()) {
      const auto [entry, is_new] =
          entries_.try_emplace(saved.at("name").as_string(), Entry{read_step(saved), &saved.at("inbound_nodes")});
      if (!is_new) throw InvalidArgumentError("two layers are named '", entry->first, "'");
      if (saved["class_name"] == "InputLayer") entry->second.results.push_back(entry->second.layer->outputs());
      unfinished.push_back(&entry->second);
    }
    // A shared layer's later calls may need layers that are listed after it.
    while (!unfinished.empty()) {
      const std::size_t made = calls_made_;
      unfinished.remove_if([&](Entry* entry) { return make_ready_calls(*entry); });
      if (calls_made_ == made && !unfinished.empty())
        throw InvalidArgumentError("the inputs of layer '", unfinished.front()->layer->name(), "' are never computed");
    }
  }

  KerasTensors ends(const Config& saved) const {
    const auto is_history = [](const Config& part) {
      return part.is_list() && !part.items().empty() && part.at(0).is_text();
    };
    return read_group<KerasTensor>(saved, is_history, [&](const Config& history) { return find(history, true); });
  }

 private:
  struct Entry {
    Handle<Layer> layer;
    const Config* calls;
    std::vector<KerasTensors> results{};
  };

  /// Undefined if that call is yet to be made, unless it is one of the model's ends.
  KerasTensor find(const Config& history, bool is_end) const {
    const auto entry = entries_.find(history.at(0).as_string());
    if (entry == entries_.end()) throw InvalidArgumentError("there is no layer ", history.at(0));
    const std::int64_t call =
        std::max<std::int64_t>(0, history.at(1).as_int() - (is_end ? calls_before(*entry->second.layer) : 0));
    if (call < std::ssize(entry->second.results)) return entry->second.results[call][history.at(2).as_int()];
    if (is_end) throw InvalidArgumentError("there is no tensor ", history);
    return {};
  }

  bool is_ready(const Config& part) const {
    if (is_tensor(part)) return find(part.at("config").at("keras_history"), false).defined();
    return !(part.is_list() || part.is_dict()) ||
           std::ranges::all_of(part.items(), [&](const Config& item) { return is_ready(item); });
  }

  KerasTensors tensors(const Config& saved) const {
    return read_group<KerasTensor>(
        saved, is_tensor, [&](const Config& tensor) { return find(tensor["config"]["keras_history"], false); });
  }

  /// Returns whether the layer has no calls left.
  bool make_ready_calls(Entry& entry) {
    while (entry.results.size() < entry.calls->items().size()) {
      const Config& call = entry.calls->at(entry.results.size());
      if (!is_ready(call)) return false;
      const Node node =
          detail::explaining("the call of layer", entry.layer->name(), [&] { return read_call(entry.layer, call); });
      entry.results.push_back(make_call(node));
      ++calls_made_;
    }
    return true;
  }

  Node read_call(const Handle<Layer>& layer, const Config& call) const {
    if (is_operation(*layer)) {
      std::vector<KerasTensor> inputs;
      replace_tensors(call, [&](const Config& tensor) {
        inputs.push_back(tensors(tensor)[0]);
        return Config();
      });
      if (inputs.empty()) throw InvalidArgumentError("it has no inputs");
      return {layer, inputs};
    }
    const std::vector<Config>& args = untagged(call.at("args")).items();
    Config kwargs = call.at("kwargs");
    const auto one = [&](const Config& saved) { return saved.is_null() ? KerasTensor() : tensors(saved)[0]; };
    Node node{layer};
    const std::vector<std::string> names = layer->input_names();
    if (names.empty()) {
      // Python's other arguments, of a user's layer for one, are more inputs here.
      node.inputs = tensors(args.empty()       ? kwargs.take(kwargs.contains("sequences") ? "sequences" : "inputs")
                            : args.size() == 1 ? args[0]
                                               : Config(args));
      node.options.mask = tensors(kwargs.take("mask"));
    } else {
      std::vector<KerasTensor> inputs;
      std::vector<KerasTensor> masks;
      for (std::size_t i = 0; i < names.size(); ++i) {
        const KerasTensor input = one(i < args.size() ? args[i] : kwargs.take(names[i]));
        if (!input.defined()) break;
        inputs.push_back(input);
        masks.push_back(one(kwargs.take(names[i] + "_mask")));
      }
      if (args.size() > names.size())
        throw UnimplementedError("expected at most ", names.size(), " positional arguments");
      node.inputs = inputs;
      node.options.mask = masks;
      node.positional = args.size();
    }
    if (const Config training = kwargs.take("training"); !training.is_null())
      node.options.training = training.as_bool();
    node.options.initial_state = tensors(kwargs.take("initial_state"));
    node.options.attention_mask = one(kwargs.take("attention_mask"));
    read_field(kwargs, "return_attention_scores", node.options.return_attention_scores);
    read_field(kwargs, "use_causal_mask", node.options.use_causal_mask);
    read_field(kwargs, "reverse", node.options.reverse);
    require_no_other_options(kwargs);
    if (node.inputs.empty()) throw InvalidArgumentError("it has no inputs");
    return node;
  }

  std::map<std::string, Entry> entries_;
  std::size_t calls_made_ = 0;
};

}  // namespace

Config Functional::get_config() const {
  const GraphWriter writer(*this);
  Config layers = Config::list();
  for (const Handle<Layer>& step : operations_) layers.append(writer.entry(*step));
  return Config::dict({{"name", name()},
                       {"trainable", trainable()},
                       {"layers", layers},
                       {"input_layers", writer.ends(inputs_)},
                       {"output_layers", writer.ends(outputs_)}});
}

Handle<Functional> Functional::from_config(const Config& config) {
  const GraphReader reader(config.at("layers"));
  const auto model = keras::model(reader.ends(config.at("input_layers")), reader.ends(config.at("output_layers")),
                                  {.name = config["name"].is_text() ? config["name"].as_string() : ""});
  LayerAccess::set_own_trainable(*model, config["trainable"] != false);
  return model;
}

}  // namespace tfcpp::keras
