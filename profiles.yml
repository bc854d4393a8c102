scorehouse:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      # The plugin locks the warehouse in SCOREHOUSE_HOME (default ./warehouse) and attaches its
      # files: raw, work and scorehouse.
      path: ":memory:"
      threads: 2
      plugins:
        - module: scorehouse.plugin
