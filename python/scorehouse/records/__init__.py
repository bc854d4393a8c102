"""The three kinds of native record, and how JSON becomes one. No policy and no I/O."""
