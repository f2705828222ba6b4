#include "keras/saving/h5_store.h"

#include <hdf5.h>
#include <unistd.h>

#include <cerrno>
#include <highfive/H5File.hpp>
#include <highfive/H5Utility.hpp>
#include <mutex>

#include "tfcpp/core/file.h"

namespace tfcpp::keras {
namespace {

constexpr const char* kIdfWeights = "idf_weights";

/// Sole and silent use of HDF5, which is not thread-safe and prints its errors.
class Hdf5Turn {
  static inline std::mutex mutex_;
  std::scoped_lock<std::mutex> lock_{mutex_};
  HighFive::SilenceHDF5 silence_;
};

HighFive::DataType hdf5_type(DType dtype) {
  if (dtype == float32) return HighFive::create_datatype<float>();
  if (dtype == float64) return HighFive::create_datatype<double>();
  if (dtype == int32) return HighFive::create_datatype<std::int32_t>();
  if (dtype == int64) return HighFive::create_datatype<std::int64_t>();
  throw UnimplementedError("save_weights: expected weights of float32, float64, int32 or int64, got ", dtype);
}

void write_array(HighFive::Group& group, const std::string& name, const Tensor& value) {
  const std::vector<std::size_t> dims(value.shape().begin(), value.shape().end());
  const HighFive::DataType type = hdf5_type(value.dtype());
  auto array =
      group.createDataSet(name, dims.empty() ? HighFive::DataSpace::Scalar() : HighFive::DataSpace(dims), type);
  if (value.size() > 0) array.write_raw(value.bytes().data(), type);
}

/// HDF5 converts what the file holds to a dtype that is wide enough for it.
Tensor read_array(const HighFive::DataSet& array) {
  const HighFive::DataType stored = array.getDataType();
  const DType real = stored.getSize() > sizeof(float) ? float64 : float32;
  const DType dtype = stored.getClass() == HighFive::DataTypeClass::Integer ? int64 : real;
  const std::vector<std::size_t> dims = array.getDimensions();
  Tensor value = Tensor::uninitialized(dtype, Dims(dims.begin(), dims.end()));
  if (std::cmp_not_equal(value.size(), array.getElementCount())) throw HighFive::DataSetException("An array is null");
  if (value.size() > 0) array.read_raw(value.mutable_bytes().data(), hdf5_type(dtype));
  return value;
}

StoredObject read_object(const HighFive::Group& group) {
  StoredObject object;
  if (group.hasAttribute("name")) group.getAttribute("name").read(object.name);
  const bool weighted = group.exist(kIdfWeights);
  if (weighted) object.idf_weights = read_array(group.getDataSet(kIdfWeights));
  for (std::size_t i = 0; i < group.getNumberObjects() - (weighted ? 1 : 0); ++i)
    object.values.push_back(read_array(group.getDataSet(std::to_string(i))));
  return object;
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

/// HDF5 wants a name that no file has.
HighFive::File open_in_memory(std::string_view image) {
  HighFive::FileAccessProps access;
  access.add(InMemory{image});
  return HighFive::File("/dev/null/image", image.empty() ? HighFive::File::Truncate : HighFive::File::ReadOnly, access);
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
      if (object.idf_weights.defined()) write_array(group, kIdfWeights, object.idf_weights);
    }
    file.flush();
    std::string image(std::max<ssize_t>(0, H5Fget_file_image(file.getId(), nullptr, 0)), '\0');
    if (H5Fget_file_image(file.getId(), image.data(), image.size()) <= 0) throw HighFive::FileException("No image");
    return image;
  } catch (const HighFive::Exception& error) {
    throw InternalError("Cannot put the weights in HDF5: ", error.what());
  }
}

Store read_store(const Hdf5Source& source, const std::vector<std::string>& paths) {
  if (access(source.path.c_str(), R_OK) != 0) detail::throw_errno(errno, "Cannot read '" + source.path + "'");
  const Hdf5Turn turn;
  try {
    const HighFive::File file =
        source.image.empty() ? HighFive::File(source.path, HighFive::File::ReadOnly) : open_in_memory(source.image);
    Store store;
    for (const std::string& path : paths) {
      if (file.exist(path + "vars")) store[path] = read_object(file.getGroup(path + "vars"));
    }
    return store;
  } catch (const HighFive::Exception& error) {
    throw DataLossError("Expected '", source.path, "' to be a whole HDF5 file from save_weights, but: ", error.what());
  }
}

}  // namespace tfcpp::keras
