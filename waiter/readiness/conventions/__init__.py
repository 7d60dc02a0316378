"""The judgement of an operator that we have never seen."""
