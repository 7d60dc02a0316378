"""What knows nothing of Kubernetes: errors, JSON fields, durations and parsing."""
