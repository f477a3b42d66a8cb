models:
  - name: post_sample
    description: One row per post of the fitted months within the training budget. Never published.
    columns:
      - { name: content_key, data_type: ubigint, description: "A hash, which gives a fixed random order." }
      - { name: zone_id, data_type: varchar, description: The zone. }
      - { name: tokens, data_type: varchar, description: "The post's words, joined by spaces." }
      - { name: verbs, data_type: varchar, description: Those of them that are verbs or seeds. }
      - { name: author, data_type: varchar, description: "A hash, if the author is known." }
      - { name: square, data_type: ubigint, description: A hash of its square of 500 m. }
