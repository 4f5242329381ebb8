from fourfold.cli.app import main

main()
