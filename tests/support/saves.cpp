#include "support/saves.hpp"
#include "support/scratch.hpp"

void check_contains(const std::string& text, const std::string& part, const char* file, int line) {
  INFO(std::string(file), ":", line, ": looking for <", part, "> in <", text, ">");
  CHECK(text.find(part) != std::string::npos);
}

std::string in_quotes(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    out += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  }
  return out + '"';
}

std::string zoa(const std::vector<ZoaSection>& sections, int version) {
  std::string list;
  for (const ZoaSection& section : sections) {
    list += list.empty() ? "" : ",";
    list += R"({"packageId":)" + in_quotes(section.id) + R"(,"schemaVersion":)" +
            std::to_string(section.version) + R"(,"payload":)" + in_quotes(section.payload) + "}";
  }
  return R"({"version":)" + std::to_string(version) + R"(,"packageSections":[)" + list + "]}";
}

save::Document document(std::string text) {
  return must(save::Document::parse(std::move(text)));
}

std::string text_of(const save::Document& document) {
  return std::string(document.bytes().view());
}

save::Project project(std::string_view text) {
  return must(save::Project::parse(text));
}

std::string fixture(const std::string& name) {
  return slurp(SOURCE_DIR "/fixtures/" + name);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string codes_of(const save::Document& saved, const save::Project& rules) {
  std::string codes;
  for (const save::Finding& finding : must(save::validate(saved, rules)).findings) {
    codes += std::string(to_string(finding.severity)) + ' ' + finding.code + ';';
  }
  return codes;
}

std::string changes_in(const save::SaveDiffReport& report) {
  std::string out;
  for (const save::SaveDiffEntry& entry : report.entries) {
    for (const save::Change& change : entry.changes) {
      out += out.empty() ? "" : " ";
      out += std::string(1, "+-~"[static_cast<int>(change.operation)]) + change.path;
      out += change.noise ? '(' + std::string(to_string(*change.noise)) + ')' : "";
    }
  }
  return out;
}

std::string after_set(const std::string& text, const save::Address& at, const std::string& json) {
  const auto edited = document(text).set(at, json);
  return edited ? text_of(edited->document) : error_of(edited);
}
