"""Pretrained BART, T5 and Pegasus summarizers, from the hub or a folder, run by CTranslate2."""

from gistill.runtime.hub.store import gistill_folder
from gistill.runtime.hub.writer import HubWriter

__all__ = ["HubWriter", "gistill_folder"]
