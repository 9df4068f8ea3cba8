#include "replay/fixtures.hpp"

#include <set>

#include "backends/folder.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "os/files.hpp"
#include "save/replay.hpp"
#include "save/store.hpp"
#include "store/recognise.hpp"

namespace save {
namespace {

bool is_expectation(std::string_view name) {
  return name.ends_with(".refused") || name.ends_with(".trace.json") ||
         name.ends_with(".expected") || name.substr(0, name.rfind('.')).ends_with(".expected");
}

class FixtureSearch {
 public:
  // A file that the user named is a fixture whatever it holds.
  Result<void> add(const std::string& path) {
    SAVE_TRY(type, os::file_type(path));
    if (type == os::FileType::Missing) {
      return fail(ErrorCode::NotFound, "{}: no such file or folder; fixtures are files",
                  redact(path));
    }
    if (type == os::FileType::Directory) {
      return add_folder(path);
    }
    if (is_expectation(os::name_of(path))) {
      expectations_.insert(path);
    } else if (os::name_of(path) != "savetool.json") {
      found_.insert(path);
    }
    return {};
  }

  Fixtures found() {
    for (const std::string& fixture : found_) {
      const Expectations beside(fixture);
      for (const std::string* path : {&beside.result, &beside.refusal, &beside.trace}) {
        expectations_.erase(*path);
      }
    }
    return {{found_.begin(), found_.end()}, {expectations_.begin(), expectations_.end()}};
  }

 private:
  static bool is_pinned(const std::string& path) {
    return !os::file_identity(Expectations(path).result).empty();
  }

  Result<void> add_folder(const std::string& path) {
    if (!folders_.insert(os::file_identity(path)).second) {
      return {};  // Reached again through a link.
    }
    SAVE_TRY(listing, scan_folder(path, [](std::string_view name, std::string_view head) {
               FileTraits traits = judge_file(name, head);
               traits.is_save = traits.is_save && !head.starts_with(R"({"reportVersion":)");
               return traits;
             }));
    for (const SlotId& slot : listing.slots) {
      (is_expectation(slot.file_name) ? expectations_ : found_)
          .insert(os::join(path, slot.file_name));
    }
    for (const std::string& other : listing.skipped) {
      if (other.ends_with('/') || is_expectation(os::name_of(other)) || is_pinned(other)) {
        SAVE_CHECK(add(other));
      }
    }
    return {};
  }

  std::set<std::string> found_;
  std::set<std::string> expectations_;
  std::set<std::string> folders_;
};

}  // namespace

Expectations::Expectations(const std::string& fixture) {
  const std::size_t dot = os::name_of(fixture).rfind('.');
  const std::string extension = dot == std::string::npos ? "" : os::name_of(fixture).substr(dot);
  const std::string stem = fixture.substr(0, fixture.size() - extension.size());
  result = stem + ".expected" + extension;
  refusal = stem + ".refused";
  trace = stem + ".trace.json";
}

Result<Fixtures> find_fixtures(const std::vector<std::string>& paths) {
  FixtureSearch search;
  for (const std::string& path : paths) {
    SAVE_CHECK(search.add(path));
  }
  Fixtures fixtures = search.found();
  if (fixtures.files.empty()) {
    return fail(ErrorCode::NotFound, "no fixtures in {}, so nothing was checked", listed(paths));
  }
  return fixtures;
}

}  // namespace save
