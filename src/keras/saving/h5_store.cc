#include "keras/saving/h5_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <highfive/H5File.hpp>
#include <highfive/H5Utility.hpp>
#include <mutex>
#include <random>
#include <system_error>

namespace tfcpp::keras {
namespace {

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
  for (std::size_t i = 0; i < group.getNumberObjects(); ++i)
    object.values.push_back(read_array(group.getDataSet(std::to_string(i))));
  return object;
}

void write_objects(const std::string& filepath, const Store& store) {
  const Hdf5Turn turn;
  HighFive::File file(filepath, HighFive::File::Truncate);
  for (const auto& [path, object] : store) {
    HighFive::Group group = file.createGroup(path + "vars");
    group.createAttribute("name", object.name);
    for (std::size_t i = 0; i < object.values.size(); ++i) write_array(group, std::to_string(i), object.values[i]);
  }
  file.flush();  // A destructor could not report a full disk.
}

[[noreturn]] void throw_file_error(int error, const std::string& action, const std::string& filepath) {
  const std::string message = "Cannot " + action + " '" + filepath + "': " + std::generic_category().message(error);
  if (error == ENOENT) throw NotFoundError(message);
  if (error == EACCES || error == EPERM || error == EROFS) throw PermissionDeniedError(message);
  throw FailedPreconditionError(message);
}

/// A new file beside `target`, which is removed unless it takes the target's place.
class Replacement {
 public:
  explicit Replacement(const std::string& target)
      : target_(target),
        path_(detail::concat(target, ".", std::random_device()(), ".partial")),
        descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) throw_file_error(errno, "write", target_);
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    close(descriptor_);
    unlink(path_.c_str());
  }

  const std::string& path() const { return path_; }
  void commit() const {
    if (fsync(descriptor_) != 0 || std::rename(path_.c_str(), target_.c_str()) != 0)
      throw_file_error(errno, "write", target_);
  }

 private:
  std::string target_;
  std::string path_;
  int descriptor_;
};

}  // namespace

void write_store(const std::string& filepath, const Store& store) {
  const Replacement replacement(filepath);
  try {
    write_objects(replacement.path(), store);
  } catch (const HighFive::Exception& error) {
    throw DataLossError("Cannot write '", filepath, "': ", error.what());
  }
  replacement.commit();
}

Store read_store(const std::string& filepath, const std::vector<std::string>& paths) {
  if (access(filepath.c_str(), R_OK) != 0) throw_file_error(errno, "read", filepath);
  const Hdf5Turn turn;
  try {
    const HighFive::File file(filepath, HighFive::File::ReadOnly);
    Store store;
    for (const std::string& path : paths) {
      if (file.exist(path + "vars")) store[path] = read_object(file.getGroup(path + "vars"));
    }
    return store;
  } catch (const HighFive::Exception& error) {
    throw DataLossError("Expected '", filepath, "' to be a whole HDF5 file from save_weights, but: ", error.what());
  }
}

}  // namespace tfcpp::keras
