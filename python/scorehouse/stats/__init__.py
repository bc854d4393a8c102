"""Intervals, ratings and comparisons, as pure functions of sufficient statistics.

Inside this package NaN stands for a figure that the data cannot support, and a note says why.
Models and reviewers are any sortable labels. No result depends on the order of the input.
"""
