from gistill.cli import main

main()
