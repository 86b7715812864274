"""Speed, measured beside other tools. Each module has `run()` and runs as `python -m benchmarks.NAME`."""
