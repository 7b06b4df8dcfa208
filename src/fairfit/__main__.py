from fairfit.cli import main

main()
