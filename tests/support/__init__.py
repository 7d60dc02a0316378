"""A real control plane on loopback, a stand-in for the node, and helpers to drive them."""
