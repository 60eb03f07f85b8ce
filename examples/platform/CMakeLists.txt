cmake_minimum_required(VERSION 3.22)
project(offload LANGUAGES CXX)

find_package(hdcsim 0.1 REQUIRED)
add_executable(offload offload.cpp)
target_link_libraries(offload PRIVATE hdcsim::hdcsim)
