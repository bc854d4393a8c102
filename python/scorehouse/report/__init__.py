"""Renders the published marts as one self-contained HTML page. It computes no score."""

from scorehouse.report.page import render_report, write_report

__all__ = ["render_report", "write_report"]
