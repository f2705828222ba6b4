#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <string_view>

/// A message as bytes or as text. `what` names it in an error.
namespace tfcpp {

/// Equal messages give equal bytes.
std::string to_bytes(const google::protobuf::Message& message, std::string_view what);
void parse_bytes(std::string_view bytes, google::protobuf::Message& message, std::string_view what);

/// Unknown fields have no names, so text leaves them out, both ways.
std::string to_text(const google::protobuf::Message& message);
void parse_text(std::string_view text, google::protobuf::Message& message, std::string_view what);

/// Each binary node has the tag of its op type, which is a control character that text never holds.
inline bool is_binary_graph(std::string_view content) { return content.find('\x12') != std::string_view::npos; }

}  // namespace tfcpp
