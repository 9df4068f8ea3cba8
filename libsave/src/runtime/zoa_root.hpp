// Making a ZOA root, and putting sections into one with every other byte left as it is.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>

#include "save/document.hpp"

namespace save {

struct CapturedSection {
  std::string id;
  std::int32_t version;
  std::string payload;
};

/// The version that the project takes ZOA roots to.
Result<Version> current_root_version(const Project& project, const Document& root);
Result<Document> new_root(const Project& project, bool pretty);
/// A section that is there already with this version and payload keeps its bytes and its time.
Result<Document> with_sections(const Document& root, std::span<const CapturedSection> sections);
/// Removes every record with this id, sound or not.
Result<Document> without_section(const Document& root, const std::string& id);
/// The ids whose record is damaged or repeated, so that no owner can be given it.
std::set<std::string> unusable_sections(const Document& root);
/// `wanted`, with a number after it if the root has a section of that id.
std::string unused_section_id(const Document& root, const std::string& wanted);
/// The root itself if it is encrypted already, or if the password is empty. `as_text` puts base64
/// around it, for a backend that may hold only text.
Result<Document> encrypted_root(const Document& root, const std::string& password, bool as_text);

}  // namespace save
