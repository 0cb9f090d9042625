# The planner's test runs the real executor on a simulated communicator, and watches the heap.
pirogue_watch_heap(sharding_plan_test)
foreach(name pir_comm_rank pir_comm_size pir_comm_group pir_comm_run pir_comm_exchange)
  target_link_options(sharding_plan_test PRIVATE -Wl,--wrap=${name})
endforeach()

# What tests/python/ranks/test_reshard.py starts under mpirun. Beside the command, it finds the plug-ins.
add_executable(reshard_driver ${CMAKE_CURRENT_LIST_DIR}/driver/main.c)
target_link_libraries(reshard_driver PRIVATE test_support)
set_target_properties(reshard_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
