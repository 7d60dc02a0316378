"""What a hook's Job does, step by step."""
