"""Summarize English and Chinese text."""
