// How likely two member names are to mean the same thing.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace save {

enum class Likeness : std::uint8_t {
  None,
  SharedWord,  ///< maxHealth and maxMana
  Extended,    ///< nights and nightsKept, but not health and maxHealth
  Synonym,     ///< qty and count, or a corrected spelling
  Same,        ///< m_ItemId and item_ids
};

/// The words and numbers of a name, in the singular, without the prefixes that conventions add.
std::vector<std::string> name_words(std::string_view name);

Likeness likeness_of(const std::vector<std::string>& a, const std::vector<std::string>& b);

inline Likeness likeness_of(std::string_view a, std::string_view b) {
  return a == b ? Likeness::Same : likeness_of(name_words(a), name_words(b));
}

}  // namespace save
