#include "keras/saving/hdf5.h"

#include <hdf5.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <highfive/H5File.hpp>
#include <highfive/H5Utility.hpp>
#include <mutex>

#include "tfcpp/core/file.h"
#include "tfcpp/core/unpacking.h"

namespace tfcpp::keras {
namespace {

using TypeClass = HighFive::DataTypeClass;

/// Sole and silent use of HDF5, which is not thread-safe and prints its errors.
class Hdf5Turn {
  static inline std::recursive_mutex mutex_;
  std::scoped_lock<std::recursive_mutex> lock_{mutex_};
  HighFive::SilenceHDF5 silence_;
};

template <class Action>
auto reading(const std::string& path, Action action) {
  const Hdf5Turn turn;
  try {
    return action();
  } catch (const HighFive::Exception& error) {
    throw DataLossError("Expected '", path, "' to be a whole HDF5 file from Keras, but: ", error.what());
  }
}

/// How h5py stores elements of a dtype.
struct ElementType : HighFive::DataType {
  explicit ElementType(DType dtype) { _hid = create(dtype); }

  static hid_t create(DType dtype) {
    if (dtype == bfloat16) return H5Tcreate(H5T_OPAQUE, 2);
    if (dtype == float64) return H5Tcopy(H5T_IEEE_F64LE);
    if (dtype == float32) return H5Tcopy(H5T_IEEE_F32LE);
    if (dtype == float16) {
      const hid_t type = H5Tcopy(H5T_IEEE_F32LE);
      H5Tset_fields(type, 15, 10, 5, 0, 10);
      H5Tset_size(type, 2);
      H5Tset_ebias(type, 15);
      return type;
    }
    if (dtype == bool_) {
      constexpr std::int8_t kFalse = 0;
      constexpr std::int8_t kTrue = 1;
      const hid_t type = H5Tenum_create(H5T_STD_I8LE);
      H5Tenum_insert(type, "FALSE", &kFalse);
      H5Tenum_insert(type, "TRUE", &kTrue);
      return type;
    }
    if (!is_integer(dtype)) throw UnimplementedError("expected weights of real numbers, bool or string, got ", dtype);
    const hid_t type = H5Tcopy(dtype_name(dtype).starts_with('u') ? H5T_STD_U64LE : H5T_STD_I64LE);
    H5Tset_size(type, size_of(dtype));
    return type;
  }
};

void write_array(HighFive::Group& group, const std::string& name, const Tensor& value) {
  const std::vector<std::size_t> dims(value.shape().begin(), value.shape().end());
  const auto space = dims.empty() ? HighFive::DataSpace::Scalar() : HighFive::DataSpace(dims);
  if (value.dtype() == string) {
    std::vector<const char*> texts;
    for (const std::string& text : value.values<std::string>()) {
      if (text.find('\0') != std::string::npos)
        throw InvalidArgumentError("HDF5 cannot hold a string with a zero byte");
      texts.push_back(text.c_str());
    }
    const HighFive::VariableLengthStringType type(HighFive::CharacterSet::Ascii);
    auto array = group.createDataSet(name, space, type);
    if (value.size() > 0) array.write_raw(texts.data(), type);
    return;
  }
  const ElementType type(value.dtype());
  auto array = group.createDataSet(name, space, type);
  if (value.size() > 0) array.write_raw(value.bytes().data(), type);
  if (value.dtype() == bfloat16) array.createAttribute("dtype", std::string("bfloat16"));
}

/// The strings of an array or an attribute, of fixed or varying lengths.
template <class Holder>
std::vector<std::string> read_strings(const Holder& holder) {
  const HighFive::DataType type = holder.getDataType();
  const std::size_t count = holder.getSpace().getElementCount();
  std::vector<std::string> texts;
  if (type.getClass() != TypeClass::String || count == 0) return texts;
  if (type.isVariableStr()) {
    std::vector<char*> pointers(count);
    holder.read_raw(pointers.data(), type);
    for (char* pointer : pointers) {
      texts.emplace_back(pointer != nullptr ? pointer : "");
      H5free_memory(pointer);
    }
    return texts;
  }
  const std::size_t width = type.getSize();
  std::vector<char> bytes(count * width);
  holder.read_raw(bytes.data(), type);
  for (auto text = bytes.begin(); text != bytes.end(); text += width)
    texts.emplace_back(text, std::find(text, text + width, '\0'));
  return texts;
}

/// HDF5 converts what the file holds to this.
DType dtype_for(const HighFive::DataSet& array) {
  const HighFive::DataType type = array.getDataType();
  switch (type.getClass()) {
    case TypeClass::String:
      return string;
    case TypeClass::Enum:
      return bool_;
    case TypeClass::Integer:
      return H5Tget_sign(type.getId()) == H5T_SGN_NONE ? uint64 : int64;
    case TypeClass::Float:
      return type.getSize() > sizeof(float) ? float64 : type.getSize() == 2 ? float16 : float32;
    default:
      if (type.getSize() == 2 && array.hasAttribute("dtype")) return bfloat16;
      throw HighFive::DataSetException("An array has an unknown type");
  }
}

void require_data_inside(const HighFive::DataSet& array) {
  const auto properties = array.getCreatePropertyList();
  if (H5Pget_external_count(properties.getId()) != 0 || H5Pget_layout(properties.getId()) == H5D_VIRTUAL)
    throw HighFive::DataSetException("An array is kept in another file");
  constexpr std::size_t kBestCompression = 2000;
  if (array.getElementCount() / kBestCompression > array.getStorageSize())
    throw HighFive::DataSetException("An array has no data");
  detail::check_unpacked_size(
      static_cast<double>(array.getElementCount()) * static_cast<double>(array.getDataType().getSize()),
      static_cast<double>(array.getStorageSize()));
}

Tensor read_array(const HighFive::DataSet& array) {
  require_data_inside(array);
  const DType dtype = dtype_for(array);
  const std::vector<std::size_t> dims = array.getDimensions();
  Tensor value = Tensor::uninitialized(dtype, Dims(dims.begin(), dims.end()));
  if (std::cmp_not_equal(value.size(), array.getElementCount())) throw HighFive::DataSetException("An array is null");
  if (value.size() == 0) return value;
  if (dtype == string)
    std::ranges::move(read_strings(array), value.mutable_values<std::string>().begin());
  else
    array.read_raw(value.mutable_bytes().data(), dtype == bfloat16 ? array.getDataType() : ElementType(dtype));
  return value;
}

/// Keeps a file in memory, where it starts as `image`.
struct InMemory {
  void apply(hid_t list) const {
    constexpr std::size_t kGrowth = 1 << 22;
    H5Pset_fapl_core(list, kGrowth, false);
    if (!image.empty()) H5Pset_file_image(list, const_cast<char*>(image.data()), image.size());
  }

  std::string_view image;
};

/// HDF5 wants a name that no file has, on disk or open.
HighFive::File open_in_memory(std::string_view image) {
  static std::uint64_t opened = 0;
  HighFive::FileAccessProps access;
  access.add(InMemory{image});
  return HighFive::File(detail::concat("/dev/null/image", ++opened),
                        image.empty() ? HighFive::File::Truncate : HighFive::File::ReadOnly, access);
}

}  // namespace

std::string hdf5_image(const Store& store) {
  const Hdf5Turn turn;
  try {
    HighFive::File file = open_in_memory({});
    for (const auto& [path, object] : store) {
      HighFive::Group group = file.createGroup(path + "vars");
      group.createAttribute("name", object.name);
      for (std::size_t i = 0; i < object.values.size(); ++i) write_array(group, std::to_string(i), object.values[i]);
      for (const auto& [name, value] : object.named) write_array(group, name, value);
    }
    file.flush();
    std::string image(std::max<ssize_t>(0, H5Fget_file_image(file.getId(), nullptr, 0)), '\0');
    if (H5Fget_file_image(file.getId(), image.data(), image.size()) <= 0) throw HighFive::FileException("No image");
    return image;
  } catch (const HighFive::Exception& error) {
    throw InternalError("Cannot put the weights in HDF5: ", error.what());
  }
}

Hdf5File::Hdf5File(std::string path, std::string_view image) : path_(std::move(path)) {
  if (access(path_.c_str(), R_OK) != 0) detail::throw_errno(errno, "Cannot read '" + path_ + "'");
  const auto open = [&] {
    return new HighFive::File(image.empty() ? HighFive::File(path_, HighFive::File::ReadOnly) : open_in_memory(image));
  };
  file_.reset(reading(path_, open), [](const HighFive::File* file) {
    const Hdf5Turn turn;
    delete file;
  });
}

bool Hdf5File::has(const std::string& object) const {
  return reading(path_, [&] {
    std::string reached;
    for (const std::filesystem::path& part : std::filesystem::path(object).relative_path()) {
      if (part.empty()) continue;
      reached += '/' + part.string();
      if (!file_->exist(reached)) return false;
      if (file_->getLinkType(reached) != HighFive::LinkType::Hard)
        throw HighFive::GroupException("'" + reached + "' is a link");
    }
    return true;
  });
}

std::vector<std::string> Hdf5File::strings(const std::string& group, const std::string& attribute) const {
  return reading(path_, [&] {
    if (!has(group) || !file_->getGroup(group).hasAttribute(attribute)) return std::vector<std::string>();
    return read_strings(file_->getGroup(group).getAttribute(attribute));
  });
}

std::string Hdf5File::text(const std::string& group, const std::string& attribute) const {
  const std::vector<std::string> all = strings(group, attribute);
  return all.empty() ? "" : all[0];
}

Tensor Hdf5File::array(const std::string& object) const {
  return reading(path_, [&] {
    if (!has(object)) throw HighFive::DataSetException("'" + object + "' is missing");
    return read_array(file_->getDataSet(object));
  });
}

StoredObject Hdf5File::stored(const std::string& object) const {
  const std::string group = object + "vars/";
  if (!has(group)) return {};
  StoredObject found{text(group, "name"), {}};
  while (has(group + std::to_string(found.values.size())))
    found.values.push_back(array(group + std::to_string(found.values.size())));
  return found;
}

}  // namespace tfcpp::keras
