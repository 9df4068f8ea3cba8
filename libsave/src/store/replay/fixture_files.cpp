#include "store/replay/fixture_files.hpp"

#include <utility>

#include "backends/file/folder.hpp"
#include "backends/location.hpp"
#include "os/files.hpp"
#include "store/recognise.hpp"
#include "store/replay/fixtures.hpp"

namespace save {

Result<Slot> FixtureFiles::slot_of(const std::string& fixture) {
  const Location location = location_of_fixture(fixture);
  const Result<os::FileType> type = os::file_type(location.target);
  if (location.scheme != "file" || !type ||
      (*type != os::FileType::Regular && *type != os::FileType::Missing)) {
    SAVE_TRY(store, Store::open(format_location(location), {}, {max_size_}));
    return store.slot();
  }
  if (!backend_ || folder_ != os::parent_of(fixture)) {
    SAVE_TRY(backend, SaveBackendRegistry().open(location, {max_size_, false, judge_file}));
    backend_ = std::move(backend);
    folder_ = os::parent_of(fixture);
  }
  return Slot(backend_, slot_of_file(os::stored_name(fixture)));
}

}  // namespace save
