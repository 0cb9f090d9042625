# What tests/python/ranks/test_sharding.py starts under mpirun. Beside the command, it finds the plug-ins.
add_executable(sharding_driver ${CMAKE_CURRENT_LIST_DIR}/driver/main.c)
target_link_libraries(sharding_driver PRIVATE pirogue_internal)
set_target_properties(sharding_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
