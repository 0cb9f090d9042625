"""Files that a release of Pirogue or of Paddle wrote, which every later Pirogue must open."""
