import sys

from latentstream_ros.cli.main import main

sys.exit(main())
