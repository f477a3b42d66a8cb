from mixfunc_assets.cli import main

main()
