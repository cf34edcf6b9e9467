"""Sets up, runs, checks and reports the benchmarks; standard library only."""
