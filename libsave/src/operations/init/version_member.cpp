#include "operations/init/version_member.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/table.hpp"
#include "project/steps/root_version.hpp"
#include "tree/compare/words.hpp"

namespace save {
namespace {

// Members of the top two levels that are named like a version, the likeliest first.
std::vector<Path> version_members(Value root) {
  std::vector<std::pair<std::size_t, Path>> ranked;
  const auto consider = [&](Path path, Value member) {
    const std::vector<std::string> words = words_of(member.name());
    const auto is_version = [](const std::string& word) { return is_one_of(word, "version ver"); };
    // RPG Maker draws its _versionId at random each time that the project is saved.
    if (member.is_container() || member.name() == "_versionId" ||
        (member.name() != "v" && std::ranges::none_of(words, is_version))) {
      return;
    }
    path.push_back(PathSegment::member(member.name()));
    const bool is_of_the_data =
        words.size() == 1 ||
        (is_version(words.back()) && is_one_of(words.front(), "save schema format data file"));
    ranked.emplace_back(is_of_the_data ? path.size() : is_version(words.back()) ? 3 : 4, path);
  };
  for (const Value member : root.is(Kind::Object) ? root.children() : std::vector<Value>{}) {
    consider({}, member);
    for (const Value inner : member.is(Kind::Object) ? member.children() : std::vector<Value>{}) {
      consider({PathSegment::member(member.name())}, inner);
    }
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& each) { return each.first; });
  std::vector<Path> paths(ranked.size());
  std::ranges::transform(ranked, paths.begin(), [](const auto& each) { return each.second; });
  return paths;
}

}  // namespace

Result<void> check_one_kind(std::span<const Document> samples) {
  const Document& first = samples.front();
  for (const Document& sample : samples) {
    if (sample.format() != first.format() && !(sample.has_files() && first.has_files())) {
      return fail(ErrorCode::Ambiguous,
                  "{} is in the format {}, but {} is in the format {}; give samples of one kind",
                  first.name(), first.format(), sample.name(), sample.format());
    }
  }
  return {};
}

Result<std::optional<Path>> given_version_path(const Document& sample,
                                               const std::optional<std::string>& text) {
  if (!text) {
    return std::optional<Path>();
  }
  if (!sample.has_files() && find_format(sample.format())->format->has_sections) {
    return fail(ErrorCode::Usage, "the format {} has its own version, so it takes no version path",
                sample.format());
  }
  SAVE_TRY(path, parse_path(*text));
  if (path.empty() || std::ranges::any_of(path, &PathSegment::is_wildcard)) {
    return fail(ErrorCode::Usage, "a version path must name one value, with no wildcard");
  }
  return std::optional(path);
}

std::optional<Path> guess_version_path(std::span<const ViewPtr> roots,
                                       std::span<const ViewPtr> older) {
  std::optional<Path> constant;
  for (const Path& path : version_members(roots.front()->root())) {
    std::set<std::string> values;
    const auto has_version = [&](const ViewPtr& root) {
      const Result<Version> version = read_root_version(root, path);
      const Value text =
          older.empty() || path.size() > 1 ? Value() : root->root().member(path[0].name);
      values.insert(version ? version->text() : text.is(Kind::String) ? text.text() : "");
      return version || (text.is(Kind::String) && !text.is_empty_text());
    };
    if (!std::ranges::all_of(roots, has_version)) {
      continue;
    }
    std::ranges::for_each(older, has_version);
    if (values.size() > 1) {
      return path;
    }
    if (!constant && read_root_version(roots.front(), path)) {
      constant = path;
    }
  }
  return constant;
}

Path new_version_path(Value root) {
  Path path;
  if (root.rules().has_sections_on_top && !root.empty()) {
    // In a resource, the game's own data is in the last section.
    if (const Value section = root.children().back(); section.is(Kind::Object)) {
      path.push_back(PathSegment::member(section.name()));
    }
  }
  path.push_back(
      PathSegment::member(root.role_of("@a") == Role::Attribute ? "@saveVersion" : "saveVersion"));
  return path;
}

}  // namespace save
