"""Why something is not ready: causes beneath it, Events, and what has become of a hook."""
