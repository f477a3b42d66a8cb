models:
  - name: land_use_shares
    description: One row per zone or cell with mapped land use, and function.
    config: { tags: [published] }
    columns: &columns
      - { name: unit, data_type: varchar, description: "`zone` or `cell`." }
      - { name: place_id, data_type: varchar, description: The zone or the cell. }
      - { name: function, data_type: varchar, description: A key of the source's `classes`. }
      - { name: share, data_type: double, description: "Share of the place's mapped weight: the weight column, or else area or number of points." }
    data_tests:
      - holds:
          name: land_use_shares_are_shares
          arguments: { condition: share between 0 and 1 }

  - name: checkin_shares
    description: One row per zone or cell with mapped check-ins, and function.
    config: { tags: [published] }
    columns: *columns

unit_tests:
  - name: a_missing_land_use_has_a_share_of_zero
    model: land_use_shares
    given:
      - input: source('landed', 'land_use_weights')
        rows: &weights
          - { unit: zone, place_id: a, function: homes, weight: 3 }
          - { unit: zone, place_id: a, function: shops, weight: 1 }
          - { unit: zone, place_id: b, function: shops, weight: 5 }
    expect: &shares
      rows:
        - { place_id: a, function: homes, share: 0.75 }
        - { place_id: a, function: shops, share: 0.25 }
        - { place_id: b, function: homes, share: 0 }
        - { place_id: b, function: shops, share: 1 }

  - name: a_missing_kind_of_checkin_has_a_share_of_zero
    model: checkin_shares
    given:
      - { input: "source('landed', 'checkins_weights')", rows: *weights }
    expect: *shares
