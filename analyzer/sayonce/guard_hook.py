"""What installed guards run. People's settings name this module, so it must never move or change its arguments."""

from sayonce.checks.guard.hook import main

if __name__ == "__main__":
    main()
