"""Every source of targets becomes a Part, and the parts become one validated, immutable Plan."""
