"""Rule mining that lets you say what you already know, and read only what is new."""
