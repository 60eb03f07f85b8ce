cmake_minimum_required(VERSION 3.22)
project(bit_serial LANGUAGES CXX)

find_package(hdcsim 0.1 REQUIRED)

add_executable(bit_serial bit_serial.cpp)
target_link_libraries(bit_serial PRIVATE hdcsim::hdcsim)
