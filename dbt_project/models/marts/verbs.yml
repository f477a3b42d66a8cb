models:
  - name: cell_verb_frequencies
    description: One row per cell and verb.
    config: { tags: [published] }
    columns:
      - &cell_id { name: cell_id, data_type: varchar, description: The cell. }
      - &verb { name: verb, data_type: varchar, description: The verb in its dictionary form. }
      - &frequency { name: frequency, data_type: bigint, description: Kept posts that use it. }

  - name: cell_verb_halves
    description: One row per cell and verb, with its count in a random half of the posts.
    columns:
      - *cell_id
      - *verb
      - *frequency
      - { name: in_one_half, data_type: bigint, description: Those in that half. A post's verbs stay together. }

  - name: verb_frequencies
    description: One row per verb in the whole city.
    columns: [*verb, *frequency]

  - name: zone_verb_frequencies
    description: One row per zone and verb.
    config: { tags: [published] }
    columns:
      - { name: zone_id, data_type: varchar, description: The zone. }
      - *verb
      - *frequency

  - name: spot_verb_frequencies
    description: One row per square of 25 m and verb, for the labels of street points. Never published.
    columns:
      - { name: x_metres, data_type: double, description: The square's centre in the grid's projection. }
      - { name: y_metres, data_type: double, description: The square's centre in the grid's projection. }
      - *verb
      - *frequency

  - name: cell_posts
    description: One row per cell with kept posts.
    columns:
      - *cell_id
      - { name: posts, data_type: bigint, description: Kept posts. }
      - { name: verbs, data_type: bigint, description: Verbs in them. }

unit_tests:
  - name: the_halves_are_not_published
    model: cell_verb_frequencies
    given:
      - input: ref('cell_verb_halves')
        rows: &halves [{ cell_id: E0N0, verb: eat, frequency: 2, in_one_half: 1 }]
    expect:
      rows: [{ cell_id: E0N0, verb: eat, frequency: 2 }]

  - name: the_cells_add_up_to_the_city
    model: verb_frequencies
    given:
      - &frequencies
        input: ref('cell_verb_frequencies')
        rows:
          - { cell_id: E0N0, verb: eat, frequency: 2 }
          - { cell_id: E0N0, verb: run, frequency: 1 }
          - { cell_id: E2N0, verb: eat, frequency: 4 }
    expect:
      rows: [{ verb: eat, frequency: 6 }, { verb: run, frequency: 1 }]

  - name: verbs_are_counted_by_cell_and_half
    model: cell_verb_halves
    given:
      - input: source('landed', 'grid_cells')
        rows: [{ cell_number: 5, cell_id: E0N0 }]
      - &verbs
        input: ref('int_post_verbs')
        format: csv
        rows: |
          content_key,zone_number,cell_number,x_metres,y_metres,verb
          10,0,5,20,110,eat
          11,0,5,30,95,eat
          12,0,6,520,95,run
    expect:
      rows: *halves

  - name: verbs_are_counted_by_zone
    model: zone_verb_frequencies
    given:
      - *verbs
      - input: source('landed', 'zone_shapes')
        rows: [{ zone_number: 0, zone_id: a }]
    expect:
      rows: [{ zone_id: a, verb: eat, frequency: 2 }, { zone_id: a, verb: run, frequency: 1 }]

  - name: nearby_verbs_share_a_spot
    model: spot_verb_frequencies
    given: [*verbs]
    expect:
      rows:
        - { x_metres: 25, y_metres: 100, verb: eat, frequency: 2 }
        - { x_metres: 525, y_metres: 100, verb: run, frequency: 1 }

  - name: a_cell_whose_posts_have_no_verbs_counts_none
    model: cell_posts
    given:
      - *frequencies
      - input: source('landed', 'grid_cells')
        rows: [{ cell_number: 5, cell_id: E0N0 }, { cell_number: 6, cell_id: E1N0 }]
      - input: ref('int_kept_posts')
        rows: [{ cell_number: 5 }, { cell_number: 5 }, { cell_number: 6 }]
    expect:
      rows: [{ cell_id: E0N0, posts: 2, verbs: 3 }, { cell_id: E1N0, posts: 1, verbs: 0 }]
