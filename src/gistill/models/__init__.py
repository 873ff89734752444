"""The architectures, as arrangements of shared parts, and the model folder."""
