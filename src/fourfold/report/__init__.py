"""One summary of a run, rendered for the terminal, a notebook and the browser."""
