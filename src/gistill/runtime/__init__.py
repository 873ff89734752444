"""Model folders, the download cache, and the engines that run a model."""
