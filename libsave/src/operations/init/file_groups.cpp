#include "operations/init/file_groups.hpp"

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "os/files.hpp"
#include "project/project_data.hpp"

namespace save {
namespace {

std::string glob_for(const std::set<std::string>& paths, const std::string& kind) {
  const std::string& first = *paths.begin();
  const std::string shared(first.begin(), std::ranges::mismatch(first, *paths.rbegin()).in1);
  const std::string folder = shared.substr(0, shared.rfind('/') + 1);
  const bool goes_deeper = std::ranges::any_of(paths, [&](const std::string& path) {
    return path.find('/', folder.size()) != std::string::npos;
  });
  const bool has_one_name = std::ranges::all_of(
      paths, [&](const std::string& path) { return os::name_of(path) == os::name_of(first); });
  return folder + (goes_deeper ? "**/" : "") + (has_one_name ? os::name_of(first) : kind);
}

}  // namespace

std::string with_stars_for_digits(std::string_view path) {
  std::string kind;
  for (const char c : path) {
    if (!is_digit(c) || !kind.ends_with('*')) {
      kind += is_digit(c) ? '*' : c;
    }
  }
  return kind;
}

std::map<std::string, std::vector<SampleFile>> group_files(std::span<const Document> samples) {
  // Each glob is tried on every path, so there must be few.
  constexpr std::size_t kMostGlobs = 1000;
  std::map<std::string, std::set<std::string>> kinds;
  std::map<std::string, std::string> keys;  // By path.
  for (const Document& sample : samples) {
    for (const Section& section : sample.sections()) {
      kinds[with_stars_for_digits(os::name_of(section.id))].insert(section.id);
      keys.emplace(section.id, section.id);
    }
  }
  std::size_t globs = 0;
  for (const auto& [kind, paths] : kinds) {
    if (paths.size() == 1 || ++globs > kMostGlobs) {
      continue;
    }
    const std::string glob = glob_for(paths, kind);
    ProjectData trial;
    trial.packages[glob];
    const auto matches = std::ranges::count_if(
        keys, [&](const auto& each) { return !trial.packages_of(each.first).empty(); });
    for (const std::string& path : paths) {
      keys[path] = static_cast<std::size_t>(matches) == paths.size() ? glob : path;
    }
  }
  std::map<std::string, std::vector<SampleFile>> groups;
  for (const Document& sample : samples) {
    for (std::size_t i = 0; i < sample.sections().size(); ++i) {
      groups[keys.at(sample.sections()[i].id)].push_back({&sample.model(), i});
    }
  }
  return groups;
}

Result<std::vector<ViewPtr>> roots_of(const std::vector<SampleFile>& files) {
  std::vector<ViewPtr> roots;
  for (const auto& [save, index] : files) {
    if (const Result<ViewPtr> root = save->payload(index)) {
      roots.push_back(*root);
    } else if (root.error().code != ErrorCode::Unavailable) {
      return save->locate(index, root.error());
    }
  }
  return roots;
}

}  // namespace save
