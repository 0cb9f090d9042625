# The linker sends these calls through injector/, from the library and from everything else in a test.
set(intercepted
  malloc calloc realloc posix_memalign free strdup getline fmemopen pthread_create
  pir_arena_alloc pir_arena_alloc_raw pir_arena_alloc_data pir_arena_copy pir_arena_string pir_arena_substring
  pir_arena_format pir_arena_grow
  stat open close fopen fread ferror fwrite fflush fsync fclose opendir readdir closedir mkdir rmdir rename renameat
  unlink unlinkat symlink symlinkat linkat)
list(TRANSFORM intercepted PREPEND LINKER:--wrap=)

pirogue_glob(sources faults/injector/*.c)
add_library(fault_injector OBJECT ${sources})
target_link_libraries(fault_injector PUBLIC test_support)
target_link_options(fault_injector INTERFACE ${intercepted})
foreach(test cases command load paddle_c run save service_threads train)
  target_link_libraries(faults_${test}_test PRIVATE fault_injector)
endforeach()
add_dependencies(faults_run_test pirogue-mirror)

# The linker reaches only into what it links statically. So these two take the objects of what they test, and the
# command's takes the archives of the picture libraries.
target_sources(faults_paddle_c_test PRIVATE $<TARGET_OBJECTS:paddle_inference_c>)
target_sources(faults_command_test PRIVATE "$<FILTER:$<TARGET_OBJECTS:pirogue-cli>,EXCLUDE,/main\\.c>")
target_link_libraries(faults_command_test PRIVATE -l:libstb.a -l:libexif.a)
target_include_directories(faults_command_test SYSTEM PRIVATE ${pictures_INCLUDE_DIRS})
