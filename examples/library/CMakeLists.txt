cmake_minimum_required(VERSION 3.22)
project(widths LANGUAGES CXX)

# An installed hdcsim, or with -DHDCSIM_URL=... one that is fetched and built here.
if(HDCSIM_URL)
  set(HDCSIM_TAG main CACHE STRING "The commit, tag or branch to fetch")
  include(FetchContent)
  FetchContent_Declare(hdcsim GIT_REPOSITORY ${HDCSIM_URL} GIT_TAG ${HDCSIM_TAG})
  FetchContent_MakeAvailable(hdcsim)
else()
  find_package(hdcsim 0.1 REQUIRED)
endif()

add_executable(widths widths.cpp)
target_link_libraries(widths PRIVATE hdcsim::hdcsim)
install(TARGETS widths)
