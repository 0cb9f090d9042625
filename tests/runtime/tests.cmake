pirogue_watch_heap(runtime_allocation_test runtime_memory_plan_test runtime_corpus_test)

add_library(pirogue-mirror MODULE runtime/mirror/plugin.c)
target_link_libraries(pirogue-mirror PRIVATE pirogue_internal)
target_link_options(pirogue-mirror PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(pirogue-mirror PROPERTIES LIBRARY_OUTPUT_DIRECTORY plugins)
foreach(test runtime_execute_test runtime_random_programs_test runtime_device_test)
  add_dependencies(${test} pirogue-mirror)
endforeach()
