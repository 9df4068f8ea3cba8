#include "backends/sql/table_backend.hpp"

#include <algorithm>
#include <utility>

#include "backends/location.hpp"
#include "backends/records.hpp"
#include "backends/sql/parts_table.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "core/utf8.hpp"

namespace save::sql {
namespace {

// A foreign key that points at the saves' table.
struct Reference {
  std::string name;  // Of the table that has it.
  std::string from;  // The rest is SQL.
  std::string columns{};
  std::string targets{};
};

struct Table {
  Column slot;
  Column data;
  std::vector<Column> others;
  bool rolls_back = true;
  std::optional<std::vector<Reference>> references{};  // Once a row is to be deleted.
};

struct FoundRow {
  Record record;
  bool exists = false;  // A row whose data is NULL holds no save.
  bool is_blob = false;
  std::optional<std::string> lookalike;  // Another name that the column takes for this one.
};

class TableBackend final : public RecordBackend {
 public:
  TableBackend(std::unique_ptr<Database> database, const Location& where, std::size_t most)
      : RecordBackend(where, most),
        db_(std::move(database)),
        table_name_(option_of(where, "table", "saves")),
        slot_name_(option_of(where, "slot-column", "slot")),
        data_name_(option_of(where, "data-column", "data")),
        from_(db_->quoted(table_name_)),
        slot_(db_->quoted(slot_name_)),
        data_(db_->quoted(data_name_)),
        store_(db_->table_key(table_name_) + '.' + lowercase(data_name_)),
        parts_(*db_, store_) {}

  std::vector<std::string> identity(const SlotId& slot) override {
    std::vector<std::string> names = db_->identity();
    if (!names.empty()) {
      names.insert(names.end(), {store_, slot.name});
    }
    return names;
  }

  Result<Listing> list() override {
    Result<Listing> listing = list_rows();
    return listing ? std::move(listing) : in_store(listing.error());
  }

 private:
  Result<Listing> list_rows() {
    SAVE_TRY(exists, has_table());
    if (!exists) {
      return no_table();
    }
    SAVE_TRY(file_names, parts_.file_names());
    Listing listing;
    SAVE_CHECK(
        db_->run({fmt::format("SELECT {} FROM {} WHERE {} IS NOT NULL", slot_, from_, data_)},
                 [&](const Row& row) {
                   if (const std::string name(row[0].value_or("")); name.empty()) {
                     listing.skipped.emplace_back("a row with no slot name");
                   } else {
                     listing.slots.push_back({name, file_names[name]});
                   }
                 }));
    std::ranges::sort(listing.slots, {}, &SlotId::name);
    const auto repeats = std::ranges::unique(listing.slots, {}, &SlotId::name);
    listing.slots.erase(repeats.begin(), repeats.end());
    return listing;
  }

  Result<Record> fetch(const std::string& slot) override {
    SAVE_TRY(exists, has_table());
    Record record;
    SAVE_CHECK(!exists ? Result<void>() : db_->snapshot([&]() -> Result<void> {
      SAVE_TRY(row, find(slot, ""));
      record = std::move(row.record);
      return {};
    }));
    return record;
  }

  Result<Parts> parts(const std::string& slot, std::string_view prefix) override {
    SAVE_TRY(exists, has_table());
    return exists ? parts_.get(slot, prefix, "") : Parts();
  }

  Result<RestOfRow> rest_of_row(const std::string& slot) override {
    SAVE_TRY(exists, has_table());
    RestOfRow rest{{}, exists && table_->data.nullable};
    SAVE_CHECK(exists ? add_referring_rows(slot, rest) : Result<void>());
    if (!exists || table_->others.empty()) {
      return rest;
    }
    std::string tests;
    for (const Column& column : table_->others) {
      tests += (tests.empty() ? "" : ", ") + db_->quoted(column.name) + " IS NOT NULL";
    }
    SAVE_CHECK(db_->run(Statement{fmt::format("SELECT {} FROM {}", tests, from_)} + where(slot),
                        [&](const Row& row) {
                          for (std::size_t i = 0; i < row.size(); ++i) {
                            if (row[i] == "1") {
                              rest.columns.push_back(table_->others[i].name);
                            }
                          }
                        }));
    return rest;
  }

  Result<std::vector<Reference>> read_references() {
    std::vector<Reference> found;
    std::string key;
    SAVE_CHECK(
        db_->run({std::string(db_->dialect().list_references), {table_name_}}, [&](const Row& row) {
          const bool first = std::exchange(key, std::string(*row[0])) != *row[0];
          if (first) {
            found.push_back(
                {std::string(*row[2]), db_->quoted(*row[1]) + '.' + db_->quoted(*row[2])});
          }
          found.back().columns += (first ? "" : ", ") + db_->quoted(*row[3]);
          found.back().targets += (first ? "" : ", ") + db_->quoted(*row[4]);
        }));
    return found;
  }

  // Deleting the row would delete these with it, or leave them pointing at nothing.
  Result<void> add_referring_rows(const std::string& slot, RestOfRow& rest) {
    if (!table_->references) {
      SAVE_TRY(references, read_references());
      table_->references = std::move(references);
    }
    for (const Reference& reference : *table_->references) {
      const Statement select{fmt::format("SELECT 1 FROM {} WHERE ({}) IN (SELECT {} FROM {}",
                                         reference.from, reference.columns, reference.targets,
                                         from_)};
      SAVE_CHECK(db_->run(select + where(slot) + Statement{") LIMIT 1"}, [&](const Row& /*row*/) {
        rest.columns.push_back("dependent rows in " + reference.name);
      }));
    }
    return {};
  }

  Result<void> commit(const std::string& slot, const RecordChange& change) override {
    SAVE_CHECK(db_->connect(Access::Write));
    const bool creates_inside = db_->dialect().creates_in_transaction;
    SAVE_CHECK(creates_inside ? Result<void>() : create_tables(change));
    std::vector<std::string> locked;
    if (table_ && !table_->rolls_back) {
      SAVE_TRY(has_parts, parts_.exists());
      locked =
          has_parts ? std::vector<std::string>{table_name_, kPartsTable} : std::vector{table_name_};
    }
    Result<void> done = db_->transaction(locked, [&]() -> Result<void> {
      SAVE_CHECK(creates_inside ? create_tables(change) : Result<void>());
      SAVE_TRY(row, find(slot, db_->dialect().lock_rows));
      SAVE_CHECK(expect(row.record, change));
      if (!row.exists && row.lookalike) {
        return fail(ErrorCode::Refused, "the table cannot tell this slot from \"{}\"",
                    *row.lookalike);
      }
      SAVE_CHECK(parts_.apply(slot, change));
      const Result<void> changed = change_row(slot, change, row);
      return changed || table_->rolls_back ? changed : undo(slot, change, row, changed.error());
    });
    if (!done) {
      table_.reset();
      parts_.forget();
    }
    return done;
  }

  Result<bool> has_table() {
    SAVE_TRY(exists, db_->connect(Access::Read));
    if (table_ || !exists) {
      return exists;
    }
    SAVE_TRY(columns, db_->columns(table_name_));
    if (columns.empty()) {
      return false;
    }
    SAVE_TRY(slot, column_named(columns, slot_name_, "slot-column"));
    SAVE_TRY(data, column_named(columns, data_name_, "data-column"));
    if (slot.name == data.name) {
      return fail(ErrorCode::Usage, "slot-column and data-column are both \"{}\"", slot.name);
    }
    std::erase_if(columns, [&](const Column& column) {
      return column.derived || column.name == slot.name || column.name == data.name;
    });
    SAVE_TRY(rolls_back, db_->rolls_back(table_name_));
    table_ = {slot, data, columns, rolls_back};
    return true;
  }

  Result<Column> column_named(const std::vector<Column>& columns, const std::string& name,
                              std::string_view option) const {
    std::vector<std::string> names;
    for (const Column& column : columns) {
      if (lowercase(column.name) == lowercase(name)) {
        return column;
      }
      if (!column.derived) {
        names.push_back(column.name);
      }
    }
    return fail(ErrorCode::NotFound,
                R"(the table "{}" has no column "{}"; it has {}. Name one with {}=)", table_name_,
                name, listed(names), option);
  }

  Error no_table() {
    const Result<bool> exists = db_->connect(Access::Read);
    if (exists && !*exists) {
      return fail(ErrorCode::NotFound, "no such database");
    }
    std::vector<std::string> tables;
    SAVE_CHECK(db_->run({std::string(db_->dialect().list_tables)},
                        [&](const Row& row) { tables.emplace_back(*row[0]); }));
    std::erase(tables, kPartsTable);
    return fail(ErrorCode::NotFound, "no table \"{}\"; it has {}", table_name_,
                tables.empty() ? "no tables" : listed(tables) + ". Name one with ?table=");
  }

  Result<void> create_tables(const RecordChange& change) {
    SAVE_TRY(existed, has_table());
    if (!existed) {
      SAVE_CHECK(
          db_->run({fmt::format(fmt::runtime(db_->dialect().create_saves), from_, slot_, data_)}));
    }
    SAVE_TRY(exists, has_table());
    if (!exists) {
      return no_table();
    }
    const Result<void> created = change.added.empty() ? Result<void>() : parts_.create();
    return created || !change.needs_parts()
               ? Result<void>()
               : within("its backup and companions need the table savetool_parts", created.error());
  }

  Statement where(const std::string& slot) const {
    return Statement{" WHERE "} + db_->similar(table_->slot, slot) + Statement{" AND "} +
           db_->exact(table_->slot, slot);
  }

  // `ending` follows each SELECT.
  Result<FoundRow> find(const std::string& slot, std::string_view ending) {
    FoundRow found;
    std::size_t rows = 0;
    bool over_limit = false;
    // SQLite's length() counts the characters of text, so read() checks the bytes again.
    const Statement select{fmt::format(
        "SELECT {0}, {3}, length({1}) > {4}, CASE WHEN length({1}) > {4} THEN NULL ELSE {1} END "
        "FROM {2} WHERE ",
        slot_, data_, from_, fmt::format(fmt::runtime(db_->dialect().is_blob), data_), max_size())};
    SAVE_CHECK(db_->run(select + db_->similar(table_->slot, slot) + Statement{std::string(ending)},
                        [&](const Row& row) {
                          if (row[0] != slot) {
                            found.lookalike = row[0];
                            return;
                          }
                          ++rows;
                          found.is_blob = row[1] == "1";
                          over_limit = row[2] == "1";
                          if (row[3]) {
                            found.record.value = std::string(*row[3]);
                          }
                        }));
    if (rows > 1) {
      return fail(ErrorCode::Ambiguous, "{} rows have this slot name", rows);
    }
    if (over_limit) {
      return too_large(max_size());
    }
    found.exists = rows == 1;
    SAVE_TRY(companions, found.record.value ? parts_.get(slot, kCompanionParts, ending) : Parts());
    found.record.companions = std::move(companions);
    return found;
  }

  Result<void> change_row(const std::string& slot, const RecordChange& change,
                          const FoundRow& row) {
    SAVE_TRY(rest, change.value ? RestOfRow{} : rest_of_row(slot));
    SAVE_CHECK(change.value || (!rest.columns.empty() && rest.can_stay)
                   ? put_value(slot, change.value, row)
                   : db_->run(Statement{"DELETE FROM " + from_} + where(slot)));
    SAVE_TRY(stored, find(slot, db_->dialect().lock_rows));
    if (bundle_of(stored.record) == change.after) {
      return {};
    }
    return change.value ? fail(ErrorCode::Refused,
                               "the table would alter the slot's name or bytes, so nothing was "
                               "written")
                        : fail(ErrorCode::Io, "the database did not delete the row");
  }

  // Text goes in as text, which games and database shells read as they would their own.
  Result<void> put_value(const std::string& slot, const std::optional<Bytes>& value,
                         const FoundRow& row) {
    Statement data{"NULL"};
    if (value) {
      const std::string_view bytes = value->view();
      const bool as_text = !row.is_blob && is_text(bytes);
      data = {"?", {as_text ? Parameter(bytes) : Parameter(Blob{bytes})}};
    }
    const std::string_view on_conflict = db_->dialect().on_conflict;
    if (!row.exists) {
      return db_->run(Statement{fmt::format("INSERT{} INTO {} ({}, {}) VALUES (?, ", on_conflict,
                                            from_, slot_, data_),
                                {slot}} +
                      data + Statement{")"});
    }
    for (const Column& column : table_->others) {
      data.sql += column.stamps_itself ? fmt::format(", {0} = {0}", db_->quoted(column.name)) : "";
    }
    return db_->run(Statement{fmt::format("UPDATE{} {} SET {} = ", on_conflict, from_, data_)} +
                    data + where(slot));
  }

  // For a table with no rollback, which is locked meanwhile. No similar row was there before a new
  // one, and the table may have altered its name.
  Error undo(const std::string& slot, const RecordChange& change, const FoundRow& row,
             Error error) {
    const bool undone =
        change.value && (row.exists ? put_value(slot, row.record.value, row)
                                    : db_->run(Statement{"DELETE FROM " + from_ + " WHERE "} +
                                               db_->similar(table_->slot, slot)));
    const Result<FoundRow> now = find(slot, "");
    if (!now || now->record.value != row.record.value || (!undone && now->lookalike)) {
      error.storage = StorageState::Unknown;
    }
    return error;
  }

  std::unique_ptr<Database> db_;
  std::string table_name_;
  std::string slot_name_;
  std::string data_name_;
  std::string from_;  // The same three, quoted for SQL.
  std::string slot_;
  std::string data_;
  std::string store_;  // "table.column": which saves a row of savetool_parts belongs to.
  PartsTable parts_;
  std::optional<Table> table_;  // Once it is known to exist.
};

}  // namespace

std::unique_ptr<SaveBackend> open_table(std::unique_ptr<Database> database,
                                        const Location& location, const BackendOptions& options) {
  return std::make_unique<TableBackend>(std::move(database), location, options.max_size);
}

}  // namespace save::sql
