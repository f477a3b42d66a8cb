name: mixfunc
profile: mixfunc
require-dbt-version: ">=1.11.0"

flags:
  send_anonymous_usage_stats: false
  use_colors: false

vars:
  # The kinds of source that the city has. Models of the others are left out.
  kinds: [zones, trips, posts, street_images, land_use, checkins]

models:
  mixfunc:
    staging:
      +materialized: view
      +schema: main
      +tags: [staging]
    intermediate:
      rows:
        +materialized: view
        +schema: main
        +tags: [staging]
      monthly:
        +materialized: incremental
        +incremental_strategy: replace_months
        +schema: main
        +tags: [monthly]
      pooled:
        +materialized: table
        +tags: [pooled]
    marts:
      +materialized: table
      +tags: [pooled]
      +contract:
        enforced: true
