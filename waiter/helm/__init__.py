"""What Helm leaves in a cluster: records, marks, and the hook's own ConfigMap."""
