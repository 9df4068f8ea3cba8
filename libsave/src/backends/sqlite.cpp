// Saves as rows. The table may be a game's own, so only its slot and data columns are touched.
// What else belongs to a slot (companions, file name, backup) goes in the table savetool_parts.
#include <algorithm>

#include <utility>

#include "backends/location.hpp"
#include "backends/providers.hpp"
#include "backends/sqlite_connection.hpp"
#include "backends/sqlite_parts.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/strings.hpp"
#include "core/utf8.hpp"
#include "os/files.hpp"

namespace save {
namespace {

using sqlite::Access;
using sqlite::Blob;
using sqlite::Parameter;
using sqlite::Row;

constexpr std::string_view kFileName = "file-name";
constexpr std::string_view kBackup =
    "backup:";  // Then the digest of what replaced it, and the part.
constexpr std::string_view kCompanion = "companion:";  // Then the part.
constexpr std::string_view kNoMain = "absent";  // A companion that says: the empty row is no part.

std::string option(const Location& location, const std::string& name, std::string_view fallback) {
  const auto found = location.options.find(name);
  return found == location.options.end() ? std::string(fallback) : found->second;
}

class SqliteBackend final : public SaveBackend {
 public:
  SqliteBackend(Location location, std::size_t max_size)
      : location_(std::move(location)),
        max_size_(max_size),
        table_name_(option(location_, "table", "saves")),
        table_(sqlite::identifier(table_name_)),
        slot_(sqlite::identifier(option(location_, "slot-column", "slot"))),
        data_(sqlite::identifier(option(location_, "data-column", "data"))),
        store_(lowercase(table_name_ + '.' + option(location_, "data-column", "data"))) {}

  Traits traits() const override { return {.reads_back = true}; }

  std::optional<SlotId> named_slot() const override {
    const std::string name = option(location_, "slot", "");
    return name.empty() ? std::nullopt : std::optional(SlotId{name});
  }

  std::string describe(const SlotId& slot) const override {
    Location location = location_;
    location.options["slot"] = slot.name;
    return format_location(location);
  }

  std::vector<std::string> identity(const SlotId& slot) const override {
    const std::string file = os::file_identity(location_.target);
    return file.empty() ? std::vector<std::string>{} : std::vector{file, store_, slot.name};
  }

  Result<Listing> list() override {
    SAVE_TRY(exists, connect(Access::Read));
    if (!exists) {
      return fail(ErrorCode::NotFound, "sqlite:{}: no such database", location_.target);
    }
    SAVE_TRY(has_saves, has_saves_table());
    if (!has_saves) {
      return no_table();
    }
    SAVE_TRY(file_names, parts().of_all_slots(kFileName));
    Listing listing;
    SAVE_CHECK(
        db().run(fmt::format("SELECT {} FROM {} WHERE typeof({}) <> 'null'", slot_, table_, data_),
                 {}, [&](const Row& row) {
                   const std::string name(row.bytes(0));
                   listing.slots.push_back({name, file_names[name]});
                 }));
    std::ranges::sort(listing.slots, {}, &SlotId::name);
    const auto repeats = std::ranges::unique(listing.slots, {}, &SlotId::name);
    listing.slots.erase(repeats.begin(), repeats.end());
    return listing;
  }

  Result<SlotId> complete(const SlotId& slot) override {
    SAVE_TRY(has_saves, has_saves_table());
    SAVE_TRY(stored, has_saves ? parts().get(slot.name, kFileName) : Bundle());
    return SlotId{slot.name, std::string(stored.data().view())};
  }

  Result<std::optional<Bundle>> read(const SlotId& slot) override {
    SAVE_TRY(has_saves, has_saves_table());
    if (!has_saves) {
      return std::optional<Bundle>();
    }
    std::optional<Bundle> bundle;
    SAVE_CHECK(db().snapshot([&]() -> Result<void> {
      SAVE_TRY(found, find(slot));
      bundle = std::move(found.bundle);
      return {};
    }));
    return bundle;
  }

  Result<void> write(const SlotId& slot, const Bundle& next, const std::optional<Bundle>& previous,
                     Backup backup) override {
    SAVE_CHECK(connect(Access::Create));
    return db().transaction([&]() -> Result<void> {
      SAVE_CHECK(db().run(fmt::format(
          "CREATE TABLE IF NOT EXISTS {} ({} TEXT PRIMARY KEY NOT NULL, {} BLOB NOT NULL)", table_,
          slot_, data_)));
      SAVE_TRY(found, expect(slot, previous));
      if (!previous) {
        SAVE_CHECK(parts().drop(slot.name, ""));  // Of an earlier slot of this name.
      } else if (backup == Backup::Keep) {
        SAVE_CHECK(parts().drop(slot.name, kBackup));
        SAVE_CHECK(put_parts(slot, std::string(kBackup) + digest(next), *previous));
      }
      Bundle companions = next;
      if (companions.parts.erase(Bundle::kMain) == 0) {
        companions.parts.emplace(kNoMain, Bytes());
      }
      SAVE_CHECK(parts().drop(slot.name, kCompanion));
      SAVE_CHECK(put_parts(slot, std::string(kCompanion), companions));
      SAVE_CHECK(put_row(slot, next, found));
      return slot.file_name.empty() ? Result<void>()
                                    : parts().put(slot.name, kFileName, slot.file_name);
    });
  }

  Result<std::optional<Bundle>> backup(const SlotId& slot, const Bundle& current) override {
    SAVE_CHECK(connect(Access::Write));
    SAVE_TRY(found, parts().get(slot.name, std::string(kBackup) + digest(current)));
    if (!found.parts.empty()) {
      return std::optional(std::move(found));
    }
    SAVE_TRY(others, parts().get(slot.name, kBackup));
    if (others.parts.empty()) {
      return std::optional<Bundle>();
    }
    return within(describe(slot), stale_backup());
  }

  Result<std::vector<std::string>> belongings(const SlotId& slot) override {
    SAVE_TRY(bundle, read(slot));
    if (!bundle) {
      return std::vector<std::string>{};
    }
    SAVE_TRY(rest, rest_of_row(slot));
    std::vector<std::string> things{describe(slot)};
    if (!rest.columns.empty()) {
      things[0] += (rest.can_stay ? " (its row stays, with " : " (with its row's ") +
                   listed(rest.columns) + ')';
    }
    for (const auto& part : bundle->parts) {
      if (!part.first.empty()) {
        things.push_back(describe(slot) + " (its " + part.first + ')');
      }
    }
    SAVE_TRY(backups, parts().get(slot.name, kBackup));
    if (!backups.parts.empty()) {
      things.push_back(describe(slot) + " (its backup)");
    }
    return things;
  }

  Result<void> check_movable(const SlotId& slot) override {
    SAVE_TRY(rest, rest_of_row(slot));
    if (rest.columns.empty() || rest.can_stay) {
      return {};
    }
    return fail(ErrorCode::Refused,
                "{}: deleting its row would lose {}, which a copy does not hold; copy it, and then "
                "use wipe",
                describe(slot), listed(rest.columns));
  }

  Result<void> remove(const SlotId& slot, const Bundle& current) override {
    SAVE_CHECK(connect(Access::Write));
    return db().transaction([&]() -> Result<void> {
      SAVE_CHECK(expect(slot, current));
      SAVE_CHECK(parts().drop(slot.name, ""));
      SAVE_TRY(rest, rest_of_row(slot));
      SAVE_CHECK(db().run(
          !rest.columns.empty() && rest.can_stay
              ? fmt::format("UPDATE OR ABORT {} SET {} = NULL WHERE {}", table_, data_, exact_row())
              : fmt::format("DELETE FROM {} WHERE {}", table_, exact_row()),
          keys(slot)));
      SAVE_TRY(left, find(slot));
      if (left.bundle) {
        return fail(ErrorCode::Io, "{}: the database did not delete the row", describe(slot));
      }
      return {};
    });
  }

 private:
  struct Found {
    std::optional<Bundle> bundle;
    bool has_row = false;  // A row whose data is NULL holds no save.
    bool is_blob = false;
    std::optional<std::string> lookalike;  // Another name that the column takes for this one.
  };

  sqlite::Connection& db() { return *connection_; }
  sqlite::Parts parts() { return {db(), store_}; }

  // False if there is no database and `access` does not create one.
  Result<bool> connect(Access access) {
    if (connection_ && (writable_ || access == Access::Read)) {
      return true;
    }
    SAVE_TRY(type, os::file_type(location_.target));
    if (type == os::FileType::Missing && access == Access::Read) {
      return false;
    }
    SAVE_TRY(connection, sqlite::Connection::open(location_.target, access));
    connection_ = std::make_unique<sqlite::Connection>(std::move(connection));
    writable_ = access != Access::Read;
    return true;
  }

  // Connects for reading, if nothing has yet.
  Result<bool> has_saves_table() {
    SAVE_TRY(exists, connect(Access::Read));
    return exists ? db().has_table(table_name_) : Result<bool>(false);
  }

  Error no_table() {
    std::vector<std::string> tables;
    const Result<void> read =
        db().run("SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'savetool_parts'",
                 {}, [&](const Row& row) { tables.emplace_back(row.bytes(0)); });
    return !read ? read.error()
                 : fail(ErrorCode::NotFound, "sqlite:{}: no table \"{}\"; it has {}",
                        location_.target, table_name_,
                        tables.empty() ? "no tables" : listed(tables) + ". Name one with ?table=");
  }

  // A game's slot column may hold text, blobs or integers, and SQLite tells the three apart.
  static std::vector<Parameter> keys(const SlotId& slot) {
    const auto number = parse_integer<std::int64_t>(slot.name);
    return {slot.name, Blob{slot.name}, number ? Parameter(*number) : Parameter(slot.name)};
  }
  std::string similar_rows() const { return slot_ + " IN (?1, ?2, ?3)"; }
  std::string exact_row() const {
    return fmt::format("{} AND CAST({} AS TEXT) = ?1 COLLATE BINARY", similar_rows(), slot_);
  }

  Result<Found> find(const SlotId& slot) {
    Found found;
    std::size_t rows = 0;
    bool over_limit = false;
    // length() reads no blob. For text it counts characters, so the bytes are checked again.
    const std::string sql = fmt::format(
        "SELECT {0}, length({1}) > {4}, CASE WHEN length({1}) > {4} THEN NULL ELSE {1} END "
        "FROM {2} WHERE {3}",
        slot_, data_, table_, similar_rows(), max_size_);
    SAVE_CHECK(db().run(sql, keys(slot), [&](const Row& row) {
      if (row.bytes(0) != slot.name) {
        found.lookalike = row.bytes(0);
        return;
      }
      ++rows;
      found.is_blob = row.is_blob(2);
      over_limit = row.bytes(1) == "1";
      found.has_row = true;
      if (!row.is_null(2)) {
        found.bundle = Bundle{std::string(row.bytes(2))};
      }
    }));
    if (rows > 1) {
      return fail(ErrorCode::Ambiguous, "{}: {} rows have this slot name", describe(slot), rows);
    }
    if (found.bundle) {
      SAVE_TRY(companions, parts().get(slot.name, kCompanion));
      if (companions.parts.erase(std::string(kNoMain)) > 0 && found.bundle->size() == 0) {
        found.bundle->parts.clear();
      }
      found.bundle->parts.merge(companions.parts);
    }
    if (over_limit || (found.bundle && found.bundle->size() > max_size_)) {
      return within(describe(slot), too_large(max_size_));
    }
    return found;
  }

  // What the slot's row holds besides the slot.
  struct Rest {
    std::vector<std::string> columns;
    bool can_stay = false;  // The data column may be NULL.
  };

  Result<Rest> rest_of_row(const SlotId& slot) {
    Rest rest;
    SAVE_TRY(has_saves, has_saves_table());
    if (!has_saves) {
      return rest;
    }
    SAVE_CHECK(db().run(
        fmt::format("SELECT * FROM {} WHERE {}", table_, exact_row()), keys(slot),
        [&](const Row& row) {
          for (int i = 0; i < row.columns(); ++i) {
            const std::string quoted = lowercase(sqlite::identifier(row.column_name(i)));
            if (!row.is_null(i) && quoted != lowercase(slot_) && quoted != lowercase(data_)) {
              rest.columns.emplace_back(row.column_name(i));
            }
          }
        }));
    SAVE_CHECK(db().run(R"(SELECT name FROM pragma_table_info(?1) WHERE NOT "notnull")",
                        {table_name_}, [&](const Row& row) {
                          rest.can_stay =
                              rest.can_stay ||
                              lowercase(sqlite::identifier(row.bytes(0))) == lowercase(data_);
                        }));
    return rest;
  }

  Result<Found> expect(const SlotId& slot, const std::optional<Bundle>& expected) {
    SAVE_TRY(found, find(slot));
    if (found.bundle != expected) {
      return within(describe(slot), conflict());
    }
    return std::move(found);
  }

  // Text goes in as TEXT, which games and the sqlite3 shell read as they would their own.
  Result<void> put_row(const SlotId& slot, const Bundle& next, const Found& found) {
    if (!found.has_row && found.lookalike) {
      return fail(ErrorCode::Refused, "{}: the table cannot tell this slot from \"{}\"",
                  describe(slot), *found.lookalike);
    }
    const Bytes main = next.data();
    const std::string_view bytes = main.view();
    const bool as_text = !found.is_blob && bytes.find('\0') == std::string::npos && is_utf8(bytes);
    std::vector<Parameter> parameters = keys(slot);
    parameters.push_back(as_text ? Parameter(bytes) : Parameter(Blob{bytes}));
    // OR ABORT overrides a table's ON CONFLICT REPLACE, which would delete another row.
    SAVE_CHECK(db().run(
        found.has_row
            ? fmt::format("UPDATE OR ABORT {} SET {} = ?4 WHERE {}", table_, data_, exact_row())
            : fmt::format("INSERT OR ABORT INTO {} ({}, {}) VALUES (?1, ?4)", table_, slot_, data_),
        parameters));
    SAVE_TRY(stored, find(slot));
    if (stored.bundle != next) {
      return fail(ErrorCode::Refused,
                  "{}: the table would alter the slot's name or bytes, so nothing was written",
                  describe(slot));
    }
    return {};
  }

  Result<void> put_parts(const SlotId& slot, const std::string& prefix, const Bundle& bundle) {
    for (const auto& [part, bytes] : bundle.parts) {
      SAVE_CHECK(parts().put(slot.name, prefix + part, bytes.view()));
    }
    return {};
  }

  Location location_;
  std::size_t max_size_;
  std::string table_name_;
  std::string table_;  // These three are quoted for SQL.
  std::string slot_;
  std::string data_;
  std::string store_;  // "table.column": which saves a row of savetool_parts belongs to.
  std::unique_ptr<sqlite::Connection> connection_;
  bool writable_ = false;
};

}  // namespace

SaveBackendProvider sqlite_provider() {
  return {"sqlite",
          "sqlite",
          {"slot", "table", "slot-column", "data-column"},
          [](const Location& location, const BackendOptions& options) {
            return std::unique_ptr<SaveBackend>(
                std::make_unique<SqliteBackend>(location, options.max_size));
          }};
}

}  // namespace save
