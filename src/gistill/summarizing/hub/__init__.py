"""Pretrained BART, T5 and Pegasus summarizers, from the hub or a folder, run by CTranslate2."""

from gistill.summarizing.hub.store import gistill_folder
from gistill.summarizing.hub.writer import HubWriter

__all__ = ["HubWriter", "gistill_folder"]
