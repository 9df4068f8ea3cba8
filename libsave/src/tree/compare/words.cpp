#include "tree/compare/words.hpp"

#include "base/strings.hpp"

namespace save {

std::vector<std::string> words_of(std::string_view name) {
  const auto upper = [&](std::size_t i) { return name[i] >= 'A' && name[i] <= 'Z'; };
  const auto lower = [&](std::size_t i) {
    return i < name.size() && name[i] >= 'a' && name[i] <= 'z';
  };
  std::vector<std::string> words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (!is_letter(name[i])) {
      continue;
    }
    if (i == 0 || !is_letter(name[i - 1]) || (upper(i) && (lower(i - 1) || lower(i + 1)))) {
      words.emplace_back();
    }
    words.back() += lowercase(name.substr(i, 1));
  }
  return words;
}

bool is_id_like(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return !words.empty() && is_one_of(words.back(), "id guid uuid uid key name");
}

}  // namespace save
