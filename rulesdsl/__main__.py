"""`python -m rulesdsl`"""

from rulesdsl.apps.cli.main import main

if __name__ == "__main__":
    main(prog_name="rulesdsl")
