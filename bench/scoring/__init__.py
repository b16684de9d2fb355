"""One module for each measure of `bench/score`."""
