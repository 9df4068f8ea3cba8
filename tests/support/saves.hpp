// Building saves and projects from text, and checking results.
#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "save/save.hpp"

/// The value, or a failed test that shows the error.
template <class T>
T must(const save::Result<T>& result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  if constexpr (!std::is_void_v<T>) {
    return *result;
  }
}

/// "code: message", or "no error".
template <class T>
std::string error_of(const save::Result<T>& result) {
  return result ? "no error"
                : std::string(to_string(result.error().code)) + ": " + result.error().message;
}

/// The remedies in the hints of an error.
template <class T>
std::vector<save::Remedy> remedies_of(const save::Result<T>& result) {
  std::vector<save::Remedy> remedies;
  for (const save::Hint& hint : result.error().hints) {
    remedies.push_back(hint.remedy);
  }
  return remedies;
}

void check_contains(const std::string& text, const std::string& part, const char* file, int line);
#define CHECK_CONTAINS(text, part) check_contains((text), (part), __FILE__, __LINE__)

struct ZoaSection {
  std::string id;
  int version;
  std::string payload;
};

/// `text` as a JSON string. It must hold no control characters.
std::string in_quotes(std::string_view text);
std::string zoa(const std::vector<ZoaSection>& sections, int version = 2);
save::Document document(std::string text);
std::string text_of(const save::Document& document);
save::Project project(std::string_view text);
/// The bytes of a file in fixtures/.
std::string fixture(const std::string& name);
/// `text` with the first `from` in it replaced.
std::string replaced(std::string text, const std::string& from, const std::string& to);

/// "severity code;" for each finding of validate.
std::string codes_of(const save::Document& saved, const save::Project& rules = {});
/// "+path", "-path" or "~path", then any noise in brackets, for each change.
std::string changes_in(const save::SaveDiffReport& report);
/// The save's text after the edit, or the error.
std::string after_set(const std::string& text, const save::Address& at, const std::string& json);
