// Debian 12's static C++ runtime calls two functions that glibc 2.34 does not have. With these in
// their place, the portable savetool also starts on Ubuntu 22.04 and RHEL 9.
#include <dlfcn.h>
#include <link.h>
#include <sys/random.h>

#include <cstdint>
#include <cstdlib>
#include <span>

namespace {

struct Search {
  std::uintptr_t address;
  dl_find_object* result;
};

int find_unwind_table(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  const Search& search = *static_cast<const Search*>(data);
  bool has_address = false;
  std::uintptr_t table = 0;
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    has_address |= segment.p_type == PT_LOAD && search.address - start < segment.p_memsz;
    table = segment.p_type == PT_GNU_EH_FRAME ? start : table;
  }
  search.result->dlfo_eh_frame =
      reinterpret_cast<void*>(table);  // NOLINT(performance-no-int-to-ptr)
  return has_address ? 1 : 0;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-inconsistent-declaration-parameter-name) The unwinder reads only dlfo_eh_frame of the
// result.
extern "C" int _dl_find_object(void* address, dl_find_object* result) noexcept {
  Search search{reinterpret_cast<std::uintptr_t>(address), result};
  return dl_iterate_phdr(find_unwind_table, &search) == 1 ? 0 : -1;
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-inconsistent-declaration-parameter-name)

extern "C" std::uint32_t arc4random() noexcept {
  std::uint32_t number = 0;
  if (getrandom(&number, sizeof number, 0) != sizeof number) {
    std::abort();
  }
  return number;
}
