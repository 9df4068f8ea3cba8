#include "formats/syntax/xml/syntax.hpp"

#include <array>
#include <utility>

#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "formats/content.hpp"
#include "formats/damage/diagnosis.hpp"
#include "formats/damage/encoding.hpp"
#include "formats/damage/text_repair.hpp"
#include "formats/plain.hpp"
#include "formats/syntax/xml/xml_grammar.hpp"
#include "formats/syntax/xml/xml_prolog.hpp"
#include "formats/syntax/xml/xml_reader.hpp"
#include "formats/syntax/xml/xml_strict.hpp"
#include "formats/syntax/xml/xml_text.hpp"
#include "formats/syntax/xml/xml_view.hpp"

namespace save {
namespace {

constexpr std::array<std::string_view, 1> kXmlEndings{".xml"};

FileTraits xml_traits(std::string_view file_name, std::string_view head) {
  return {.is_save = is_xml(as_utf8(head)) && !file_name.ends_with(".html") &&
                     !file_name.ends_with(".svg")};
}

Result<ViewPtr> parse_xml(const Bytes& bytes, const SectionFinder& /*find_section*/) {
  return XmlView::read(bytes);
}

Result<ModelPtr> read_plain_xml(const SaveInput& input) {
  SAVE_TRY(model, read_plain(input));
  model->root_name = root_element_name(input.bytes.view());
  return std::move(model);
}

std::size_t find_forbidden_reference(std::string_view text) {
  for (std::size_t at = text.find("&#"); at != std::string_view::npos;
       at = text.find("&#", at + 2)) {
    std::string_view rest = text.substr(at + 2, 12);
    const bool hex = rest.starts_with('x');
    const auto code =
        parse_integer<unsigned>(take_until(rest, ';').substr(hex ? 1 : 0), hex ? 16 : 10);
    if (code && ((*code < ' ' && !is_space(static_cast<char>(*code))) || is_surrogate(*code))) {
      return at;
    }
  }
  return std::string_view::npos;
}

std::vector<Finding> check_xml_encoding(std::string_view text,
                                        std::span<const std::string> wrappers) {
  std::vector<Finding> findings = check_characters(text);
  warn_at(findings, "forbidden-character", text, find_forbidden_reference(text),
          "a character that XML 1.0 forbids; it is kept as it is");
  const std::string declaration = xml_declaration(without_bom(text));
  const bool is_utf16 = !wrappers.empty() && wrappers.back().starts_with("UTF-16");
  if (declaration.find("encoding") != std::string::npos &&
      (declaration.find("utf-16") != std::string::npos) != is_utf16) {
    warn_at(findings, "wrong-encoding", text, 0,
            is_utf16 ? "it is UTF-16, but its declaration names another encoding; both are kept"
                     : "its declaration says UTF-16, but it is UTF-8; both are kept");
  }
  return findings;
}

std::optional<std::string> compare_code_pages(std::string_view before, std::string_view after) {
  const std::string was = declared_code_page(before);
  const std::string is = declared_code_page(after);
  if (was == is) {
    return std::nullopt;
  }
  return "the declared encoding was " + (was.empty() ? "Unicode" : was) + ", and is " +
         (is.empty() ? "Unicode" : is);
}

}  // namespace

constexpr Syntax kXmlSyntax{
    .format = {.id = "xml",
               .endings = kXmlEndings,
               .traits = xml_traits,
               .is_primary = true,
               .read = read_plain_xml},
    .bid = [](std::string_view bytes) { return bid_on_brackets(bytes, "<"); },
    .parse = parse_xml,
    .is_text = true,
    .diagnose =
        [](std::string_view text, std::size_t stored_size, Error error) {
          return diagnose_text(kXmlGrammar, text, stored_size, std::move(error));
        },
    .repair = [](const Bytes& bytes, bool salvage,
                 RepairNotes& notes) { return repair_text(kXmlGrammar, bytes, salvage, notes); },
    .check_encoding = check_xml_encoding,
    .check_strictly = check_strict_xml,
    .compare_headers = compare_code_pages};

}  // namespace save
