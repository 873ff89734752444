"""Batches, losses, the self-critical phase, the loop, checkpoints and corpus cleaning."""
