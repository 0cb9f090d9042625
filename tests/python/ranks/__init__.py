"""Jobs of several ranks. The tests start the other modules here under mpirun, as `python -m ranks.NAME`."""
