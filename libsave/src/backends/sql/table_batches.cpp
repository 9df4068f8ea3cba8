// Many rows at once: listing by pages, and reading and writing in a few statements.
#include <algorithm>
#include <utility>

#include "backends/sql/table.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/storage_errors.hpp"

namespace save::sql {
namespace {

// The position at which list_page() continues. Its text is "SEEN TOTAL TYPE VALUE", where TYPE and
// VALUE describe the last slot name of the previous page.
struct Cursor {
  static Cursor parse(std::string_view text) {
    Cursor cursor;
    cursor.seen = parse_integer<std::size_t>(take_until(text, ' ')).value_or(0);
    cursor.total = parse_integer<std::size_t>(take_until(text, ' ')).value_or(0);
    cursor.type = take_until(text, ' ');
    cursor.value = text;
    return cursor;
  }

  // SQLite orders values by their type first, so the value is bound with its original type.
  Parameter parameter() const {
    const auto number = type == "integer" ? parse_integer<std::int64_t>(value) : std::nullopt;
    return number           ? Parameter(*number)
           : type == "blob" ? Parameter(Blob{value})
                            : std::string_view(value);
  }

  std::size_t seen = 0;
  std::size_t total = 0;
  std::string type;  // Empty before the first row and after the last.
  std::string value;
};

}  // namespace

Result<Listing> TableBackend::list_page(const std::string& cursor) {
  Result<Listing> listing = page_of_rows(cursor);
  return listing ? std::move(listing) : in_store(listing.error());
}

// A page is a range of the slot column rather than a number of rows, so that names which the
// collation treats as equal are never split between pages.
Result<Listing> TableBackend::page_of_rows(const std::string& cursor) {
  SAVE_TRY(exists, has_table());
  if (!exists) {
    return no_table();
  }
  const Cursor from = Cursor::parse(cursor);
  Statement range{fmt::format(" FROM {} WHERE {} IS NOT NULL AND {}", from_, data_, slot_)};
  const Statement unnamed = Statement{"SELECT 1"} + range + Statement{" IS NULL LIMIT 1"};
  range =
      range + (cursor.empty() ? Statement{" IS NOT NULL"} : Statement{" > ?", {from.parameter()}});

  Cursor to{from.seen, from.total, {}, {}};
  SAVE_CHECK(db_->run(
      Statement{fmt::format("SELECT {}, {}", slot_,
                            fmt::format(fmt::runtime(db_->dialect().type_of), slot_))} +
          range + Statement{fmt::format(" ORDER BY {} LIMIT 1 OFFSET {}", slot_, kPageSlots - 1)},
      [&](const Row& row) {
        if (cursor.empty() || row[0] != from.value || row[1] != from.type) {
          to.value = *row[0];
          to.type = *row[1];
        }
      }));
  if (!to.type.empty()) {
    range = range + Statement{" AND " + slot_ + " <= ?", {to.parameter()}};
  }
  Listing listing;
  const auto skip = [&](const Row& /*row*/) {
    listing.skipped.emplace_back("a row with no slot name");
  };
  if (cursor.empty()) {
    SAVE_CHECK(db_->run(unnamed, skip));
  }
  std::vector<std::string> names;
  SAVE_CHECK(db_->run(Statement{"SELECT " + slot_} + range, [&](const Row& row) {
    row[0]->empty() ? skip(row) : static_cast<void>(names.emplace_back(*row[0]));
  }));
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  SAVE_TRY(extras, extras_.of_slots(names, kFileNameExtra));
  for (const std::string& name : names) {
    const Extras file = extras_under(extras[name], kFileNameExtra);
    listing.slots.push_back({name, file.empty() ? "" : std::string(file.begin()->second.view())});
  }
  if (!to.type.empty()) {
    SAVE_TRY(total, cursor.empty() ? db_->estimate_rows(table_name_) : from.total);
    to.seen += names.size();
    listing.next = fmt::format("{} {} {} {}", to.seen, total, to.type, to.value);
    listing.done = static_cast<double>(to.seen) / static_cast<double>(std::max(total, to.seen + 1));
  }
  return listing;
}

// The extras are read without a lock, because a lock would also cover the gaps between other
// writers' slots. That is safe, since a writer locks a slot's row before it changes the extras.
Result<TableBackend::FoundRows> TableBackend::find_many(const std::vector<std::string>& slots,
                                                        std::string_view ending) {
  FoundRows found;
  for (const std::string& slot : slots) {
    found[slot];
  }
  const Statement select{
      fmt::format("SELECT {}, {}, {} FROM {} WHERE ", slot_, is_blob(),
                  fmt::format(fmt::runtime(db_->dialect().if_small), data_, kSmallRecord), from_)};
  SAVE_CHECK(db_->run(select + db_->similar(table_->slot, slots) + Statement{std::string(ending)},
                      [&](const Row& row) {
                        const auto wanted = found.find(row[0].value_or(""));
                        if (wanted == found.end()) {
                          return;
                        }
                        FoundRow& one = wanted->second;
                        one.unclear = one.exists || !row[2] || row[2]->size() > kSmallRecord;
                        one.exists = true;
                        one.is_blob = row[1] == "1";
                        if (!one.unclear) {
                          one.record.value = std::string(*row[2]);
                        }
                      }));
  SAVE_TRY(extras, extras_.of_slots(slots, kCompanionPrefix));
  for (auto& [slot, one] : found) {
    one.extras = std::move(extras[slot]);
    one.record.companions = extras_under(one.extras, kCompanionPrefix);
    one.unclear = one.unclear || std::ranges::any_of(one.record.companions, [](const auto& extra) {
                    return extra.second.empty();
                  });
  }
  return found;
}

std::vector<std::optional<Record>> TableBackend::fetch_many(const std::vector<std::string>& slots) {
  std::vector<std::optional<Record>> records(slots.size());
  const Result<bool> exists = has_table();
  if (exists && !*exists) {
    std::ranges::fill(records, Record{});
  } else if (exists) {
    [[maybe_unused]] const Result<void> or_else_singly = db_->snapshot([&]() -> Result<void> {
      SAVE_TRY(rows, find_many(slots, ""));
      for (std::size_t i = 0; i < slots.size(); ++i) {
        const FoundRow& row = rows.at(slots[i]);
        records[i] = row.unclear ? std::nullopt : std::optional(row.record);
      }
      return {};
    });
  }
  return records;
}

// Call it in a transaction. A change whose outcome is left empty has not been made.
Result<void> TableBackend::change_rows(std::span<const SlotChange> changes,
                                       std::span<Committed> outcomes) {
  const std::string_view lock = db_->dialect().lock_rows;
  std::vector<std::string> slots;
  for (const SlotChange& each : changes) {
    slots.push_back(each.slot);
  }
  SAVE_TRY(rows, find_many(slots, lock));
  std::vector<ExtrasTable::Update> updates;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const auto& [slot, change] = changes[i];
    FoundRow& row = rows.at(slot);
    outcomes[i].reset();
    if (row.unclear || change.after->size() > kSmallRecord || !change.after->companions().empty()) {
      continue;
    }
    if (!row.exists) {
      SAVE_TRY(alone, find(slot, lock));
      if (alone.exists || alone.lookalike) {
        continue;
      }
    }
    outcomes[i] = expect(row.record, change);
    if (*outcomes[i]) {
      SAVE_CHECK(put_value(slot, change.value, row));
      updates.push_back({slot, row.extras, change});
      row.unclear = true;  // The batch may name this slot again.
    }
  }
  SAVE_CHECK(extras_.apply_all(updates));
  SAVE_TRY(stored, find_many(slots, lock));
  for (const ExtrasTable::Update& update : updates) {
    const FoundRow& row = stored.at(update.slot);
    if (row.unclear || bundle_of(row.record) != update.change.after) {
      return not_read_back(nullptr);
    }
  }
  return {};
}

// A batch that fails is rolled back, and each half is retried. A single slot is left to commit(),
// which reports the error.
void TableBackend::commit_many(std::span<const SlotChange> changes, std::span<Committed> outcomes) {
  if (changes.size() < 2 || !db_->connect(Access::Write) || !db_->check_writable()) {
    return;
  }
  const auto with_most_extras = std::ranges::max_element(changes, {}, [](const SlotChange& each) {
    return std::pair(each.change.needs_extras(), each.change.added.size());
  });
  const bool creates_inside = db_->dialect().creates_in_transaction;
  if (!creates_inside && (!create_tables(with_most_extras->change) || !table_->kind.rolls_back)) {
    return;
  }
  bool failed_inside = false;
  const Result<void> done = db_->transaction({}, [&]() -> Result<void> {
    failed_inside = true;
    if (creates_inside) {
      SAVE_CHECK(create_tables(with_most_extras->change));
    }
    const Result<void> changed = change_rows(changes, outcomes);
    failed_inside = !changed;
    return with_storage(changed, StorageState::Unchanged);
  });
  if (done) {
    return;
  }
  table_.reset();
  extras_.forget();
  // If the transaction could not begin or end, no single slot is at fault, and halving would not
  // help.
  const bool divisible =
      !done.error().store_wide && (failed_inside || done.error().code == ErrorCode::Refused);
  std::ranges::fill(outcomes, divisible ? Committed() : done);
  if (divisible) {
    const std::size_t half = changes.size() / 2;
    commit_many(changes.first(half), outcomes.first(half));
    commit_many(changes.subspan(half), outcomes.subspan(half));
  }
}

}  // namespace save::sql
