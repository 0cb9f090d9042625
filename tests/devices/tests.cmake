# What each rank runs for tests/python/ranks/test_collectives.py.
if(TARGET pirogue-mpi)
  add_executable(devices_ranks devices/ranks/main.c)
  target_link_libraries(devices_ranks PRIVATE pirogue_internal MPI::MPI_C)
  target_link_options(devices_ranks PRIVATE -Wl,--wrap=calloc,--wrap=posix_memalign)
  add_dependencies(devices_ranks pirogue-mirror)
endif()
