from scorehouse.cli import main

main()
