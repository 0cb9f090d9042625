cmake_minimum_required(VERSION 3.21)
project(Pirogue VERSION 0.1.0 LANGUAGES C DESCRIPTION "Translates and runs PaddlePaddle programs")

option(PIROGUE_TESTS "Build the tests, which need Check and cmocka" OFF)
option(PIROGUE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PIROGUE_WERROR "Treat warnings as errors" ${PIROGUE_TESTS})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/Flags.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Generate.cmake)
include(cmake/Kernels.cmake)
include(cmake/Library.cmake)

pirogue_glob(cli_sources cli/*.c)
add_executable(pirogue-cli ${cli_sources})
set_target_properties(pirogue-cli PROPERTIES OUTPUT_NAME pirogue)
target_link_libraries(pirogue-cli PRIVATE pirogue_internal PkgConfig::jansson)
install(TARGETS pirogue-cli)

add_subdirectory(examples)

install(TARGETS pirogue)
install(DIRECTORY include/pirogue TYPE INCLUDE)

if(PIROGUE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
