"""Importers for the files of other evaluation tools."""

from scorehouse.importers.interface import Importer
from scorehouse.importers.tools import llm_council

TOOL_IMPORTERS: tuple[Importer, ...] = (llm_council.IMPORTER,)
