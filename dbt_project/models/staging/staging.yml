models:
  - name: stg_trips
    description: One row per trip that was read, in local time, with the zone and cell of each end.
  - name: stg_posts
    description: One row per post that was read, with tokens and keys in place of its text and author.
