"""The validated study, and its TOML file."""
