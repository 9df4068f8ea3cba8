// Standard input and output, pipes and devices: one nameless slot that is read or written once.
#include <utility>

#include "backends/providers.hpp"
#include "base/error.hpp"
#include "os/files.hpp"

namespace save {
namespace {

class StreamBackend final : public SaveBackend {
 public:
  StreamBackend(std::string path, std::size_t max_size)
      : path_(std::move(path)), max_size_(max_size) {}

  Traits traits() const override { return {.stream = true}; }
  std::optional<SlotId> named_slot() const override { return SlotId{}; }
  std::string describe(const SlotId& /*slot*/) const override { return path_; }
  std::vector<std::string> identity(const SlotId& /*slot*/) override { return {}; }
  Result<Listing> list() override { return Listing{}; }
  Result<SlotId> place(const SlotId& /*incoming*/) override { return SlotId{}; }

  Result<std::optional<Bundle>> read(const SlotId& /*slot*/) override {
    if (path_ == "-") {
      SAVE_TRY(bytes, os::read_standard_input(max_size_));
      return std::optional(Bundle{bytes});
    }
    SAVE_TRY(bytes, os::read_file(path_, max_size_));
    return bytes ? std::optional(Bundle{*bytes}) : std::nullopt;
  }

  Result<void> write(const SlotId& /*slot*/, const Bundle& next,
                     const std::optional<Bundle>& /*previous*/, Backup /*backup*/) override {
    const Result<void> written = os::write_stream(path_, next.data().view());
    if (!written) {
      Error error = written.error();
      error.storage = StorageState::Unknown;
      return error;
    }
    return {};
  }

  Result<std::optional<Bundle>> backup(const SlotId& /*slot*/, const Bundle& /*current*/) override {
    return std::optional<Bundle>();
  }
  Result<std::vector<std::string>> belongings(const SlotId& /*slot*/) override {
    return undeletable();
  }
  Result<void> remove(const SlotId& /*slot*/, const Bundle& /*current*/) override {
    return undeletable();
  }

 private:
  Error undeletable() const {
    return fail(ErrorCode::Usage, "{}: a stream cannot be deleted", path_);
  }

  std::string path_;
  std::size_t max_size_;
};

}  // namespace

std::unique_ptr<SaveBackend> open_stream(std::string path, const BackendOptions& options) {
  return std::make_unique<StreamBackend>(std::move(path), options.max_size);
}

}  // namespace save
