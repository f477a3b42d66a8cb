mixfunc:
  target: current
  outputs:
    current: &build
      type: duckdb
      # `mixfunc dbt` and each run put the warehouse's own file here.
      path: build.duckdb
      schema: main
      # Other steps open the file between dbt's invocations.
      keep_open: false
      threads: 1
      settings:
        preserve_insertion_order: false
    # Pools an earlier window from the same monthly tables.
    past:
      <<: *build
      schema: past
