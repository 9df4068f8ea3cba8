#include "formats/syntax/prefs/flavours.hpp"

#include "base/escape.hpp"

namespace save::prefs {

Setting tagged(std::string_view type, std::string_view text) {
  return {Type::Other, '{' + quote(type) + ':' + quote(text) + '}'};
}

std::string json_of(const Setting& setting) {
  return setting.type == Type::Text ? quote(setting.value) : setting.value;
}

void append_json(std::string& container, std::optional<std::string_view> name,
                 std::string_view json) {
  container += container.size() > 1 ? "," : "";
  container += name ? quote(*name) + ':' : "";
  container += json;
}

}  // namespace save::prefs
