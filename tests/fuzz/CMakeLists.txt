# The targets are part of every build, so that hdcsim_tests replays their seeds and findings.
# With HDCSIM_LIBFUZZER, each is also a program; run.sh builds and runs those.
option(HDCSIM_LIBFUZZER "Build the libFuzzer programs, which needs clang" OFF)

add_library(hdcsim_fuzz_support STATIC targets.cpp)
hdcsim_compile_options(hdcsim_fuzz_support)
target_link_libraries(hdcsim_fuzz_support PUBLIC hdcsim_isa)
target_compile_definitions(hdcsim_fuzz_support PRIVATE HDCSIM_FUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# hdcsim_fuzz_target(NAME LIBRARY...)
function(hdcsim_fuzz_target name)
  add_library(hdcsim_fuzz_${name} STATIC ${name}.cpp entry.cpp)
  hdcsim_compile_options(hdcsim_fuzz_${name})
  target_compile_options(hdcsim_fuzz_${name} PRIVATE -O0)
  target_compile_definitions(hdcsim_fuzz_${name} PRIVATE HDCSIM_FUZZ_TARGET=${name})
  target_link_libraries(hdcsim_fuzz_${name} PUBLIC hdcsim_fuzz_support ${ARGN})
  target_link_libraries(hdcsim_tests PRIVATE hdcsim_fuzz_${name})
  if(HDCSIM_LIBFUZZER)
    add_executable(fuzz_${name} $<TARGET_OBJECTS:hdcsim_fuzz_${name}>)
    target_link_libraries(fuzz_${name} PRIVATE hdcsim_fuzz_${name} -fsanitize=fuzzer)
  endif()
endfunction()

hdcsim_fuzz_target(assembly)
hdcsim_fuzz_target(data_files hdcsim_workloads)
hdcsim_fuzz_target(hosts hdcsim_workloads)
hdcsim_fuzz_target(recorded_traces hdcsim_traces hdcsim_models)
hdcsim_fuzz_target(settings hdcsim_workloads hdcsim_models)
hdcsim_fuzz_target(tensor_programs hdcsim_workloads hdcsim_models)
hdcsim_fuzz_target(text_traces hdcsim_traces hdcsim_models)

if(HDCSIM_LIBFUZZER)
  # Only the parsers and hosts report coverage, which keeps the fuzzer's effort on them.
  function(hdcsim_guide_fuzzer library)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB sources ${ARGN})
    set_property(SOURCE ${sources} TARGET_DIRECTORY ${library} APPEND PROPERTY COMPILE_OPTIONS
      -fsanitize=fuzzer-no-link -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  endfunction()
  hdcsim_guide_fuzzer(hdcsim_base base/*.cpp)
  hdcsim_guide_fuzzer(hdcsim_isa isa/assembler/*.cpp)
  hdcsim_guide_fuzzer(hdcsim_models models/kernel/architecture.cpp models/physical/technology.cpp)
  hdcsim_guide_fuzzer(hdcsim_traces traces/*.cpp traces/recorded/*.cpp)
  hdcsim_guide_fuzzer(hdcsim_workloads workloads/job/*.cpp workloads/data/*.cpp
    workloads/compiler/*/*.cpp workloads/hosts/*.cpp workloads/shipped/*/host.cpp)

  # The one file that it needs of hdcsim_sim.
  target_sources(fuzz_settings PRIVATE ${PROJECT_SOURCE_DIR}/sim/tools/sweep/axis.cpp)
  hdcsim_compile_options(fuzz_settings)
  hdcsim_guide_fuzzer(fuzz_settings sim/tools/sweep/axis.cpp)
else()
  target_link_libraries(hdcsim_fuzz_settings PUBLIC hdcsim_sim)
endif()
