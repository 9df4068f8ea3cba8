#include "loader.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "save/detail/files.hpp"

namespace savetool {

Loader::Loader(const CommonOptions& options, const Printer& printer)
    : options_(options),
      printer_(printer),
      // The program of an exec step may not be safe to run twice at once.
      jobs_(options.jobs.value_or(
          options.allow_exec ? 1 : std::max(std::thread::hardware_concurrency(), 1U))) {}

save::Result<void> Loader::load_project() {
  SAVE_TRY(found,
           options_.project ? save::Project::load(*options_.project) : save::Project::find("."));
  project_ = found;
  for (const std::string& warning : project_.warnings()) {
    printer_.warn(warning);
  }
  return {};
}

save::Result<void> Loader::load_password() {
  password_ = save::os::environment("SAVETOOL_PASSWORD");
  if (!options_.password_file) {
    return {};
  }
  // The message leaves the name out, since it may be the password itself.
  const save::Result<std::string> text = read_text(*options_.password_file);
  if (!text || text->empty()) {
    return save::Error{save::ErrorCode::NotFound,
                       "the file given to --password-file is missing or empty"};
  }
  password_ = text->substr(0, text->find('\n'));
  password_.erase(0, password_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  password_.resize(password_.size() - (password_.ends_with('\r') ? 1 : 0));
  return {};
}

save::Result<std::string> Loader::read_text(const std::string& path) const {
  if (path == "-" && std::exchange(has_read_input_, true)) {
    return save::Error{save::ErrorCode::Usage, "only one option can read standard input"};
  }
  return save::os::read_text(path);
}

save::Result<void> Loader::load_slot_names() {
  if (!options_.slots) {
    return {};
  }
  SAVE_TRY(text, read_text(*options_.slots));
  save::Result<std::vector<std::string>> names = save::parse_slot_list(text);
  if (!names) {
    return save::Error{names.error().code, *options_.slots + ": " + names.error().message};
  }
  if (names->empty()) {
    printer_.note(*options_.slots + ": it lists no slots");
  }
  slot_names_ = std::move(*names);
  return {};
}

std::vector<std::string> Loader::with_read_options(std::vector<std::string> words) const {
  if (options_.allow_exec) {
    words.emplace_back("--allow-exec");
  }
  if (options_.password_file) {
    words.insert(words.end(), {"--password-file", *options_.password_file});
  }
  if (!options_.format.empty()) {
    words.insert(words.end(), {"--as", options_.format});
  }
  if (options_.max_size != save::kDefaultMaxSize) {
    words.insert(words.end(), {"--max-size", std::to_string(options_.max_size)});
  }
  return words;
}

save::Result<save::Store> Loader::open(std::string_view location, bool expect_store) const {
  return save::Store::open(location, project_,
                           {options_.max_size, expect_store, password_,
                            [this](const std::string& message) { printer_.warn(message); }});
}

save::Result<save::Store> Loader::open_selected(std::string_view location) const {
  SAVE_TRY(store, open(location));
  if (!store.names_one_slot() && !names_slots()) {
    return save::Error{
        save::ErrorCode::Usage,
        store.name() + ": this is a whole store; name one slot, or select some with --match"};
  }
  return store;
}

save::Result<save::Slot> Loader::open_file(const std::string& path) const {
  SAVE_TRY(store, open(save::os::is_rooted(path) ? path : "./" + path));
  return store.slot();
}

save::Result<save::Bundle> Loader::read_file(const std::string& path) const {
  SAVE_TRY(slot, open_file(path));
  return slot.read();
}

save::Result<save::Document> Loader::parse(const save::Slot& slot,
                                           const save::Bundle& bundle) const {
  SAVE_TRY(document, slot.parse(bundle, read_options(slot)));
  printer_.announce(slot.location(), document.findings());
  return document;
}

save::Result<std::vector<save::Slot>> Loader::select(const save::Store& store,
                                                     std::size_t* skipped_count) const {
  SAVE_TRY(selection, store.select(options_.match));
  for (const std::string& skipped : selection.skipped) {
    printer_.note_skipped(skipped);
  }
  if (skipped_count != nullptr) {
    *skipped_count += selection.skipped.size();
  }
  return std::move(selection.slots);
}

}  // namespace savetool
