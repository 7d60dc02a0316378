"""`make test-node`: a real kubelet and containerd, in an emulated guest."""
