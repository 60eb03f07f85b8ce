cmake_minimum_required(VERSION 3.22)
project(every_name LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
find_package(hdcsim 0.1 REQUIRED)
add_executable(every_name every_name.cpp)
target_link_libraries(every_name PRIVATE hdcsim::hdcsim)
