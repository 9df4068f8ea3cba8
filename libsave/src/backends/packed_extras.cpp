#include "backends/packed_extras.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"

namespace save {
namespace {

constexpr std::string_view kPackedHeader = "savetool parts 1\n";

std::string condition(const std::optional<Bytes>& value) {
  return "if " + (value ? digest(value->view()) : "-");
}

std::string with_list(std::string text, const Extras& extras) {
  for (const auto& [extra, bytes] : extras) {
    text += fmt::format("{} {}\n", bytes.size(), extra);
    text += bytes.view();
  }
  return text;
}

}  // namespace

std::string pack_extras(const Extras& extras) {
  return with_list(std::string(kPackedHeader), extras);
}

std::string pack_extras(const Extras& now, const std::optional<Bytes>& value, const Extras& next) {
  return with_list(pack_extras(now) + condition(value) + '\n', next);
}

std::optional<Extras> unpack_extras(const Bytes& packed, const std::optional<Bytes>& value) {
  if (!packed.view().starts_with(kPackedHeader)) {
    return std::nullopt;
  }
  Extras extras;
  for (std::string_view rest = packed.view().substr(kPackedHeader.size()); !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    if (line.starts_with("if ")) {
      if (line != condition(value)) {
        break;
      }
      extras.clear();
      continue;
    }
    const auto size = parse_integer<std::size_t>(take_until(line, ' '));
    if (!size || *size > rest.size()) {
      return std::nullopt;
    }
    extras.emplace(line, packed.share(rest.substr(0, *size)));
    rest.remove_prefix(*size);
  }
  return extras;
}

}  // namespace save
