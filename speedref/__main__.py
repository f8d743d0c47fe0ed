import sys

if sys.stderr is None:  # pythonw, which has no console
    from speedref import desktop

    sys.exit(desktop.main(sys.argv[1:]))

from speedref.cli import main

main()
