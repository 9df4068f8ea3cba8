#include "formats/archives/syntax.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/archives/archive.hpp"
#include "formats/content.hpp"
#include "formats/declarations.hpp"
#include "formats/formats.hpp"
#include "formats/table.hpp"
#include "tree/json/json_view.hpp"

namespace save {
namespace {

constexpr std::array<std::string_view, 1> kZipEndings{".zip"};

// An archive may also hold pictures, logs and files in the game's own encodings. A file that does
// not parse counts as damaged only if its name or its first bytes indicate a known format.
bool should_parse(const std::string& id, std::string_view bytes) {
  const std::string name = lowercase(id);
  const std::string_view start = trimmed(bytes.substr(0, kJudgedBytes));
  const auto has_ending = [&](const KnownFormat& known) {
    return std::ranges::any_of(known.format->endings,
                               [&](std::string_view ending) { return name.ends_with(ending); });
  };
  if (name.ends_with(".log") || name.ends_with(".jsonl") || name.ends_with(".txt")) {
    return false;
  }
  return std::ranges::any_of(all_formats(), has_ending) ||
         surest_syntax(bytes).confidence == Confidence::Certain ||
         (starts_like_text(bytes) && (start.starts_with('{') || start.starts_with("<?xml")));
}

Error unread_file(std::string_view what) {
  return fail(ErrorCode::Unavailable,
              "it is {}, so it is compared byte for byte and copied unchanged", what);
}

class FilesModel final : public Model {
 public:
  FilesModel(Archive archive, ViewPtr empty) : archive_(std::move(archive)) {
    root = std::move(empty);
    root_name = archive_.top;
    root_is_synthetic = sections_are_files = true;
    for (const auto& [path, content] : archive_.files) {
      if (path.ends_with('/')) {
        empty_folders_.push_back(path);
      } else {
        sections.push_back({path, path, std::nullopt});
        contents_.push_back(content);
      }
    }
    unwrapped_sizes_.resize(sections.size());
    if (!archive_.left_out.empty()) {
      findings.push_back({.code = "files-left-out",
                          .severity = Severity::Info,
                          .message = "files that belong to git, macOS or savetool's backups are "
                                     "not part of the save, and are not compared: " +
                                     listed(archive_.left_out, 1)});
    }
  }

  Result<Document> file(std::size_t index) const override {
    const Bytes& content = contents_[index];
    if (starts_like_archive(content.view())) {
      return unread_file("an archive within an archive");
    }
    const ReadOptions own{.name = name() + '/' + sections[index].id,
                          .project = options.project.declarations().for_file(sections[index].id),
                          .max_size = room_for(index),
                          .password = options.password};
    Result<ModelPtr> read = read_model(content, own);
    if (!read) {
      Error error = read.error();
      error.message.erase(0, own.name.size() + 2);
      if (error.code == ErrorCode::Limit) {
        return std::ranges::count(error.hints, Remedy::RaiseMaxSize, &Hint::remedy) > 0
                   ? within("unpacked, with the other files", too_large(options.max_size))
                   : error;
      }
      // The other remedies apply to a whole save, not to one file in it.
      std::erase_if(error.hints, [](auto& hint) { return hint.remedy != Remedy::GivePassword; });
      error.code = ErrorCode::Damaged;
      return should_parse(sections[index].id, content.view())
                 ? error
                 : unread_file("in no format that can be read");
    }
    count_unwrapped(index, (*read)->bytes.size());
    if ((*read)->root_is_synthetic) {
      return unread_file(
          fmt::format("a save in the format {} inside another save", (*read)->format));
    }
    return Document(std::move(*read));
  }

  Result<ViewPtr> payload(std::size_t index) const override {
    SAVE_TRY(document, file(index));
    return document.model().root;
  }
  std::string_view stored_payload(std::size_t index) const override {
    return contents_[index].view();
  }
  Bytes payload_text(std::size_t index) const override {
    const Result<ViewPtr> view = payload(index);
    return view ? (*view)->text() : contents_[index];
  }
  std::size_t payload_size(std::size_t index) const override { return contents_[index].size(); }

  Result<Bytes> rewrite(std::span<const SectionChange> changes) const override {
    SAVE_TRY(changed, changed_files(changes));
    return archive_.with_files(changed);
  }

  Result<Bytes> copy_files(const std::map<std::size_t, Bytes>& contents,
                           const Renamer& rename) const override {
    FileMap kept;
    for (const auto& [index, content] : contents) {
      kept.emplace(sections[index].id, content);
    }
    for (const std::string& folder : empty_folders_) {
      kept.emplace(folder, Bytes());
    }
    FileMap renamed;
    for (const auto& [path, content] : kept) {
      if (const auto [at, fresh] = renamed.emplace(rename(path), content); !fresh) {
        return fail(ErrorCode::Ambiguous, "two files would both be called {}", at->first);
      }
    }
    return archive_.repacked(renamed, archive_.top.empty() ? "" : rename(archive_.top));
  }

  std::vector<std::string> differences_outside_paths(const Model& before) const override {
    const auto* other = dynamic_cast<const FilesModel*>(&before);
    if (other == nullptr) {
      return {before.name() + " is one file, and " + name() + " is a save with several files"};
    }
    std::vector<std::string> sentences;
    for (const auto& [one, two, which] :
         {std::tuple(other, this, "first"), std::tuple(this, other, "second")}) {
      for (const std::string& folder : one->empty_folders_) {
        const auto below = two->archive_.files.lower_bound(folder);
        if (below == two->archive_.files.end() || !below->first.starts_with(folder)) {
          sentences.push_back(fmt::format("only the {} has the empty folder {}", which, folder));
        }
      }
    }
    if (archive_.notes != other->archive_.notes) {
      sentences.emplace_back("the zip's comments, or bytes that belong to no file, differ");
    }
    return sentences;
  }

 private:
  Result<FileMap> changed_files(std::span<const SectionChange> changes) const {
    FileMap changed;
    for (const SectionChange& change : changes) {
      const auto failed = [&](Error error) {
        error.section = sections[change.index].id;
        return error;
      };
      const Result<Document> before = file(change.index);
      const Result<Document> after = before ? before->model().reread(change.stored) : before;
      if (!after) {
        return failed(after.error());
      }
      if (const auto fault = after->model().new_fault(before->model())) {
        return failed({ErrorCode::Refused, "the file could no longer be loaded: " + *fault});
      }
      changed.emplace(sections[change.index].id, after->bytes());
    }
    return changed;
  }

  // The size limit applies to the sum of the files after their own wrappers are removed. room_for()
  // and count_unwrapped() track how much the files that were opened so far have grown.
  std::size_t room_for(std::size_t index) const {
    const std::scoped_lock lock(mutex_);
    const std::size_t used = archive_.unpacked_size + unwrapped_total_;
    const std::size_t own = contents_[index].size() + unwrapped_sizes_[index];
    return options.max_size - std::min(options.max_size, used - own);
  }
  void count_unwrapped(std::size_t index, std::size_t size) const {
    const std::scoped_lock lock(mutex_);
    const std::size_t growth = size - std::min(size, contents_[index].size());
    unwrapped_total_ += growth - std::exchange(unwrapped_sizes_[index], growth);
  }

  Archive archive_;
  std::vector<Bytes> contents_;  // For each section.
  std::vector<std::string> empty_folders_;
  mutable std::mutex mutex_;
  mutable std::vector<std::size_t> unwrapped_sizes_;
  mutable std::size_t unwrapped_total_ = 0;
};

Result<ModelPtr> read_files(const SaveInput& input) {
  if (!starts_like_archive(input.bytes.view())) {
    return fail(ErrorCode::Damaged, "it does not start with a zip signature");
  }
  SAVE_TRY(archive, Archive::read(input.bytes, input.options.max_size));
  SAVE_TRY(empty, read_json_view(std::string("{}"), {}));
  return ModelPtr(std::make_unique<FilesModel>(std::move(archive), empty));
}

}  // namespace

constexpr Syntax kZipSyntax{
    .format = {.id = "zip",
               .endings = kZipEndings,
               .traits =
                   [](std::string_view /*file_name*/, std::string_view head) {
                     return FileTraits{.is_save = starts_like_archive(head)};
                   },
               .has_sections = true,
               .read = read_files},
    .bid = [](std::string_view bytes) {
      return starts_like_archive(bytes) ? Confidence::Certain : Confidence::No;
    }};

constexpr SaveLayout kTreeLayout{.format = {.id = "tree", .has_sections = true, .read = read_files},
                                 .syntax = &kZipSyntax,
                                 .bid = [](const SaveInput& input) {
                                   return is_packed_tree(input.bytes.view()) ? Confidence::Certain
                                                                             : Confidence::No;
                                 }};

}  // namespace save
