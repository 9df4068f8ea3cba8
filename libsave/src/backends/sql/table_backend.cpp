#include "backends/sql/table_backend.hpp"

#include <utility>

#include "backends/location.hpp"
#include "backends/sql/table.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "os/storage_errors.hpp"

namespace save::sql {

TableBackend::TableBackend(std::unique_ptr<Database> database, const Location& where,
                           std::size_t most)
    : RecordBackend(where, most),
      db_(std::move(database)),
      table_name_(option_of(where, "table", "saves")),
      slot_name_(option_of(where, "slot-column", "slot")),
      data_name_(option_of(where, "data-column", "data")),
      from_(db_->quoted(table_name_)),
      slot_(db_->quoted(slot_name_)),
      data_(db_->quoted(data_name_)),
      store_(db_->table_key(table_name_) + '.' + lowercase(data_name_)),
      extras_(*db_, store_) {}

std::vector<std::string> TableBackend::identity(const SlotId& slot) {
  std::vector<std::string> names = db_->identity();
  if (!names.empty()) {
    names.insert(names.end(), {store_, slot.name});
  }
  return names;
}

Result<void> TableBackend::check_move_from(const std::vector<std::string>& source) {
  const Result<void> checked = db_->check_move_from(source);
  return checked ? checked : in_store(checked.error());
}

Result<void> TableBackend::check_storable(const SlotId& slot, const Bundle& next) {
  const Result<bool> exists = has_table();
  const Result<void> checked = !exists   ? exists.error()
                               : *exists ? db_->check_value(table_->data, next.data().view())
                                         : Result<void>();
  return checked ? checked : within(describe(slot), checked.error());
}

Result<Record> TableBackend::fetch(const std::string& slot) {
  SAVE_TRY(exists, has_table());
  Record record;
  if (!exists) {
    return record;
  }
  SAVE_CHECK(db_->snapshot([&]() -> Result<void> {
    SAVE_TRY(row, find(slot, ""));
    record = std::move(row.record);
    return {};
  }));
  return record;
}

std::optional<std::string> TableBackend::read_head(const SlotId& slot, std::size_t size) {
  const Result<bool> exists = has_table();
  return exists && *exists ? db_->read_head(table_name_, data_name_, where(slot.name), size)
                           : std::nullopt;
}

Result<Extras> TableBackend::extras(const std::string& slot, std::string_view prefix) {
  SAVE_TRY(exists, has_table());
  return exists ? extras_.get(slot, prefix, "") : Extras();
}

Result<RestOfRow> TableBackend::rest_of_row(const std::string& slot) {
  SAVE_TRY(exists, has_table());
  if (!exists) {
    return RestOfRow{};
  }
  // A view hides the other columns of its table, and the foreign keys that point at that.
  if (table_->kind.is_view) {
    if (!table_->data.nullable) {
      return view_refusal();
    }
    return RestOfRow{{"the rest of the row behind the view"}, true};
  }
  if (!table_->dependents) {
    SAVE_TRY(dependents, Dependents::of(*db_, table_name_));
    table_->dependents = std::move(dependents);
  }
  SAVE_TRY(dependent, table_->dependents->of_row(*db_, Statement{" FROM " + from_} + where(slot)));
  RestOfRow rest{std::move(dependent), table_->data.nullable};
  if (table_->others.empty()) {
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

Error TableBackend::view_refusal() const {
  return fail(ErrorCode::Refused,
              "\"{}\" is a view whose column \"{}\" cannot be NULL, and deleting through it "
              "would delete the whole row behind it; name the table itself with table=",
              table_name_, table_->data.name);
}

// Call it in a transaction, after rest_of_row().
Result<void> TableBackend::delete_row(const std::string& slot) {
  const auto count_rows = [&]() -> Result<std::size_t> {
    std::size_t count = 0;
    if (table_->dependents->reach_own_table()) {
      SAVE_CHECK(db_->run({"SELECT count(*) FROM " + from_}, [&](const Row& row) {
        count = parse_integer<std::size_t>(*row[0]).value_or(0);
      }));
    }
    return count;
  };
  SAVE_TRY(before, count_rows());
  if (const Result<void> deleted = db_->run(Statement{"DELETE FROM " + from_} + where(slot));
      !deleted) {
    return within("its row cannot be deleted", deleted.error());
  }
  SAVE_TRY(after, count_rows());
  if (before > after + 1) {
    return fail(ErrorCode::Refused,
                "a foreign key would delete {} with it, so nothing was deleted; wipe the dependent "
                "slots first",
                counted(before - after - 1, "other slot"));
  }
  return {};
}

Result<void> TableBackend::commit(const std::string& slot, const RecordChange& change) {
  SAVE_CHECK(db_->connect(Access::Write));
  SAVE_CHECK(db_->check_writable());
  const bool creates_inside = db_->dialect().creates_in_transaction;
  if (!creates_inside) {
    SAVE_CHECK(create_tables(change));
  }
  std::vector<std::string> locked;
  if (table_ && !table_->kind.rolls_back) {
    SAVE_TRY(has_extras, extras_.exists());
    locked =
        has_extras ? std::vector<std::string>{table_name_, kExtrasTable} : std::vector{table_name_};
  }
  Result<void> done = db_->transaction(locked, [&]() -> Result<void> {
    if (creates_inside) {
      SAVE_CHECK(create_tables(change));
    }
    SAVE_TRY(row, find(slot, db_->dialect().lock_rows));
    SAVE_CHECK(expect(row.record, change));
    if (!row.exists && row.lookalike) {
      return fail(ErrorCode::Refused, "the table cannot tell this slot from \"{}\"",
                  *row.lookalike);
    }
    SAVE_CHECK(extras_.apply(slot, change));
    const Result<void> changed = change_row(slot, change, row);
    return changed || table_->kind.rolls_back ? changed : undo(slot, change, row, changed.error());
  });
  if (!done) {
    // A dry run makes the same check, so both name the same cause.
    if (change.value && table_ && done.error().code == ErrorCode::Refused) {
      const Result<void> fits = db_->check_value(table_->data, change.value->view());
      if (!fits && fits.error().code == ErrorCode::Refused) {
        done = with_storage(fits, done.error().storage);
      }
    }
    table_.reset();
    extras_.forget();
  }
  return done;
}

Result<bool> TableBackend::has_table() {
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
  SAVE_TRY(kind, db_->kind_of_table(table_name_));
  table_ = {slot, data, columns, kind};
  return true;
}

Result<Column> TableBackend::column_named(const std::vector<Column>& columns,
                                          const std::string& name, std::string_view option) const {
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (lowercase(column.name) == lowercase(name)) {
      return column;
    }
    if (!column.derived) {
      names.push_back(column.name);
    }
  }
  return fail(
      ErrorCode::NotFound,
      R"(the table "{}" has no column "{}"; it has {}. Add &{}=NAME to the location, and put it in quotes)",
      table_name_, name, listed(names), option);
}

Error TableBackend::no_table() {
  const Result<bool> exists = db_->connect(Access::Read);
  if (exists && !*exists) {
    return fail(ErrorCode::NotFound, "no such database");
  }
  std::vector<std::string> tables;
  SAVE_CHECK(db_->run({std::string(db_->dialect().list_tables)},
                      [&](const Row& row) { tables.emplace_back(*row[0]); }));
  std::erase(tables, kExtrasTable);
  return fail(ErrorCode::NotFound, "no table \"{}\"; it has {}", table_name_,
              tables.empty() ? "no tables" : listed(tables) + ". Add ?table=NAME to the location");
}

Result<void> TableBackend::create_tables(const RecordChange& change) {
  SAVE_TRY(existed, has_table());
  if (!existed) {
    SAVE_CHECK(
        db_->run({fmt::format(fmt::runtime(db_->dialect().create_saves), from_, slot_, data_)}));
  }
  SAVE_TRY(exists, has_table());
  if (!exists) {
    return no_table();
  }
  const Result<void> created = change.added.empty() ? Result<void>() : extras_.create();
  return created || !change.needs_extras()
             ? Result<void>()
             : within("its backup and companions need the table savetool_parts", created.error());
}

Statement TableBackend::where(const std::string& slot) const {
  return Statement{" WHERE "} + db_->similar(table_->slot, {&slot, 1}) + Statement{" AND "} +
         db_->exact(table_->slot, slot);
}

Result<FoundRow> TableBackend::find(const std::string& slot, std::string_view ending) {
  FoundRow found;
  std::size_t rows = 0;
  bool over_limit = false;
  // SQLite's length() counts the characters of text, so read() checks the bytes again.
  const Statement select{fmt::format(
      "SELECT {0}, {3}, length({1}) > {4}, CASE WHEN length({1}) > {4} THEN NULL ELSE {1} END "
      "FROM {2} WHERE ",
      slot_, data_, from_, is_blob(), max_size())};
  SAVE_CHECK(
      db_->run(select + db_->similar(table_->slot, {&slot, 1}) + Statement{std::string(ending)},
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
  SAVE_TRY(companions, found.record.value ? extras_.get(slot, kCompanionPrefix, ending) : Extras());
  found.record.companions = std::move(companions);
  return found;
}

Result<void> TableBackend::change_row(const std::string& slot, const RecordChange& change,
                                      const FoundRow& row) {
  SAVE_TRY(rest, change.value ? RestOfRow{} : rest_of_row(slot));
  // The row is locked, so no row can come to depend on it after this check.
  if (change.is_move) {
    SAVE_CHECK(rest.check_movable());
  }
  const Result<void> changed = change.value || (!rest.columns.empty() && rest.can_stay)
                                   ? put_value(slot, change.value, row)
                                   : delete_row(slot);
  // SQLite lists no constraints for a view's columns, so only the attempt shows them.
  if (!changed && !change.value && table_->kind.is_view &&
      changed.error().code == ErrorCode::Refused) {
    return within(changed.error().message, view_refusal());
  }
  SAVE_CHECK(changed);
  SAVE_TRY(stored, find(slot, db_->dialect().lock_rows));
  if (bundle_of(stored.record) == change.after) {
    return {};
  }
  return change.value ? fail(ErrorCode::Refused,
                             "the table would alter the slot's name or bytes, so nothing was "
                             "written")
                      : fail(ErrorCode::Io, "the database did not delete the row");
}

Result<void> TableBackend::put_value(const std::string& slot, const std::optional<Bytes>& value,
                                     const FoundRow& row) {
  Statement data{"NULL"};
  if (value) {
    const std::string_view bytes = value->view();
    const bool as_text = !row.is_blob && !table_->data.only_blobs && is_text(bytes);
    data = {"?", {as_text ? Parameter(bytes) : Parameter(Blob{bytes})}};
  }
  const std::string_view on_conflict = db_->dialect().on_conflict;
  if (!row.exists) {
    return db_->run(Statement{fmt::format("INSERT{} INTO {} ({}, {}) VALUES (?, ", on_conflict,
                                          from_, slot_, data_),
                              {table_->slot.only_blobs ? Parameter(Blob{slot}) : Parameter(slot)}} +
                    data + Statement{")"});
  }
  for (const Column& column : table_->others) {
    data.sql += column.stamps_itself ? fmt::format(", {0} = {0}", db_->quoted(column.name)) : "";
  }
  return db_->run(Statement{fmt::format("UPDATE{} {} SET {} = ", on_conflict, from_, data_)} +
                  data + where(slot));
}

Error TableBackend::undo(const std::string& slot, const RecordChange& change, const FoundRow& row,
                         Error error) {
  const bool undone =
      change.value && (row.exists ? put_value(slot, row.record.value, row)
                                  : db_->run(Statement{"DELETE FROM " + from_ + " WHERE "} +
                                             db_->similar(table_->slot, {&slot, 1})));
  const Result<FoundRow> now = find(slot, "");
  if (!now || now->record.value != row.record.value || (!undone && now->lookalike)) {
    error.storage = StorageState::Unknown;
  }
  return error;
}

std::string TableBackend::is_blob() const {
  return fmt::format(fmt::runtime(db_->dialect().type_of), data_) + " = 'blob'";
}

std::unique_ptr<SaveBackend> open_table(std::unique_ptr<Database> database,
                                        const Location& location, const BackendOptions& options) {
  return std::make_unique<TableBackend>(std::move(database), location, options.max_size);
}

}  // namespace save::sql
