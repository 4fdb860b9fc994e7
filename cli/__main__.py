import sys

from cardsight.cli.main import main

sys.exit(main())
