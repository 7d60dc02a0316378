"""`make test-flux PROGRAMS=FOLDER`: the chart under Flux's real controllers."""
