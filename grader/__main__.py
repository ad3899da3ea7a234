import sys
from pathlib import Path

if __name__ == "__main__":
    # `python -m` searches the working folder first, where a student's file could pass for one of our modules.
    if not sys.flags.safe_path and Path(sys.path[0]) != Path(__file__).parent.parent:
        del sys.path[0]
    from grader.cli import main

    main()
