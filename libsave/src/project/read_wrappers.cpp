#include "project/read_wrappers.hpp"

#include <algorithm>
#include <array>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"

namespace save {
namespace {

constexpr std::size_t kMostDeclaredWrappers = 12;

// The index of the member's text among `choices`. An absent member means the first.
Result<std::size_t> choice_of(const Config& config, Value object, std::string_view name,
                              const std::vector<std::string>& choices) {
  const Value member = object.member(name);
  const auto found = member ? std::ranges::find(choices, member.text()) : choices.begin();
  if (found == choices.end()) {
    return config.error(member, fmt::format("\"{}\" must be one of {}", name, listed(choices)));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

Result<KeySource> read_key_source(const Config& config, Value object) {
  if (!object.is(Kind::Object) || !object.member("env") == !object.member("file")) {
    return config.error(
        object, R"(a key is kept outside the project file: give {"env": NAME} or {"file": PATH})");
  }
  SAVE_CHECK(config.expect_object(object, {"env", "file", "as"}));
  SAVE_TRY(spelling, choice_of(config, object, "as", {"text", "bytes", "hex", "base64"}));
  constexpr std::array kSpellings{ByteSpelling::Text, ByteSpelling::Bytes, ByteSpelling::Hex,
                                  ByteSpelling::Base64};
  const Value variable = object.member("env");
  SAVE_TRY(place, variable ? config.text(variable) : config.file_name(object.member("file")));
  return KeySource{variable ? place : "", variable ? "" : place, kSpellings.at(spelling)};
}

Result<void> read_field_size(const Config& config, Value object, DeclaredWrapper& wrapper) {
  const Value hex = object.member("hex");
  if (const Value fixed = hex ? hex : object.member("text")) {
    SAVE_TRY(text, config.text(fixed));
    wrapper.text = hex ? from_hex(text).value_or("") : text;
    wrapper.size = wrapper.text.size();
    if (object.size() > 2) {
      return config.error(object, R"(give only one of "size", "text" and "hex")");
    }
    return wrapper.size == 0 ? config.error(fixed, "this must be at least one byte long")
                             : Result<void>();
  }
  SAVE_TRY(size, config.required(object, "size"));
  wrapper.size = parse_integer<std::size_t>(size.json()).value_or(0);
  if (wrapper.type->type != "length") {
    return wrapper.size == 0 ? config.error(size, R"("size" must be a number of bytes above 0)")
                             : Result<void>();
  }
  SAVE_CHECK(choice_of(config, object, "size", {"1", "2", "4", "8", "varint"}));
  wrapper.size = parse_integer<std::size_t>(size.text()).value_or(0);
  return wrapper.size == 0 && wrapper.is_at_end
             ? config.error(size, "a varint can only be at the start")
             : Result<void>();
}

Result<DeclaredWrapper> read_wrapper(const Config& config, Value object) {
  SAVE_CHECK(config.expect_map(object));
  SAVE_CHECK(config.required(object, "type"));
  std::vector<std::string> types(declarable_types().size());
  std::ranges::transform(declarable_types(), types.begin(), &DeclarableType::type);
  SAVE_TRY(index, choice_of(config, object, "type", types));
  DeclaredWrapper wrapper{&declarable_types()[index]};
  std::vector<std::string> known{"type"};
  for (std::string_view rest = wrapper.type->options; !rest.empty();) {
    known.emplace_back(take_until(rest, ' '));
  }
  SAVE_CHECK(config.expect_object(object, known));

  SAVE_TRY(place, choice_of(config, object, "at", {"start", "end"}));
  SAVE_TRY(subject, choice_of(config, object, "of", {"rest", "content"}));
  SAVE_TRY(spelling, choice_of(config, object, "as", {"bytes", "hex", "base64"}));
  SAVE_TRY(order, choice_of(config, object, "order", {"little", "big"}));
  SAVE_TRY(unit, choice_of(config, object, "over", {"bytes", "characters"}));
  SAVE_TRY(mode, choice_of(config, object, "mode", {"cbc", "ecb"}));
  SAVE_TRY(padding, config.flag(object, "padding"));
  wrapper.is_at_end = place == 1 || wrapper.type->type == "tail";
  wrapper.is_of_content = subject == 1;
  wrapper.spelling =
      std::array{ByteSpelling::Bytes, ByteSpelling::Hex, ByteSpelling::Base64}.at(spelling);
  // A number that is printed in hex starts with its highest digit.
  wrapper.is_big_endian =
      object.member("order") ? order == 1 : wrapper.spelling == ByteSpelling::Hex;
  wrapper.is_over_characters = unit == 1;
  wrapper.is_ecb = mode == 1;
  wrapper.has_padding = padding || !object.member("padding");
  if (std::ranges::count(known, "size") > 0) {
    SAVE_CHECK(read_field_size(config, object, wrapper));
  }
  if (std::ranges::count(known, "key") > 0) {
    SAVE_TRY(member, config.required(object, "key"));
    SAVE_TRY(key, read_key_source(config, member));
    wrapper.key = key;
  }
  if (const Value member = object.member("iv")) {
    SAVE_TRY(iv, wrapper.is_ecb ? config.error(member, "ECB has no IV")
                                : read_key_source(config, member));
    wrapper.iv = iv;
  }
  return wrapper;
}

}  // namespace

Result<std::vector<DeclaredWrapper>> read_wrappers(const Config& config, Value package) {
  SAVE_TRY(items, config.children(package, "wrappers", Kind::Array));
  if (items.size() > kMostDeclaredWrappers) {
    return config.error(items.back(),
                        fmt::format("at most {} wrappers can be declared", kMostDeclaredWrappers));
  }
  std::vector<DeclaredWrapper> wrappers;
  for (const Value item : items) {
    SAVE_TRY(wrapper, read_wrapper(config, item));
    wrappers.push_back(std::move(wrapper));
  }
  return wrappers;
}

}  // namespace save
