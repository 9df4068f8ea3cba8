#include "project/lua/constants.hpp"

#include <string>
#include <vector>

#include "base/strings.hpp"

namespace save::lua {
namespace {

bool is_lua_quote(char c) {
  return c == '"' || c == '\'';
}

// Quoted texts, words, numbers and single signs. Comments, spaces and square brackets are left out.
std::vector<std::string_view> script_tokens(std::string_view script) {
  const auto is_in_word = [&](std::size_t at) {
    return at < script.size() &&
           (is_letter(script[at]) || is_digit(script[at]) ||
            std::string_view("_.").find(script[at]) != std::string_view::npos);
  };
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0, end = 0; at < script.size(); at = end) {
    end = at + 1;
    if (script.substr(at).starts_with("--")) {
      end = script.find(script.substr(at).starts_with("--[[") ? "]]" : "\n", at);
      continue;
    }
    if (is_lua_quote(script[at])) {
      while (end < script.size() && script[end] != script[at] && script[end] != '\n') {
        end += script[end] == '\\' ? 2U : 1U;
      }
      ++end;
    }
    while ((is_in_word(at) || script[at] == '-') && is_in_word(end)) {
      ++end;
    }
    if (std::string_view(" \t\r\n[]").find(script[at]) == std::string_view::npos) {
      tokens.push_back(script.substr(at, end - at));
    }
  }
  return tokens;
}

std::string token_text(std::string_view token) {
  return std::string(is_lua_quote(token[0]) ? token.substr(1, token.size() - 2) : token);
}

}  // namespace

ConstantFields constant_fields(std::string_view script) {
  const std::vector<std::string_view> tokens = script_tokens(script);
  ConstantFields fields;
  for (std::size_t i = 0; i + 3 < tokens.size(); ++i) {
    const std::string_view value = tokens[i + 2];
    const std::string_view next = tokens[i + 3];
    if (tokens[i + 1] == "=" && (next == "," || next == ";" || next == "}") &&
        (is_lua_quote(value[0]) || is_digit(value[0]) || value[0] == '-' || value == "true" ||
         value == "false")) {
      fields.emplace(token_text(tokens[i]), token_text(value));
    }
  }
  return fields;
}

}  // namespace save::lua
