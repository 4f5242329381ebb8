"""4ft-Miner: finds every true rule among the relevant ones."""
