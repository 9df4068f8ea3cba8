// Character data in XML: references, CDATA and line ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "save/result.hpp"

namespace save {

enum class XmlPlace : std::uint8_t { Content, DoubleQuoted, SingleQuoted, CData };

/// The size of the comment, CDATA section or processing instruction that `rest` starts with. It is
/// 0 if there is none, and npos if it does not end.
std::size_t aside_size(std::string_view rest);
/// The next '<' that starts no comment, CDATA section or processing instruction, or the end.
std::size_t find_tag(std::string_view source, std::size_t from);
/// Just past the > of the tag that starts at `from`, or npos if it has none.
std::size_t end_of_tag(std::string_view source, std::size_t from);

/// The text that `source`, which holds no tags, stands for. `offsets`, if given, receives where
/// each byte of it came from. An error's position holds only an offset into `source`.
Result<std::string> decode_xml(std::string_view source, XmlPlace place,
                               std::vector<std::size_t>* offsets = nullptr);

/// Fails for a character that XML cannot hold there.
Result<std::string> encode_xml(std::string_view text, XmlPlace place);

/// The 8-bit code page that a document's declaration names, in lower case, if the document has text
/// that depends on it. Empty for ASCII text, and for UTF-8 and UTF-16.
std::string declared_code_page(std::string_view source);

bool is_xml_name(std::string_view name);

}  // namespace save
