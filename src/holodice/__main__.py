from holodice.cli import main

if __name__ == "__main__":  # A forecast's worker processes import this module too.
    main()
