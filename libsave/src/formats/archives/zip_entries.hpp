// Unpacks the entries of a zip, and writes zips.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "formats/archives/zip_directory.hpp"
#include "save/bytes.hpp"

namespace save::zip {

/// Checks the entry's size and checksum, and never unpacks more than that size.
Result<Bytes> unpack(const Bytes& archive, const Entry& entry);

/// The archive with new content for some entries, by their index. Only their data changes, and the
/// checksums, sizes and offsets that describe it.
Result<Bytes> with_entries(std::string_view archive, const Directory& directory,
                           const std::map<std::size_t, Bytes>& contents);

struct NewEntry {
  std::string name;  ///< A folder's ends with a slash.
  Bytes content{};
};

/// The same arguments give the same bytes, since no entry has a time, a mode or an extra field.
Result<Bytes> new_archive(std::span<const NewEntry> entries, std::uint64_t method,
                          std::string_view comment);

}  // namespace save::zip
