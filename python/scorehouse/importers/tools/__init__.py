"""Importers for the files of other evaluation tools."""

from scorehouse.importers.interface import Importer

TOOL_IMPORTERS: tuple[Importer, ...] = ()
