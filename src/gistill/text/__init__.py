"""Tokens and sentences with offsets, the vocabulary and placeholders."""
