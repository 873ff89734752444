import os

if "TORCHELASTIC_RUN_ID" in os.environ:  # set by torchrun
    from gistill.cli.torchrun import main
else:
    from gistill.cli import main

main()
