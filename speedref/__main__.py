from speedref.cli import main

main()
