#include <list>

#include "numpy/npy.h"
#include "tfcpp/core/file.h"
#include "tfcpp/core/zip.h"
#include "tfcpp/numpy/files.h"

namespace tfcpp::np {
namespace {

using Arrays = std::map<std::string, Tensor>;
using detail::explaining;

constexpr std::string_view kMemberSuffix = ".npy";

void write_archive(const std::string& path, const Arrays& arrays, bool compress) {
  const std::string full_path = path.ends_with(".npz") ? path : path + ".npz";
  explaining("Cannot save", full_path, [&] {
    std::list<Encoded> kept;
    std::vector<detail::ZipMember> members;
    for (const auto& [name, array] : arrays) {
      const Encoded& encoded = kept.emplace_back(explaining("array", name, [&] { return encode(array); }));
      members.push_back(
          {detail::concat(name, kMemberSuffix), {std::as_bytes(std::span(encoded.header)), encoded.elements.bytes()}});
    }
    detail::write_zip(full_path, members, compress);
  });
}

}  // namespace

Arrays load_npz(const std::string& path, const std::vector<std::string>& names) {
  return explaining("Cannot load", path, [&] {
    const detail::ZipReader archive(path, "Read a .npy file with np::load");
    Arrays arrays;
    for (const std::string& member : archive.names()) {
      const std::string name = member.substr(0, member.size() - (member.ends_with(kMemberSuffix) ? 4 : 0));
      if (!names.empty() && std::ranges::count(names, name) == 0) continue;
      const auto keep = [&](const ReadBytes& read, std::uint64_t size) { arrays[name] = decode(read, size); };
      explaining("array", name, [&] { archive.stream(member, keep); });
    }
    for (const std::string& name : names) {
      if (!arrays.contains(name))
        throw NotFoundError("it has no array '", name, "', only ", detail::join(archive.names()));
    }
    return arrays;
  });
}

void savez(const std::string& path, const Arrays& arrays) { write_archive(path, arrays, false); }
void savez_compressed(const std::string& path, const Arrays& arrays) { write_archive(path, arrays, true); }

}  // namespace tfcpp::np
