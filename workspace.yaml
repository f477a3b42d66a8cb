# Loads the city in MIXFUNC_CITY, or else the demo. MIXFUNC_WAREHOUSE moves the warehouse.
load_from:
  - python_module:
      module_name: mixfunc_assets.definitions
      location_name: mixfunc
