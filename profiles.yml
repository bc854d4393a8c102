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
    spark:
      # It joins the session that `scorehouse refresh --engine spark` starts on `spark_master`.
      # Bare dbt would find no sources there, so the missing variable stops it early.
      type: spark
      method: session
      host: "{{ env_var('SET_BY_SCOREHOUSE_REFRESH_ENGINE_SPARK') }}"
      schema: default
      threads: 4
