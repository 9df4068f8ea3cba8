// Opens locations, and chooses slots in them.
#include "save/store.hpp"

#include <algorithm>
#include <utility>

#include "backends/file/folder.hpp"
#include "backends/location.hpp"
#include "backends/server.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/files.hpp"
#include "project/project_data.hpp"
#include "store/recognise.hpp"

namespace save {
namespace {

// This runs before the location is parsed, since a parse error could quote the password.
Result<void> check_no_password(std::string_view text) {
  if (!holds_password(text) || !os::file_identity(std::string(text)).empty()) {
    return {};
  }
  Error error = fail(ErrorCode::Usage,
                     "a location must not hold a password, where other users and logs can see it; "
                     "use password-env=VARIABLE or password-file=PATH");
  if (redact(text).starts_with("redis://***@")) {
    error.message +=
        ". As for redis-cli, the word before the @ is a password, unless you give one in that way "
        "or in the environment";
    error.hints.push_back({Remedy::SetLoginVariable, kRedisPasswordVariables[0]});
  }
  return error;
}

Result<Location> named_location(std::string_view text, const Project& whole) {
  const ProjectData& project = whole.data();
  const std::size_t question = std::min(text.find('?'), text.size());
  const std::string name(text.substr(1, question - 1));
  const auto found = project.locations.find(name);
  if (found == project.locations.end()) {
    const std::vector<std::string> names = whole.location_names();
    return fail(ErrorCode::NotFound, "no location \"{}\"{}; {}", name, suggestion(name, names),
                project.file.empty() ? "there is no project file"
                : names.empty()      ? project.file + " names none"
                                     : project.file + " names " + listed(names));
  }
  SAVE_CHECK(check_no_password(found->second + std::string(text.substr(question))));
  SAVE_TRY(location, parse_location(found->second));
  const auto anchor = [&](std::string& path) {
    if (is_relative(path) && path != "-") {
      path = os::join(os::parent_of(project.file), path);
    }
  };
  anchor(location.target);
  for (const char* option : {"socket", "password-file", "tls-ca", "tls-cert", "tls-key"}) {
    if (location.options.contains(option)) {
      anchor(location.options[option]);
    }
  }
  SAVE_CHECK(add_options(location, text.substr(std::min(question + 1, text.size()))));
  return std::move(location);
}

Result<Location> resolve(std::string_view text, const Project& project,
                         const SaveBackendRegistry& registry) {
  SAVE_CHECK(check_no_password(text));
  if (text.starts_with('@')) {
    // git passes file names unchanged, even those that start with @.
    const std::string name(text.substr(1, text.find('?') - 1));
    if (!project.data().locations.contains(name) && !os::file_identity(std::string(text)).empty()) {
      return Location{"file", std::string(text)};
    }
    return named_location(text, project);
  }
  // A file that exists may have a colon in its name, unless the text before the colon is a
  // backend's scheme.
  if (has_scheme(text) &&
      std::ranges::count(registry.providers(), text.substr(0, text.find(':')),
                         &SaveBackendProvider::scheme) == 0 &&
      !os::file_identity(std::string(text)).empty()) {
    return Location{"file", std::string(text)};
  }
  if (!has_scheme(text) && text.find("?slot=") != std::string::npos &&
      os::file_identity(std::string(text)).empty()) {
    return fail(ErrorCode::Usage,
                "a plain path has no slots; put sqlite:, prefs: or file: before it");
  }
  SAVE_TRY(location, parse_location(text));
  const std::string& path = location.target;
  if (has_scheme(text) && path.starts_with("//") && registry.takes_path(location.scheme) &&
      !(location.scheme == "file" && path.starts_with("///") && !os::kIsWindows)) {
    return fail(ErrorCode::Usage, "write {0}:relative/path or {0}:/absolute/path, with no //{1}",
                location.scheme,
                os::kIsWindows ? R"(; write a network share as \\server\share)" : "");
  }
  return std::move(location);
}

std::string names_of(const std::vector<SlotId>& slots) {
  std::vector<std::string> names(slots.size());
  std::ranges::transform(slots, names.begin(), &SlotId::name);
  return names.empty() ? "it has no slots" : "its slots are " + listed(names);
}

}  // namespace

Store::Store(std::shared_ptr<SaveBackend> backend, std::string name, ReadOptions keys)
    : backend_(std::move(backend)), name_(std::move(name)), keys_(std::move(keys)) {}

Slot Store::slot_for(SlotId id) const {
  Slot slot(backend_, std::move(id));
  slot.keys_ = keys_;
  return slot;
}

std::optional<std::string> Store::folder() const {
  return backend_->traits().is_folder && !names_one_slot() ? std::optional(backend_->describe({}))
                                                           : std::nullopt;
}

Result<Store> Store::open(std::string_view location, const Project& project,
                          const OpenOptions& options, const SaveBackendRegistry& registry) {
  const std::string name = redact(location);
  const Result<Location> resolved = resolve(location, project, registry);
  if (!resolved) {
    return name.empty() ? resolved.error() : within(name, resolved.error());
  }
  auto backend =
      registry.open(*resolved, {options.max_size, options.expect_store, judge_file, options.warn});
  if (!backend) {
    // The errors about a plain path start with that path already.
    return resolved->target == location ? backend.error() : within(name, backend.error());
  }
  return Store(std::move(*backend), name, {.project = project, .password = options.password});
}

Result<Slot> Store::slot() const {
  if (const std::optional<SlotId> named = backend_->named_slot()) {
    SAVE_TRY(id, backend_->complete(*named));
    return slot_for(id);
  }
  SAVE_TRY(listing, backend_->list_page(""));
  return fail(ErrorCode::Usage, "{}: this is a whole store, and one save is needed{}; {}", name_,
              listing.slots.empty() ? "" : ", such as " + backend_->describe(listing.slots[0]),
              listing.next.empty() ? names_of(listing.slots) : "it has many slots");
}

Result<Slot> Store::slot(const std::string& name) const {
  if (names_one_slot()) {
    return fail(ErrorCode::Usage, "{}: this is one save, and a store of slots is needed", name_);
  }
  if (name.empty()) {
    return fail(ErrorCode::Usage, "{}: a slot needs a name", name_);
  }
  SAVE_TRY(place, backend_->place({name}));
  SAVE_TRY(id, backend_->complete(place));
  return slot_for(id);
}

Result<Selection> Store::select(const std::vector<std::string>& globs) const {
  if (names_one_slot()) {
    SAVE_TRY(named, slot());
    if (!globs.empty() && !matches_any_glob(globs, named.id().name) &&
        !matches_any_glob(globs, named.id().file_name)) {
      return fail(ErrorCode::NotFound, "{}: its name does not match {}", name_, listed(globs));
    }
    return Selection{{named}, {}};
  }
  SAVE_TRY(listing, backend_->list());
  Selection selection;
  // Only a folder shows file names to the user, so in other stores the globs match slot names
  // alone.
  const bool files = backend_->traits().is_folder;
  for (const std::string& path : listing.skipped) {
    if (files && is_named_settings_file(os::name_of(path), globs)) {
      const SlotId id = slot_of_file(os::name_of(path));
      listing.slots.insert(std::ranges::upper_bound(listing.slots, id.name, {}, &SlotId::name), id);
    } else if (globs.empty() || (files && matches_any_glob(globs, os::name_of(path)))) {
      selection.skipped.push_back(path);
    }
  }
  for (const SlotId& id : listing.slots) {
    if (globs.empty() || matches_any_glob(globs, id.name) ||
        (files && matches_any_glob(globs, id.file_name))) {
      selection.slots.push_back(slot_for(id));
    }
  }
  if (listing.slots.empty()) {
    return fail(ErrorCode::NotFound, "{}: it holds no saves{}", name_,
                listing.skipped.empty() ? "" : ", only " + listed(listing.skipped, 8));
  }
  if (selection.slots.empty()) {
    return fail(ErrorCode::NotFound, "{}: no slot matches {}; {}", name_, listed(globs),
                names_of(listing.slots));
  }
  return selection;
}

bool Store::may_be_save(const Slot& slot, const Bundle& bundle) const {
  return !backend_->traits().is_folder || bundle.data().empty() ||
         is_save_file(slot.id().file_name, bundle, keys_);
}

bool Store::may_be_settings(const Bundle& bundle) const {
  return may_be_settings(slot_for({}), bundle);
}

bool Store::may_be_settings(const Slot& slot, const Bundle& bundle, std::string_view format) const {
  if (names_one_slot() || !backend_->traits().holds_settings) {
    return false;
  }
  return !backend_->traits().is_folder ||
         !is_surely_a_save(slot.id().file_name, bundle, keys_, format);
}

}  // namespace save
