// Formats that users have and hdcsim does not read, with the way in from each.
#include <array>

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/error.hpp"

namespace hdcsim {
namespace {

/// A file is of this format if all that is given here holds.
struct ForeignFormat {
  std::string_view start;
  std::string_view mark;  ///< anywhere after a start; without one, near the top
  std::string_view extension;
  std::string_view name;
  std::string_view way_in;
};

constexpr std::string_view kZip = "PK\3\4";
constexpr std::string_view kViaCsv = "save the table as CSV";
constexpr std::string_view kViaTorch =
    "save its tensors as .npy or .npz, as in numpy.save(OUT, torch.load(FILE)[KEY].numpy())";
constexpr std::string_view kViaPandas =
    "save it as CSV, as in pandas.read_parquet(FILE).to_csv(OUT, index=False)";

// clang-format off
constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {"MATLAB 5.0 MAT-file", "", "", "a MATLAB file", "save CSV with writematrix, or .npz as in numpy.savez(OUT, X=m['X'], y=m['y']) with m = scipy.io.loadmat(FILE)"},
    {"MATLAB 7.3 MAT-file", "", "", "a MATLAB 7.3 file", "save CSV with writematrix, or .npz from the arrays of h5py.File(FILE)"},
    {"\x89HDF\r\n", "", "", "an HDF5 file", "save its arrays as .npy or .npz, as in numpy.save(OUT, h5py.File(FILE)[KEY])"},
    {"\x08", "", ".onnx", "an ONNX model", "list its layers in a SCALE-Sim topology CSV for `network`, or save its weights as .npy with onnx.numpy_helper.to_array"},
    {kZip, "/data.pkl", "", "a PyTorch file", kViaTorch},
    {"\x80\x02\x8A\x0A\x6C\xFC", "", "", "a PyTorch file", kViaTorch},
    {"", "\"data_offsets\"", ".safetensors", "a safetensors file", "save it as .npz, as in numpy.savez(OUT, **safetensors.numpy.load_file(FILE))"},
    {"\x80\x02", "", "", "a Python pickle", "load it in Python, and save its arrays with numpy.savez"},
    {"\x80\x03", "", "", "a Python pickle", "load it in Python, and save its arrays with numpy.savez"},
    {"\x80\x04", "", "", "a Python pickle", "load it in Python, and save its arrays with numpy.savez"},
    {"\x80\x05", "", "", "a Python pickle", "load it in Python, and save its arrays with numpy.savez"},
    {kZip, "indptr.npy", "", "a sparse matrix of SciPy's", "save it as Matrix Market, as in scipy.io.mmwrite(OUT, scipy.sparse.load_npz(FILE))"},
    {kZip, "xl/workbook.", "", "an Excel workbook", kViaCsv},
    {"\xD0\xCF\x11\xE0", "", "", "an Excel 97 workbook or another Office file", kViaCsv},
    {kZip, "opendocument.spreadsheet", "", "an OpenDocument spreadsheet", kViaCsv},
    {"PAR1\x15", "", "", "a Parquet file", kViaPandas},
    {"ARROW1", "\xFF\xFF\xFF\xFF", "", "an Arrow (Feather) file", "save it as CSV, as in pandas.read_feather(FILE).to_csv(OUT, index=False)"},
    {"BZh", "1AY&SY", "", "compressed with bzip2", "unpack it, or give <(bzcat FILE)"},
    {"\xFD" "7zXZ", "", "", "compressed with xz", "unpack it, or give <(xzcat FILE)"},
    {"\x28\xB5\x2F\xFD", "", "", "compressed with zstd", "unpack it, or give <(zstdcat FILE)"},
    {"", "[architecture_presets]", ".cfg", "a SCALE-Sim .cfg file", "an architecture is a TOML file or a shipped name, so give --arch systolic-32x32, and --set tile.rows, tile.columns and tile.dataflow to its ArrayHeight, ArrayWidth and Dataflow"},
});
// clang-format on

}  // namespace

void refuse_foreign_format(std::string_view bytes, const std::string& file) {
  constexpr std::size_t kTop = 4096;
  for (const ForeignFormat& format : kForeignFormats) {
    const std::string_view searched = format.start.empty() ? bytes.substr(0, kTop) : bytes;
    if (bytes.starts_with(format.start) && file.ends_with(format.extension) &&
        searched.find(format.mark) != std::string_view::npos) {
      throw InputError(
          {file}, fmt::format("is {}, which hdcsim does not read; {}", format.name, format.way_in));
    }
  }
}

}  // namespace hdcsim
