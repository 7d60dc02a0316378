"""The schemas of CRDs: what one lacks that another has, and which values that would harm."""
