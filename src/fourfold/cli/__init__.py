"""The `fourfold` command: thin commands over the Python API, which each imports only when it runs."""
