"""Learning management systems: their downloads, rosters, grade imports and feedback zips."""
