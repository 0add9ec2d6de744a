"""`python -m bayesteps`."""

from bayesteps.cli import run

if __name__ == "__main__":
    run()
