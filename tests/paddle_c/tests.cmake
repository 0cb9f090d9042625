foreach(test paddle_c_client_test paddle_c_clones_threads_test paddle_c_collector_threads_test)
  target_link_libraries(${test} PRIVATE paddle_inference_c)
endforeach()
add_dependencies(paddle_c_client_test pirogue-mirror)
