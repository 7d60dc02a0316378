"""Follows an unready object down to the deepest cause. It never changes a verdict."""
