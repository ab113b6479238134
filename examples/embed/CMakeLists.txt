# A project that uses Volta: an installed one, or with -DVOLTA_GIT=URL one that it fetches and builds.
cmake_minimum_required(VERSION 3.21)
project(embed C)

if(VOLTA_GIT)
  include(FetchContent)
  FetchContent_Declare(Volta GIT_REPOSITORY ${VOLTA_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(Volta)
else()
  find_package(Volta REQUIRED)
endif()

volta_compile(SOURCE effect.volta EMIT c-array OUTPUT effect.h)
volta_compile(SOURCE effect.volta EMIT wgsl OUTPUT shaders)

add_executable(embed embed.c effect.h shaders/plan.json)
target_include_directories(embed PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(embed PRIVATE Volta::volta Volta::voltavm)
