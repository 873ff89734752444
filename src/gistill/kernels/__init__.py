"""The fused coverage-attention scan, beside the plain one that defines it."""
