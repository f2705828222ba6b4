// expressions X.npy OUT.npz: applies operators and subscripts to an array, and saves each result under the Python
// spelling of its expression. A refusal is saved as the string "error".
#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;

namespace {

using X = const tf::Tensor&;
using Expressions = std::map<std::string, std::function<tf::Tensor(X)>>;

template <class Operator>
void add_binary(Expressions& table, const std::string& symbol, Operator apply) {
  table["x " + symbol + " x[::-1]"] = [=](X x) { return apply(x, x[tf::slice(tf::none, tf::none, -1)]); };
  table["x " + symbol + " tf.constant(2.0)"] = [=](X x) { return apply(x, tf::constant(2.0)); };
  table["x " + symbol + " 3"] = [=](X x) { return apply(x, 3); };
  table["x " + symbol + " 0.1"] = [=](X x) { return apply(x, 0.1); };
  table["7 " + symbol + " x"] = [=](X x) { return apply(7, x); };
}

Expressions expressions() {
  using tf::all, tf::ellipsis, tf::newaxis, tf::none, tf::slice;
  Expressions table{
      {"-x", std::negate()},
      {"~x", std::bit_not()},
      {"x[1]", [](X x) { return x[1]; }},
      {"x[-1, -2, -3]", [](X x) { return x(-1, -2, -3); }},
      {"x[2]", [](X x) { return x[2]; }},
      {"x[0, 0, 0, 0]", [](X x) { return x(0, 0, 0, 0); }},
      {"x[:, 1:]", [](X x) { return x(all, slice(1, none)); }},
      {"x[:, 2:1]", [](X x) { return x(all, slice(2, 1)); }},
      {"x[-9:9, :-1, 3:0:-2]", [](X x) { return x(slice(-9, 9), slice(none, -1), slice(3, 0, -2)); }},
      {"x[..., ::3]", [](X x) { return x(ellipsis, slice(none, none, 3)); }},
      {"x[None, 0, ..., None, -1]", [](X x) { return x(newaxis, 0, ellipsis, newaxis, -1); }},
      {"x[::0]", [](X x) { return x[slice(none, none, 0)]; }},
  };
  add_binary(table, "+", std::plus());
  add_binary(table, "-", std::minus());
  add_binary(table, "*", std::multiplies());
  add_binary(table, "/", std::divides());
  add_binary(table, "%", std::modulus());
  add_binary(table, "<", std::less());
  add_binary(table, "<=", std::less_equal());
  add_binary(table, ">", std::greater());
  add_binary(table, ">=", std::greater_equal());
  add_binary(table, "==", std::equal_to());
  add_binary(table, "!=", std::not_equal_to());
  add_binary(table, "&", std::bit_and());
  add_binary(table, "|", std::bit_or());
  add_binary(table, "^", std::bit_xor());
  return table;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const tf::Tensor x = tf::np::load(argv[1]);
  std::map<std::string, tf::Tensor> results;
  for (const auto& [spelling, evaluate] : expressions()) {
    try {
      results[spelling] = evaluate(x);
    } catch (const tf::Error&) {
      results[spelling] = tf::constant("error");
    }
  }
  tf::np::savez(argv[2], results);
}
