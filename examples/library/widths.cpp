// Evaluates a polynomial at points of our own, on machines of three SIMD widths.
#include <hdcsim/hdcsim.hpp>
#include <iostream>
#include <numeric>

int main() try {
  hdcsim::Setup setup;
  setup.parameters["coefficients"] = "1,0,1";  // x * x + 1

  for (const hdcsim::BufferData& buffer : hdcsim::initial_buffers("polynomial", setup)) {
    if (buffer.name != "x") continue;
    std::vector<float> x = buffer.as<float>();
    std::iota(x.begin(), x.end(), 0.0F);
    setup.set_input("x", x);
  }

  for (const char* width : {"128", "512", "2048"}) {
    setup.settings["simd.width_bits"] = width;
    const hdcsim::Result result = hdcsim::run("polynomial", setup);
    std::cout << width << " bits: " << result.cycles()
              << " cycles, y[3] = " << result.buffer("y").as<float>().at(3) << "\n";
    if (result.passed() != true) return 1;
  }
  return 0;
} catch (const hdcsim::Error& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
