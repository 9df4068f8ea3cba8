// The table backend's class. table_backend.cpp handles single slots, and table_batches.cpp handles
// many at once.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/records.hpp"
#include "backends/sql/dependents.hpp"
#include "backends/sql/extras_table.hpp"

namespace save::sql {

struct Table {
  Column slot;
  Column data;
  std::vector<Column> others;
  TableKind kind;
  std::optional<Dependents> dependents{};  // Read when the first row is to be deleted.
};

struct FoundRow {
  Record record;
  bool exists = false;  // A row whose data is NULL holds no save.
  bool is_blob = false;
  // Another slot's name that the column's collation treats as equal.
  std::optional<std::string> lookalike;
  bool unclear = false;  // Set by find_many() if the row must be read with find().
  Extras extras{};  // Set by find_many(): all the extras, as ExtrasTable::of_slots() gives them.
};

class TableBackend final : public RecordBackend {
 public:
  TableBackend(std::unique_ptr<Database> database, const Location& where, std::size_t most);

  std::vector<std::string> identity(const SlotId& slot) override;
  Result<Listing> list() override { return list_by_pages(*this); }
  Result<Listing> list_page(const std::string& cursor) override;
  std::optional<std::string> read_head(const SlotId& slot, std::size_t size) override;
  Result<void> check_move_from(const std::vector<std::string>& source) override;
  Result<void> check_storable(const SlotId& slot, const Bundle& next) override;

 private:
  using FoundRows = std::map<std::string, FoundRow, std::less<>>;

  Result<Record> fetch(const std::string& slot) override;
  Result<Extras> extras(const std::string& slot, std::string_view prefix) override;
  Result<RestOfRow> rest_of_row(const std::string& slot) override;
  Result<void> check_writable() override { return db_->check_writable(); }
  Result<void> delete_row(const std::string& slot);
  Result<void> commit(const std::string& slot, const RecordChange& change) override;
  Result<bool> has_table();
  Result<Column> column_named(const std::vector<Column>& columns, const std::string& name,
                              std::string_view option) const;
  Error no_table();
  Error view_refusal() const;
  Result<void> create_tables(const RecordChange& change);
  Statement where(const std::string& slot) const;
  // `ending` is appended to each SELECT, as with Dialect::lock_rows.
  Result<FoundRow> find(const std::string& slot, std::string_view ending);
  Result<void> change_row(const std::string& slot, const RecordChange& change, const FoundRow& row);
  // Text is stored as text, so that games and database shells read it like their own values.
  Result<void> put_value(const std::string& slot, const std::optional<Bytes>& value,
                         const FoundRow& row);
  // Undoes a write to a table that cannot roll back. The table must still be locked. A new row is
  // found with Database::similar(), since the table may have altered its name. That is safe,
  // because commit() has checked that no similar row existed before.
  Error undo(const std::string& slot, const RecordChange& change, const FoundRow& row, Error error);
  std::string is_blob() const;

  Result<Listing> page_of_rows(const std::string& cursor);
  Result<FoundRows> find_many(const std::vector<std::string>& slots, std::string_view ending);
  std::vector<std::optional<Record>> fetch_many(const std::vector<std::string>& slots) override;
  Result<void> change_rows(std::span<const SlotChange> changes, std::span<Committed> outcomes);
  void commit_many(std::span<const SlotChange> changes, std::span<Committed> outcomes) override;

  std::unique_ptr<Database> db_;
  std::string table_name_;
  std::string slot_name_;
  std::string data_name_;
  std::string from_;  // The same three, quoted for SQL.
  std::string slot_;
  std::string data_;
  std::string store_;  // "table.column": which saves a row of savetool_parts belongs to.
  ExtrasTable extras_;
  std::optional<Table> table_;  // Set once the table is known to exist.
};

}  // namespace save::sql
