# Each FOLDER/NAME_test.c is a test program. Every other C file in a folder is a helper that any of them may use.
pkg_check_modules(check REQUIRED IMPORTED_TARGET check)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_compile_options("$<$<AND:$<COMPILE_LANGUAGE:C>,$<CONFIG:Release>>:-O1>") # most of a test's time is its build

pirogue_glob(programs */*_test.c)
pirogue_glob(helpers *.c */*.c)
list(FILTER helpers EXCLUDE REGEX "_test\\.c$")

add_library(test_support STATIC ${helpers})
target_link_libraries(test_support PUBLIC pirogue_internal PkgConfig::check)
target_compile_definitions(test_support PRIVATE
  PIR_BUILD_DIR="${PROJECT_BINARY_DIR}" PIR_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PIR_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}/scratch")

# No test may pass on a file that an earlier run wrote.
add_test(NAME empty_scratch COMMAND ${CMAKE_COMMAND} -E rm -rf scratch)
set_tests_properties(empty_scratch PROPERTIES FIXTURES_SETUP no_old_files)

add_custom_target(threads_tests) # those worth running under ThreadSanitizer

foreach(program ${programs})
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${program})
  string(REGEX REPLACE "(.*)/(.*)\\.c" "\\1_\\2" name ${name})
  add_executable(${name} ${program})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77 FIXTURES_REQUIRED no_old_files
    ENVIRONMENT PIROGUE_SCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch/${name})
  if(name MATCHES "threads_test$")
    add_dependencies(threads_tests ${name})
  endif()
endforeach()

# Sends the allocations of some test programs through heap_watch.c.
function(pirogue_watch_heap)
  foreach(program ${ARGN})
    target_link_options(${program} PRIVATE -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign)
  endforeach()
endfunction()

# What a folder's tests need besides.
pirogue_glob(extras */tests.cmake)
foreach(extra ${extras})
  include(${extra})
endforeach()
