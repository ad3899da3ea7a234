"""Verdicts, carrying and diagnosis, for any lab that meets `rules.Rules`."""
