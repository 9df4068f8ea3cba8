// Making a ZOA root, and putting sections into one with every other byte left as it is.
#pragma once

#include <cstdint>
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
Result<Document> without_section(const Document& root, const std::string& id);

}  // namespace save
